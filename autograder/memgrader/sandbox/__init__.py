"""Runs answers where they can do no harm. docs/sandbox.md says what that means on each host."""

from memgrader.sandbox.runner import Sandbox, open_sandbox
from memgrader.sandbox.selftest import HOW_TO_ISOLATE, Check, Report, self_test

__all__ = ["HOW_TO_ISOLATE", "Check", "Report", "Sandbox", "open_sandbox", "self_test"]
