"""Run a class."""
