"""Grades source text against a challenge.

    challenge = load_challenge(folder)
    with memgrader.sandbox.open_sandbox() as sandbox:
        grader = Grader(with_generated_cases(challenge, sandbox))
        result = grader.grade(build_answer(challenge, source), sandbox)

This file imports nothing, so that the sandbox's children hold only the harness.
"""
