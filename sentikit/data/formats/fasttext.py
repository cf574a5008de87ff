"""fastText's format: one text a line, with words such as __label__pos among its own."""

import re

from sentikit.data.cells import as_cell
from sentikit.data.formats.lines import read_lines
from sentikit.data.formats.separators import first_lines
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable

# As in fastText, a label runs to the next space. Only a comma at its end is not part of it.
_MARK = re.compile(r"(?<![^\s,])__label__(\S+?)(?:,(?=__label__)|,?(?!\S))")
_MARK_IN_CSV = re.compile(r"(?<!\S)__label__([^\s,]+),?")


def is_fasttext(text: str, name: str, reading: Reading) -> bool:
    """Whether the first line carries a label."""
    return any(map(_MARK_IN_CSV.search, first_lines(text)[:1]))


def read_fasttext(text: str, name: str, reading: Reading) -> RawTable:
    """Read the lines. If any has several labels, each has a list."""
    table = read_lines(text, name, reading)
    mark = _MARK_IN_CSV if ".csv" in name.lower() else _MARK
    marks = [mark.findall(line) for line in table.cells[0]]
    several = any(len(labels) > 1 for labels in marks)
    table.cells = [
        [mark.sub("", line).strip() for line in table.cells[0]],
        [as_cell(labels) if several and labels else "".join(labels) for labels in marks],
    ]
    table.format = Format.FASTTEXT
    return table
