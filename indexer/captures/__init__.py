"""Web captures: when an archive saw a page, and which version of the page is the newest."""
