"""Plain text, with one text a line, perhaps after the number of its class."""

import re
from itertools import pairwise

from sentikit import limits
from sentikit.data.decoding import split_lines
from sentikit.data.formats.separators import NO_SEPARATOR, find_separator, first_lines
from sentikit.data.names import LABEL, TEXT, is_table_file, name_key
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable, text_table

_NUMBERED = re.compile(r"([+-]?\d{1,2})(?: +|$)([^\t]*)")
_QUOTED_CELL = re.compile(r'(?<![^\n\t;|,])"(?:[^"]++|"")*+"(?![^\n\t;|,])')


def read_lines(text: str, name: str, reading: Reading) -> RawTable:
    """Read unlabelled texts, named by their line numbers. To predict, blank lines count too."""
    lines = [line.strip() for line in split_lines(text)]
    numbers = [number for number, line in enumerate(lines, 1) if line or reading.predicting]
    table = text_table(name, Format.LINES, [lines[number - 1] for number in numbers])
    table.numbers = list(map(reading.line, numbers))
    table.ids = list(map(str, table.numbers))
    if blank := len(lines) - len(numbers):
        table.notes.append(f"Skipped blank lines in {name}: {blank:,}.")
    return table


def is_plain(text: str, name: str, reading: Reading) -> bool:
    """Whether a file has no header, and its commas and the like are only punctuation."""
    kinds = [column.kind for column in reading.like or ()]
    if is_table_file(name) or reading.text_columns or kinds not in ([], ["text"]):
        return False
    lines, separator = first_lines(text), find_separator(text)
    lines = _QUOTED_CELL.sub(_on_one_line, "\n".join(lines)).split("\n") if lines else []
    known = TEXT | LABEL | set(map(name_key, reading.expected_names))
    rows = [[name_key(cell.strip(' "')) for cell in line.split(separator)] for line in lines]
    if separator == NO_SEPARATOR:
        return not rows or known.isdisjoint(rows[0])
    if any(known.intersection(a) and 1 < len(a) <= len(b) for a, b in pairwise(rows[:5])):
        return False
    # A line is a row if a separator stands beside a quote mark, or has no space after it
    # in a script that uses spaces.
    mark = re.escape(separator)
    row = re.compile(
        mark if separator in "\t |" else rf'{mark}(?![ \u3040-\u9fff])|"{mark} |{mark} "'
    )
    regular = len(set(map(len, rows))) == 1 and not reading.predicting
    return not regular and 2 * sum(bool(row.search(line)) for line in lines) <= len(lines)


def _on_one_line(cell: re.Match[str]) -> str:
    return re.sub(r"[\n\t;|,]", " ", cell[0])


def read_plain(text: str, name: str, reading: Reading) -> RawTable:
    """Read a file that seems to be plain text, and say so."""
    table = read_lines(text, name, reading)
    table.notes.append(f"Read {name} as one text a line. If it is a table, use --delimiter.")
    return table


def is_numbered(text: str, name: str, reading: Reading) -> bool:
    """Whether each line is the number of one of a few classes, a space and words."""
    found = [_NUMBERED.fullmatch(line) for line in first_lines(text)]
    if reading.predicting or is_table_file(name) or len(found) < limits.ROWS_TO_JUDGE_LABELS:
        return False
    wordy = [each for each in found if each and not re.search(r"\d|[,;|]\w+$", each[2])]
    return all(found) and 2 * len(wordy) > len(found) and len({each[1] for each in wordy}) <= 10


def read_numbered(text: str, name: str, reading: Reading) -> RawTable:
    """Take the number that starts a line as its label."""
    table = read_lines(text, name, reading)
    found = [(_NUMBERED.fullmatch(line), line) for line in table.cells[0]]
    texts = [each[2] if each else line for each, line in found]
    table.cells = [texts, [each[1] if each else "" for each, _ in found]]
    table.format = Format.NUMBERED_LINES
    table.notes.append(f"Took the number that starts each line of {name} as its label.")
    return table
