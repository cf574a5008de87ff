"""LIBSVM's format: a label, then index:value for each feature that is not 0."""

import math
import re
from array import array

import numpy as np

from sentikit import limits
from sentikit._columns import Column
from sentikit._types import Matrix
from sentikit.data.cells import as_cell
from sentikit.data.decoding import split_lines
from sentikit.data.formats.separators import first_lines
from sentikit.data.options import Reading
from sentikit.data.table import RawTable, by_line, matrix_table
from sentikit.errors import InputError

LAYOUT = "LIBSVM lines"
_LINE = re.compile(r"\s*([-+\d.,]+\s+)?(qid:\d+\s+)?\d+:[-+\d.eE]+(\s+\d+:\S*)*\s*")


def is_libsvm(text: str, name: str, reading: Reading) -> bool:
    """Whether most of the first lines that have a colon are in this format."""
    lines = [line.partition("#")[0] for line in first_lines(text)[:20]]
    telling = [line for line in lines if len(line.split()) > 1]
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in telling) > len(telling)


def read_libsvm(text: str, name: str, reading: Reading) -> RawTable:
    """Read a sparse matrix with a column for each index, from 0."""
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
    table = matrix_table(name, LAYOUT, matrix, labels)
    table.place = by_line(lines)
    return table


def fit_columns(
    table: RawTable, like: tuple[Column, ...] | None
) -> tuple[Matrix, tuple[Column, ...]]:
    """Settle what the format leaves unsaid: whether indices start at 0 or 1, and where they end."""
    matrix, has_zero = table.matrix, bool((table.matrix.indices == 0).any())
    first = 0 if (like[0].name == "column 0" if like else has_zero) else 1
    if has_zero and first:
        raise InputError(
            f"{table.name} numbers its features from 0, but the training data did so from 1.",
            fix="Write both with indices from 1.",
        )
    indices = range(first, first + len(like) if like else matrix.shape[1])
    if matrix.shape[1] > indices.stop:
        table.notes.append(f"Left out features of {table.name} past {indices[-1]}, as unknown.")
    matrix.resize(len(table), indices.stop)
    return matrix[:, first:], like or tuple(Column(f"column {i}", "number") for i in indices)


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
