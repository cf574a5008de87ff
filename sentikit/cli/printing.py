"""Print results as JSON or as wrapped text, and check an output file before the work."""

import json
from typing import Any

from sentikit._support.display import wrapped


def print_json(result: Any) -> None:
    """Print valid JSON, whatever the terminal's encoding."""
    print(json.dumps(result, indent=2, allow_nan=False))


def show(result: Any, json: bool, *below: str) -> None:
    """Print a result as JSON; or as text, with some lines `below` it."""
    if json:
        print_json(result.to_dict())
        return
    print(repr(result))
    if below:
        print("", *map(wrapped, below), sep="\n")
