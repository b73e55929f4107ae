"""Write and check a course."""
