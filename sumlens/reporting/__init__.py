"""A report: what several views find in a subset, as one HTML file to hand on."""
