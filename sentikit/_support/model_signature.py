"""Tell a model file from data, without loading what it takes to read one."""

import zipfile
from pathlib import Path

MANIFEST = "model.json"
BUILT_IN_MODELS = ("english", "english-large", "multilingual")


def looks_like_model(path: Path) -> bool:
    """Whether `path` begins as a model file does, even if the rest of it is damaged."""
    try:
        if not path.is_file():  # What is read from a pipe is lost to the next reader.
            return False
        with path.open("rb") as file:
            start = file.read(30 + len(MANIFEST))  # A zip's first header, and the name after it.
        if start.endswith(MANIFEST.encode()):
            return start.startswith(b"PK")
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False
