"""Write and check a course."""

from memcourse.cli.options import command_group

app = command_group("Write and check a course.")
