"""Build the course site."""
