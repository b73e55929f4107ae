"""Courses, lessons and quizzes, read from their folders.

Import from the modules: `course` is light, while `lesson` and `quiz` need pydantic, and `steps` needs jupytext.
"""
