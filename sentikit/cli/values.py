"""Turn what was typed into the values that the Python API takes."""

from pathlib import Path
from typing import Any

from sentikit._io.escape import visible
from sentikit.errors import InputError


def understood(given: dict[str, Any]) -> dict[str, Any]:
    """Turn what was typed into what the Python API takes."""
    if "text_column" in given:
        given["text_column"], *others = given["text_column"]
        if others:
            raise InputError(
                "--text-column takes one column.", fix="Add each other with --feature-column."
            )
    if "stop_words" in given:
        given["stop_words"] = _stop_words(given["stop_words"])
    for option in given.keys() & {"vary", "tune"}:
        given[option] = _grid(given[option], option)
    return given


def _grid(typed: list[str], option: str) -> dict[str, list[Any]]:
    from sentikit._settings import parse_value

    grid: dict[str, list[Any]] = {}
    for each in typed:
        name, _, listed = each.partition("=")
        name = name.strip().lstrip("-").replace("-", "_")
        values = [parse_value(value) for value in listed.split(",") if value.strip()]
        if not values:
            raise InputError(
                f"Cannot read --{option} {visible(each)}.",
                fix=f"Give a setting and its values, as in --{option} keep=10,100,1000.",
            )
        if name == "stop_words":
            values = [None if file is None else _stop_words(Path(str(file))) for file in values]
        grid.setdefault(name, []).extend(values)
    return grid


def _stop_words(path: Path) -> list[str]:
    from sentikit.cli.stop_words import read_stop_words

    return read_stop_words(path)
