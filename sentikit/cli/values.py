"""Turn what was typed into the values that the Python API takes."""

from typing import Any

import sentikit
from sentikit.errors import InputError, quoted


def understood(given: dict[str, Any]) -> dict[str, Any]:
    """Turn what was typed into what the Python API takes."""
    if "stop_words" in given:
        given["stop_words"] = sentikit.parse_setting("stop_words", str(given["stop_words"]))
    if "precision" in given:
        given["precision"] = _precision(given["precision"])
    for option in given.keys() & {"vary", "tune"}:
        given[option] = _grid(given[option], option)
    return given


def _precision(typed: str) -> dict[str, float]:
    label, _, share = typed.strip().rpartition("=")
    try:
        return {label: float(share[:-1]) / 100 if share.endswith("%") else float(share)}
    except ValueError:
        raise InputError(
            f"Cannot read --precision {quoted(typed)}.",
            fix="Give a label and a share, as in --precision neg=0.9.",
        ) from None


def _grid(typed: list[str], option: str) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for each in typed:
        name, _, listed = each.partition("=")
        name = name.strip().lstrip("-").replace("-", "_")
        values = [sentikit.parse_setting(name, v) for v in listed.split(",") if v.strip()]
        if not values:
            raise InputError(
                f"Cannot read --{option} {quoted(each)}.",
                fix=f"Give a setting and its values, as in --{option} keep=10,100,1000.",
            )
        grid.setdefault(name, []).extend(values)
    return grid
