"""LIBSVM's format: a label, then index:value for each feature that is not 0."""

import math
import re
from array import array

import numpy as np

from sentikit import limits
from sentikit.data.cells import as_cell
from sentikit.data.decoding import split_lines
from sentikit.data.formats.delimited import first_lines
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable, matrix_table
from sentikit.errors import InputError

_COMMENTS = re.compile(r"(?:\s*+#[^\n]*+)*+")
_LINE = re.compile(r"\s*([-+\d.,]+\s+)?(qid:\d+\s+)?\d+:[-+\d.eE]+(\s+\d+:\S*)*\s*")


def is_libsvm(text: str, name: str, reading: Reading) -> bool:
    """Whether most of the first lines, after any comments, are in this format."""
    start = found.end() if (found := _COMMENTS.match(text)) else 0
    lines = [line.partition("#")[0] for line in first_lines(text[start:])[:20]]
    with_features = [line for line in lines if len(line.split()) > 1]
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in with_features) > len(with_features)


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
    table = matrix_table(name, Format.LIBSVM, matrix, labels)
    table.numbers = lines
    return table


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
