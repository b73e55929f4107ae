"""Build the course site."""

from memcourse.cli.options import command_group

app = command_group("Build the course site.")
