"""Take the text out of pages, PDFs and other files that are one document each."""
