"""Fixtures that write small files and load them."""

import pytest

from sentikit.data.loading import load


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, or a dict of them to a folder, and return its path."""

    def write(contents, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, dict):
            path.mkdir(exist_ok=True)
            for file, inner in contents.items():
                write(inner, f"{name}/{file}")
        else:
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    return write


@pytest.fixture
def read(write):
    """Load what `write` writes."""

    def read(contents, name=None, **options):
        default = "folder" if isinstance(contents, dict) else "data.csv"
        return load(write(contents, name or default), **options)

    return read
