"""The student's side: a workspace, instant grading in JupyterLab, quizzes and progress."""
