"""Lesson to notebook (`building`), and notebook to score (`reading`, then `extraction`, then `grading`)."""
