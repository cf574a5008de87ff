"""Read the file that --stop-words names."""

import re
from pathlib import Path

from sentikit.data.decoding import decode
from sentikit.errors import InputError


def read_stop_words(path: Path) -> list[str]:
    """Return the words in `path`, split at line ends, spaces or commas. "# " starts a comment."""
    try:
        text, _ = decode(path.read_bytes(), str(path), None)
    except OSError as error:
        raise InputError(
            f"Cannot read the stop list {path}: {error.strerror}.",
            fix="Give --stop-words a file with one word on each line.",
        ) from error
    words = re.sub(r"(?m)^# .*", "", text).split()
    return [
        part for word in words for part in ([word] if len(word) == 1 else word.split(",")) if part
    ]
