"""Print results as JSON or as wrapped text, and check an output file before the work."""

import json
from pathlib import Path
from typing import Any

from sentikit._support.display import wrapped
from sentikit._support.files import check_output
from sentikit._support.model_signature import looks_like_model
from sentikit._support.protection import not_inputs
from sentikit.errors import InputError


def print_json(result: Any) -> None:
    """Print valid JSON, whatever the terminal's encoding."""
    print(json.dumps(result, indent=2, allow_nan=False))


def show(result: Any, *, json: bool) -> None:
    """Print a result as JSON, or as it shows itself."""
    if json:
        print_json(result.to_dict())
    else:
        print(repr(result))


def say(text: str, indent: str = "") -> None:
    """Print a paragraph at the terminal's width."""
    print(wrapped(text, indent))


def check_model_output(path: Path) -> None:
    """Like `check_output`, but also refuse to replace anything except a model or an empty file."""
    check_output(path, editable=False)
    with not_inputs():
        if path.is_file() and path.stat().st_size and not looks_like_model(path):
            raise InputError(
                f"Cannot write {path}: it exists, and is not a sentikit model.",
                fix="Choose another name for the model, or remove that file first.",
            )
