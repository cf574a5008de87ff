"""One text a line: plain, after a class number, with fastText's labels, or from a stream."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from sentikit import limits
from sentikit._support.progress import tell
from sentikit.data.cells import as_cell
from sentikit.data.decoding import decode, encoding_of, is_wide, split_lines
from sentikit.data.formats.delimited import NO_SEPARATOR, find_separator, first_lines
from sentikit.data.guards import check_memory
from sentikit.data.names import LABEL, TEXT, is_table_file, name_key
from sentikit.data.options import Reading, check_encoding
from sentikit.data.table import Format, RawTable, text_table

_NUMBERED = re.compile(r"([+-]?\d{1,2})(?: +|$)([^\t]*)")
_CHUNK_BYTES = 1 << 18
_STDIN = "Standard input"
_QUOTED_CELL = re.compile(r'(?<![^\n\t;|,])"(?:[^"]++|"")*+"(?![^\n\t;|,])')
# As in fastText, a label runs to the next space. Only a comma at its end is not part of it.
_MARK = re.compile(r"(?<![^\s,])__label__(\S+?)(?:,(?=__label__)|,?(?!\S))")
_MARK_IN_CSV = re.compile(r"(?<!\S)__label__([^\s,]+),?")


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
    """Whether each line is a class number, a space and a text."""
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


def stream_lines(stream: Any, encoding: str | None = None) -> Iterator[list[str]]:
    """Yield the lines of standard input in batches, as soon as they have arrived."""
    if encoding is not None:
        check_encoding(encoding)
    done, noted = 0, False
    for data in _whole_lines(stream, encoding):
        text, notes = decode(data, _STDIN, encoding, done.__add__)
        tell([] if noted else notes)
        lines = split_lines(text)
        if len(data) > limits.DOCUMENT_BYTES:
            for number, line in enumerate(lines, done + 1):
                size = len(line.encode(errors="replace"))
                limits.check_document(size, f"{_STDIN}, line {number}")
        done, noted = done + len(lines), noted or bool(notes)
        if lines:
            yield lines


def _whole_lines(stream: Any, encoding: str | None) -> Iterator[bytes]:
    """Yield the complete lines that have arrived so far, or one line that is past the limit."""
    pending, wide = bytearray(), None
    while chunk := stream.read1(_CHUNK_BYTES):
        pending += chunk
        if wide is None and (len(pending) >= 4 or b"\n" in pending):
            wide = is_wide(encoding_of(bytes(pending), encoding))
        if wide:  # In UTF-16 the byte of a line feed may be half of a character, so read it all.
            check_memory(len(pending), _STDIN)
            continue
        # A carriage return ends a line too, unless a line feed may be about to follow it.
        end = pending.rfind(b"\n") + 1 or pending.rstrip(b"\r").rfind(b"\r") + 1
        if end or len(pending) > limits.DOCUMENT_BYTES:
            yield bytes(pending[: end or None])
            del pending[: end or None]
    yield bytes(pending)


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
