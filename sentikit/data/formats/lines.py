"""Formats with an instance on each line: plain text, numbered texts, fastText's and LIBSVM's."""

import math
import re
from array import array
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sentikit import limits
from sentikit.data.cells import as_cell
from sentikit.data.decoding import split_lines
from sentikit.data.formats.delimited import NO_SEPARATOR, find_separator, first_lines
from sentikit.data.names import LABEL, TEXT, is_detail_heading, is_table_file, name_key
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable, matrix_table, text_table
from sentikit.errors import InputError

_NUMBERED = re.compile(r"([+-]?\d{1,2})(?: +|$)([^\t]*)")
_QUOTED_CELL = re.compile(r'(?<![^\n\t;|,])"(?:[^"]++|"")*+"(?![^\n\t;|,])')
# As in fastText, a label runs to the next space. Only a comma at its end is not part of it.
_MARK = re.compile(r"(?<![^\s,])__label__(\S+?)(?:,(?=__label__)|,?(?!\S))")
_MARK_IN_CSV = re.compile(r"(?<!\S)__label__([^\s,]+),?")
_COMMENTS = re.compile(r"(?:\s*+#[^\n]*+)*+")
_LIBSVM = re.compile(r"\s*([-+\d.,]+\s+)?(qid:\d+\s+)?\d+:[-+\d.eE]+(\s+\d+:\S*)*\s*")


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


def read_plain(text: str, name: str, reading: Reading) -> RawTable | None:
    """Read one text a line, if that is what the file seems to hold, and say so."""
    if not _is_plain(text, name, reading):
        return None
    table = read_lines(text, name, reading)
    table.notes.append(f"Read {name} as one text a line. If it is a table, use --delimiter.")
    return table


def _is_plain(text: str, name: str, reading: Reading) -> bool:
    """Whether a file has no header, and its commas and the like are only punctuation."""
    kinds = [column.kind for column in reading.like or ()]
    if is_table_file(name) or reading.text_columns or kinds not in ([], ["text"]):
        return False
    lines, separator = first_lines(text), find_separator(text)
    sample = _QUOTED_CELL.sub(lambda cell: re.sub(r"[\n\t;|,]", " ", cell[0]), "\n".join(lines))
    lines = split_lines(sample)
    known = TEXT | LABEL | set(map(name_key, reading.expected_names))
    rows = [[name_key(cell.strip(' "')) for cell in line.split(separator)] for line in lines]
    if separator == NO_SEPARATOR:
        return not rows or not (rows[0][0] in known or is_detail_heading(rows[0][0]))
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


def read_numbered(text: str, name: str, reading: Reading) -> RawTable | None:
    """Read lines that are each a class number, a space and a text."""
    sample = [_NUMBERED.fullmatch(line) for line in first_lines(text)]
    if reading.predicting or is_table_file(name) or len(sample) < limits.ROWS_TO_JUDGE_LABELS:
        return None
    wordy = [each[1] for each in sample if each and not re.search(r"\d|[,;|]\w+$", each[2])]
    if not all(sample) or 2 * len(wordy) <= len(sample) or len(set(wordy)) > 10:
        return None
    table = read_lines(text, name, reading)
    found = [(_NUMBERED.fullmatch(line), line) for line in table.cells[0]]
    texts = [each[2] if each else line for each, line in found]
    labels = [each[1] if each else "" for each, _ in found]
    table.notes.append(f"Took the number that starts each line of {name} as its label.")
    return replace(table, format=Format.NUMBERED_LINES, cells=[texts, labels])


def read_fasttext(text: str, name: str, reading: Reading) -> RawTable | None:
    """Read a file whose first line has a __label__. If any line has several, each gets a list."""
    if not any(map(_MARK_IN_CSV.search, first_lines(text)[:1])):
        return None
    table = read_lines(text, name, reading)
    mark = _MARK_IN_CSV if ".csv" in name.lower() else _MARK
    marks = [mark.findall(line) for line in table.cells[0]]
    several = any(len(found) > 1 for found in marks)
    texts = [mark.sub("", line).strip() for line in table.cells[0]]
    labels = [as_cell(found) if several and found else "".join(found) for found in marks]
    return replace(table, format=Format.FASTTEXT, cells=[texts, labels])


def read_libsvm(text: str, name: str, reading: Reading) -> RawTable | None:
    """Read lines of a label and index:value pairs, as a sparse matrix with columns from 0."""
    sample = [line.partition("#")[0] for line in first_lines(_COMMENTS.sub("", text, count=1))[:20]]
    sample = [line for line in sample if len(line.split()) > 1]
    if 2 * sum(bool(_LIBSVM.fullmatch(line)) for line in sample) <= len(sample):
        return None
    from scipy.sparse import csr_array

    labels, lines = [], []
    values, indices, starts = array("d"), array("i"), array("q", [0])
    for number, line in enumerate(split_lines(text), 1):
        if fields := line.partition("#")[0].split():
            labels.append("" if ":" in fields[0] else fields.pop(0))
            features = _features(fields, f"{name}, line {number}")
            indices.extend(features)
            values.extend(features.values())
            starts.append(len(values))
            lines.append(number)
    if any("," in label for label in labels):
        labels = [as_cell(label.split(",")) for label in labels]
    shape = (len(labels), max(max(indices, default=1), 1) + 1)
    pointers = np.array(starts, dtype=np.int32 if len(values) < 2**31 else np.int64)
    matrix = csr_array((np.array(values), np.array(indices), pointers), shape=shape)
    matrix.sort_indices()
    return replace(matrix_table(name, Format.LIBSVM, matrix, labels), numbers=lines)


def _features(fields: list[str], where: str) -> dict[int, float]:
    features: dict[int, float] = {}
    for field in fields:
        if field.startswith("qid:"):
            continue
        typed, _, number = field.partition(":")
        try:
            index, value = int(typed), float(number)
        except ValueError:
            index, value = -1, math.nan
        if index < 0 or index in features or not math.isfinite(value):
            raise InputError(
                f"{where} has {field[:40]!r}, which is not a LIBSVM feature.",
                fix="Write index:value, with a finite value and each index once.",
            )
        if index > limits.SPARSE_COLUMNS:
            raise InputError(
                f"{where} has an index past the limit of {limits.SPARSE_COLUMNS:,} features.",
                fix="Number the features from 1, without gaps.",
            )
        features[index] = value
    return features
