"""Weka's ARFF, dense or sparse, with numeric, nominal, string and date attributes."""

import re

from sentikit.data.decoding import split_lines
from sentikit.data.guards import check_cells
from sentikit.data.names import LABEL, name_key
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable
from sentikit.errors import InputError

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_START = re.compile(r"(?:\s|%[^\n]*+)*+@relation\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"""\s*+({_QUOTED}|[^,\t'"][^,\t]*+|)[ ]*+([,\t]|$)""")
_PAIR = re.compile(rf"\s*+(\d{{1,9}}\s++(?:{_QUOTED}|[^,]++))\s*+(,|$)")
_SPACED_VALUE = re.compile(rf"""\s*+({_QUOTED}|[^\s,'"][^\s,]*+)(\s*+,|\s++|$)""")
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*+")
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*+[\d.eE+-]++\s*+\}$")
_ESCAPES = {"n": "\n", "r": "\n", "t": "\t"}


def read_arff(text: str, name: str, reading: Reading) -> RawTable | None:
    """Read a file that starts with @relation, after any comments. Each attribute is a column."""
    if not _START.match(text):
        return None
    numbered = enumerate(map(_without_comment, split_lines(text)), 1)
    lines = iter([(number, line) for number, line in numbered if line])
    table, defaults = RawTable(name, Format.ARFF, [], []), []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if not line.lower().startswith("@relation"):
            defaults.append(_declare(table, line, f"{name}, line {number}"))
    body = dict(lines)
    check_cells(len(body), len(defaults), name)
    if any(map(_WEIGHT.search, body.values())):
        table.notes.append(f"{name} gives its instances weights, which are not used.")
    rows = [_row(line, defaults, f"{name}, line {number}") for number, line in body.items()]
    table.cells = [[row[at] for row in rows] for at in range(len(defaults))]
    table.numbers = list(body)
    sparse = any(line.startswith("{") for line in body.values())
    table.label = _find_class(table, sparse)
    if sparse:  # In a bag of words, "id" and "no" are words like any other.
        table.kinds = {name: table.kinds.get(name, "number") for name in table.header}
    return table


def _without_comment(line: str) -> str:
    return (found[0] if "%" in line and (found := _BEFORE_COMMENT.match(line)) else line).strip()


def _find_class(table: RawTable, sparse: bool) -> int | None:
    """Return the nominal attribute that is named as the class or else, as in Weka, the last one."""
    names = list(map(name_key, table.header))
    nominal = [at for at, name in enumerate(table.header) if table.kinds.get(name) == "category"]
    if "@@class@@" in names:  # Weka's name for it, where "class" may be one of the words.
        return names.index("@@class@@")
    if named := [at for at in nominal if names[at] in LABEL]:
        return named[0] if len(named) == 1 else None
    # In a dense file, a numeric attribute that is named as the class is the class.
    return nominal[-1] if nominal and (sparse or LABEL.isdisjoint(names)) else None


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
        listed = kind[1:].rpartition("}")[0].strip()
        values = _split(listed, _VALUE) if "," in listed else _split(listed, _SPACED_VALUE)
        return _unquote(values[0]) if values else ""
    if kind.lower().startswith("string"):
        table.kinds[name] = "text"
        return ""
    return "0"


def _row(line: str, defaults: list[str], where: str) -> list[str]:
    if line.endswith("}") and (weight := _WEIGHT.search(line)):
        line = line[: weight.start()].rstrip().removesuffix(",").rstrip()
    sparse = line.startswith("{") and line.endswith("}")
    if sparse and not line[1:-1].strip():
        return defaults
    values = _split(line[1:-1], _PAIR) if sparse else _split(line, _VALUE)
    if not sparse and len(values) < len(defaults):  # Weka also allows spaces between values.
        spaced = _split(line, _SPACED_VALUE)
        values = spaced if len(spaced) == len(defaults) else values
    if not values:
        raise InputError(
            f"{where} has a stray quote mark or a broken value.",
            fix="Put a backslash before each quote mark inside a text.",
        )
    if sparse:
        given = {int(at): _unquote(value) for at, value in (v.split(None, 1) for v in values)}
        row = [given.pop(at, default) for at, default in enumerate(defaults)] + [*given.values()]
    else:
        row = list(map(_unquote, values))
    if len(row) != len(defaults):
        raise InputError(
            f"{where} has {len(row)} values, but there are {len(defaults)} attributes.",
            fix="Give each attribute a value or ?, and put quotes around texts.",
        )
    return row


def _split(line: str, item: re.Pattern[str]) -> list[str]:
    """Return the values in a line; or none, if `item` does not match them all."""
    values, position = [], 0
    while found := item.match(line, position):
        values.append(found[1])
        if not found[2]:
            return values
        position = found.end()
    return []


def _unquote(value: str) -> str:
    value = value.strip()
    if value[:1] not in ("'", '"'):
        return "" if value == "?" else value
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1])
