"""fastText's format: one text a line, with words such as __label__pos among its own."""

import re

from sentikit.data.cells import as_cell
from sentikit.data.formats.lines import read_lines
from sentikit.data.formats.separators import first_lines
from sentikit.data.options import Reading
from sentikit.data.table import RawTable

_MARK = re.compile(r"(?<!\S)__label__([^\s,]+),?")


def is_fasttext(text: str, name: str, reading: Reading) -> bool:
    """Whether the first line carries a label."""
    return any(map(_MARK.search, first_lines(text)[:1]))


def read_fasttext(text: str, name: str, reading: Reading) -> RawTable:
    """Read the lines. If any has several labels, each has a list."""
    table = read_lines(text, name, reading)
    marks = [_MARK.findall(line) for line in table.cells[0]]
    several = any(len(labels) > 1 for labels in marks)
    table.cells = [
        [_MARK.sub("", line).strip() for line in table.cells[0]],
        [as_cell(labels) if several and labels else "".join(labels) for labels in marks],
    ]
    table.layout = "fastText lines"
    return table
