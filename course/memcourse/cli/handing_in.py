"""A student's side of a class."""

from memcourse.cli.options import command_group

app = command_group()
