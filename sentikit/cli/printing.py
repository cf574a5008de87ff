"""Results go to standard output, as JSON or as wrapped text."""

import json
import textwrap
from pathlib import Path
from shutil import get_terminal_size
from typing import Any

from sentikit._io.escape import visible
from sentikit._io.files import replacing
from sentikit.errors import InputError


def print_json(result: Any) -> None:
    """Print valid JSON, whatever the terminal's encoding."""
    print(json.dumps(result, indent=2, allow_nan=False))


def say(text: str, indent: str = "") -> None:
    """Print a paragraph at the terminal's width."""
    width = max(get_terminal_size().columns, 40)
    print(textwrap.fill(visible(text), width, subsequent_indent=indent, break_on_hyphens=False))


def check_output(path: Path, *inputs: object) -> None:
    """Refuse now, not after the work, an output that is unwritable or that is also an input."""
    for source in (Path(str(each)) for each in inputs if each is not None):
        if path.is_file() and source.is_file() and path.samefile(source):
            raise InputError(f"Writing {path} would replace an input.", fix="Choose another name.")
    with replacing(path, rehearse=True):
        pass
