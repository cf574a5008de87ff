"""Weka's ARFF, dense or sparse, with numeric, nominal, string and date attributes."""

import re

from sentikit.data.decoding import split_lines
from sentikit.data.guards import check_cells
from sentikit.data.names import LABEL, name_key
from sentikit.data.options import Reading
from sentikit.data.table import RawTable, by_line
from sentikit.errors import InputError

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_START = re.compile(r"(?:\s|%[^\n]*+)*+@relation\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"""\s*+({_QUOTED}|[^,\t'"][^,\t%]*+|)[ ]*+([,\t]|%.*|$)""")
_PAIR = re.compile(rf"\s*+(\d{{1,9}}\s++(?:{_QUOTED}|[^,]++))\s*+(,|$)")
_ESCAPES = {"n": "\n", "r": "\n", "t": "\t"}


def is_arff(text: str, name: str, reading: Reading) -> bool:
    """Whether the first thing after any comments is @relation."""
    return _START.match(text) is not None


def read_arff(text: str, name: str, reading: Reading) -> RawTable:
    """Read the attributes as columns. As in Weka, the last nominal one is the class by default."""
    numbered = enumerate(map(str.strip, split_lines(text)), 1)
    lines = iter([(number, line) for number, line in numbered if line and line[0] != "%"])
    table, defaults = RawTable(name, "ARFF table", [], []), []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if not line.lower().startswith("@relation"):
            defaults.append(_declare(table, line, f"{name}, line {number}"))
    body = list(lines)
    check_cells(len(body), len(defaults), name)
    rows = [_row(line, defaults, f"{name}, line {number}") for number, line in body]
    table.cells = [[row[at] for row in rows] for at in range(len(defaults))]
    table.place = by_line([number for number, _ in body])
    nominal = [at for at, each in enumerate(table.header) if table.kinds.get(each) == "category"]
    if nominal and not LABEL.intersection(map(name_key, table.header)):
        table.label = nominal[-1]
    return table


def _declare(table: RawTable, line: str, where: str) -> str:
    """Add a column, and return the value that a sparse row leaves out."""
    found = _ATTRIBUTE.fullmatch(line)
    if not found or found[2].lower().startswith("relational"):
        raise InputError(
            f"{where} is not an attribute that can be read.",
            fix="Write @attribute NAME, then numeric, string, date or {a,b}; and @data after them.",
        )
    name, kind = _unquote(found[1]), found[2]
    table.header.append(name)
    if kind.startswith("{"):
        table.kinds[name] = "category"
        return _unquote(_split(kind[1:].rpartition("}")[0], _VALUE, where)[0])
    if kind.lower().startswith("string"):
        table.kinds[name] = "text"
        return ""
    return "0"


def _row(line: str, defaults: list[str], where: str) -> list[str]:
    if line.startswith("{") and line.endswith("}"):
        pairs = _split(line[1:-1], _PAIR, where) if line[1:-1].strip() else []
        given = {int(at): _unquote(value) for at, value in (p.split(None, 1) for p in pairs)}
        row = [given.pop(at, default) for at, default in enumerate(defaults)] + [*given.values()]
    else:
        row = [_unquote(value) for value in _split(line, _VALUE, where)]
    if len(row) != len(defaults):
        raise InputError(
            f"{where} has {len(row)} values, but there are {len(defaults)} attributes.",
            fix="Give each attribute a value or ?, and put quotes around texts.",
        )
    return row


def _split(line: str, item: re.Pattern[str], where: str) -> list[str]:
    values, position = [], 0
    while found := item.match(line, position):
        values.append(found[1])
        if found[2] not in (",", "\t"):
            return values
        position = found.end()
    raise InputError(
        f"{where} has a stray quote mark or a broken value.",
        fix="Put a backslash before each quote mark inside a text.",
    )


def _unquote(value: str) -> str:
    value = value.strip()
    if value[:1] not in ("'", '"'):
        return "" if value == "?" else value
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1])
