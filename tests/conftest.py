"""Fixtures for all the tests."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def footage():
    """The folder of real videos that VIDSIM_FOOTAGE names."""
    folder = os.environ.get("VIDSIM_FOOTAGE")
    if not folder:
        pytest.skip("VIDSIM_FOOTAGE is not set")
    return Path(folder)
