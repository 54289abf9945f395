"""The course as a folder that any static server can host."""
