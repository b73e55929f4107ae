"""The rules that read English: sentences into facts, and questions into answers. Standard library only."""
