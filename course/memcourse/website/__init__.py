"""The course site: plain Markdown is generated from a course, and MkDocs builds it. The theme is in `site/`."""
