"""Fixtures that find the large and third-party data, which the repository does not hold."""

import os
import tarfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder that holds corpora/, wild/ and inputs/."""
    folder = os.environ.get("SENTIKIT_SHARED")
    if not folder:
        pytest.skip("SENTIKIT_SHARED does not name the folder of real corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def polarity_folder(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("polarity")
    with tarfile.open(shared / "corpora" / "review_polarity.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "txt_sentoken"
