"""The two ways in which grading can fail without the answer being at fault."""


class InputError(Exception):
    """Something a user supplied cannot be used. The message names the file, the cause and the remedy."""


class GraderError(Exception):
    """The grader itself failed. This is reported as `grader-error` and never stored as a score."""
