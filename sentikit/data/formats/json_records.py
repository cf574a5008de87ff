"""JSON and JSON Lines: records, rows or texts, or an object of columns."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sentikit.data.cells import as_cell, as_cells
from sentikit.data.formats.cell_grid import read_grid
from sentikit.data.formats.labelling_tools import is_task, read_tasks
from sentikit.data.formats.objects import from_records, keyed_records
from sentikit.data.names import TEXT, words
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable, text_table
from sentikit.errors import InputError, some

_NAMED = re.compile(r"\.(json|jsonl|ndjson)(\.(gz|bz2|xz|zst|txt))?$", re.IGNORECASE)
_START = re.compile(r'\s*+(\{\s*+"|\[\s*+[{\["])')
_FILLED = re.compile(r"\S")
_SHAPE = 'Give one record for each instance, such as {"text": "Superb", "label": "pos"}.'


def read_json(text: str, name: str, reading: Reading) -> RawTable | None:
    """Read a file that starts or is named like JSON. It holds one value, or one on each line."""
    if not (_START.match(text) or _NAMED.search(name)):
        return None
    try:
        found = list(_values(text, name, reading))
        items = [value for _, value in found]
        if len(items) == 1 and not _is_record(items[0], name):
            items = _items(items[0], name)
            table = _tabulate(items, range(1, len(items) + 1), name, Format.JSON, reading)
        else:
            table = _tabulate(items, [line for line, _ in found], name, Format.JSON_LINES, reading)
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to read.", _SHAPE) from None
    if re.search(r"\\u[dD]", text):  # An unpaired surrogate could not be written out again.
        table.cells = [[c.encode(errors="replace").decode() for c in each] for each in table.cells]
    return table


def _values(text: str, name: str, reading: Reading) -> Iterator[tuple[int, Any]]:
    """Yield each value, with the line on which it starts."""
    decoder, count, start, end = json.JSONDecoder(strict=False), 1, 0, 0
    while found := _FILLED.search(text, end):
        count += text.count("\n", start, found.start())
        start, line = found.start(), reading.line(count)
        try:
            value, end = decoder.raw_decode(text, start)
        except ValueError as error:
            reached = reading.line(getattr(error, "lineno", count))
            place = f"line {line}" + (f" to {reached}" if reached > line else "")
            raise InputError(
                f"{name}, {place} is not valid JSON: {getattr(error, 'msg', 'number too long')}.",
                fix="Correct it, or fetch the file again if it was cut off. "
                "JSON has no comments and no comma after the last item.",
            ) from None
        yield line, value


def _is_record(value: Any, name: str) -> bool:
    """Whether a file's only value is one instance, not the whole table."""
    if not isinstance(value, dict):
        return not isinstance(value, list)
    scalars = any(not isinstance(inner, dict | list) for inner in value.values())
    return is_task(value) or (scalars and (".jsonl" in name.lower() or not _tables_in(value)))


def _tables_in(wrapper: dict[str, Any]) -> dict[str, list[Any]]:
    """Return the outermost tables in an object, by name: lists of records, or records by id."""
    tables = {}
    for key, value in wrapper.items():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            tables[key] = value
        elif isinstance(value, dict) and _is_keyed_by_id(value):
            tables[key] = keyed_records(value)
    if tables:
        return tables
    inner = ((key, _tables_in(value)) for key, value in wrapper.items() if isinstance(value, dict))
    return {f"{key}.{name}": records for key, found in inner for name, records in found.items()}


def _is_keyed_by_id(value: dict[str, Any]) -> bool:
    """Whether the values are all records of one kind."""
    if not value or not all(isinstance(record, dict) for record in value.values()):
        return False
    if len(value) == 1:
        return any(character.isdecimal() for key in value for character in key)
    return bool(set.intersection(*map(set, value.values())))


def _items(value: Any, name: str) -> list[Any]:
    """Find the instances in a file's only value, as an API or pandas writes them."""
    if isinstance(value, list):
        return value
    if _is_keyed_by_id(value):
        return keyed_records(value)
    if len(lists := _tables_in(value)) == 1:
        return lists.popitem()[1]
    if len(named := [key for key in lists if TEXT.intersection(words(key)[-1:])]) == 1:
        return lists[named[0]]
    if not lists and isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    if not lists and all(isinstance(inner, dict) for inner in value.values()):
        return keyed_records(value)
    if not lists and len({len(v) if isinstance(v, list) else -1 for v in value.values()}) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    raise InputError(f"{name} holds {some(lists or value)}, which are not one table.", _SHAPE)


def _tabulate(
    items: list[Any], numbers: Sequence[int], name: str, format: Format, reading: Reading
) -> RawTable:
    """Make a table of `items`, which are all texts, all rows or all records."""
    if all(isinstance(item, str | None) for item in items):
        return replace(text_table(name, format, as_cells(items)), numbers=numbers)
    if all(isinstance(item, list) for item in items):
        rows = (list(map(as_cell, item)) for item in items)
        return read_grid(zip(numbers, rows, strict=True), name, format, reading)
    for number, item in zip(numbers, items, strict=True):
        if not isinstance(item, dict):
            raise InputError(f"{name}, {format.unit} {number} is not a record.", _SHAPE)
    if all(map(is_task, items)):
        return replace(read_tasks(items, name, format, reading), numbers=numbers)
    return replace(from_records(items, name, format, reading), numbers=numbers)
