"""Fixtures for both test folders."""

import os

import pytest


@pytest.fixture(scope="session")
def require():
    """`require(found, reason)`: skip when something is missing on a user's machine, but fail in CI."""

    def check(found, reason):
        if not found:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
        return found

    return check
