"""What a model is and what it was trained on, as a table."""

from collections.abc import Mapping
from typing import Any

from sentikit._io.tables import TextTable, percent
from sentikit.errors import some
from sentikit.model.archive import Contents

_MOST_LISTED = 30
_TITLES = {"held_out": "when held out"}


def summary(contents: Contents) -> TextTable:
    """Give each fact of `Model.about` a row. The file may come from anywhere, so assume none."""
    rows = [["labels", some(contents.labels, _MOST_LISTED)]]
    rows += [["columns", some(column.name for column in contents.columns)]]
    for topic, facts in contents.about.items():
        lines = _lines(topic, facts)
        titles = [_TITLES.get(topic, topic.replace("_", " ")), *[""] * len(lines)]
        rows += map(list, zip(titles, lines, strict=False))
    rows += [["temperature", f"{contents.temperature:.4g}"]]
    return TextTable(["Model", ""], rows, "ll")


def _lines(topic: str, facts: Any) -> list[str]:
    if not isinstance(facts, Mapping):
        return [] if facts is None else [_worded(topic, facts)]
    if isinstance(blend := facts.get("blend"), str):
        return blend.replace(",", ", ").replace(" + ", " +\n").split("\n")
    shown = {name: _worded(name, value) for name, value in facts.items() if value not in (None, [])}
    if topic == "settings":
        return [", ".join(f"{name}={value}" for name, value in shown.items())] if shown else []
    return [f"{name}: {value}" for name, value in shown.items()]


def _worded(name: str, value: Any) -> str:
    if isinstance(value, Mapping):
        value = [f"{key} ({_worded('', inner)})" for key, inner in value.items()]
    if isinstance(value, list):
        listed = [_worded("", item) for item in value[:_MOST_LISTED]]
        return ("-" if name == "ngrams" else ", ").join(listed + ["…"] * (len(value) > len(listed)))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return percent(value) if name == "accuracy" else f"{value:.4g}"
    return f"{value:.16}…" if name == "sha256" and isinstance(value, str) else str(value)
