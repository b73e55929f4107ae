"""What the grader asks of a fork server. Closing the socket asks it to exit."""

NEXT = b"n"
"""Kill the child, and send a new one."""
LOAD = b"l"
"""The same, after loading the extension module whose path follows."""
STATUS = b"s"
"""Send the child's exit status, or ALIVE."""
ALIVE = b"alive"
LONGEST = 8192
