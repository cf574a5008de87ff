"""What a model is and what it was trained on, as a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from sentikit._support.display import TextTable, percent
from sentikit._support.types import Column
from sentikit.errors import some

_MOST_LISTED = 30
_SHARES = ("accuracy", "baseline", "recall", "precision", "asked")
_NAMES = {
    "baseline": "baseline (always the commonest class)",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "mae": "mean absolute error",
}


def summary(
    labels: Sequence[str], columns: Sequence[Column], about: Mapping[str, Any],
    temperature: float | None,
) -> TextTable:  # fmt: skip
    """Give each fact of `about` a row. The file may come from anywhere, so assume none is there."""
    rows = [["labels", some(labels, _MOST_LISTED)]]
    rows += [["columns", some(column.name for column in columns)]]
    for topic, facts in about.items():
        lines = _lines(topic, facts)
        title = "when held out" if topic == "held_out" else topic.replace("_", " ")
        titles = [title, *[""] * len(lines)]
        rows += map(list, zip(titles, lines, strict=False))
    rows += [["temperature", f"{temperature:.4g}"]]
    return TextTable(["Model", ""], rows, "ll")


def _lines(topic: str, facts: Any) -> list[str]:
    if not isinstance(facts, Mapping):
        return [] if facts is None else [_worded(topic, facts)]
    if facts.get("optimistic"):  # Format 2 marked scores that had made the choice.
        return []
    if isinstance(blend := facts.get("blend"), str):
        return blend.replace(",", ", ").replace(" + ", " +\n").split("\n")
    shown = {
        name: _worded(name, value)
        for name, value in facts.items()
        if value not in (None, []) and name != "optimistic" and not name.endswith("_before")
    }
    for name in shown:
        if f"{name}_before" in facts:
            shown[name] += f" ({_worded(name, facts[f'{name}_before'])} without the threshold)"
    if topic == "settings":
        return [", ".join(f"{name}={value}" for name, value in shown.items())] if shown else []
    return [f"{_NAMES.get(name, name)}: {value}" for name, value in shown.items()]


def _worded(name: str, value: Any) -> str:
    if isinstance(value, Mapping):
        value = [f"{key} ({_worded(name, inner)})" for key, inner in value.items()]
    if isinstance(value, list):
        listed = [_worded("", item) for item in value[:_MOST_LISTED]]
        return ("-" if name == "ngrams" else ", ").join(listed + ["…"] * (len(value) > len(listed)))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return percent(value) if name in _SHARES else f"{value:.4g}"
    return f"{value:.16}…" if name == "sha256" and isinstance(value, str) else str(value)
