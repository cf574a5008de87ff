"""A model's answers as the columns of `sentikit predict`."""

from collections.abc import Sequence
from typing import Any

from sentikit._io.rows import Block
from sentikit.data.dataset import Dataset
from sentikit.model.answers import Answers


def as_rows(inputs: Dataset, answers: Answers, *, keep_input: bool) -> Block:
    """Return id, label, confidence and the rest; with `keep_input`, after the input's own columns.

    A new column whose name the input already has gains the prefix "predicted_".
    """
    block: dict[str, Sequence[Any]] = {}
    table = inputs.table if keep_input else None
    own = [] if table is None else list(zip(table.header, table.cells, strict=True))
    if keep_input and not own and isinstance(inputs.samples, list):
        own = [("text", inputs.samples)]
    if "id" not in (name.lower() for name, _ in own):
        block["id"] = inputs.ids
    for name, cells in own:
        while name in block:
            name += "_"
        block[name] = cells

    new: dict[str, Sequence[Any]] = {"label": answers.labels, "confidence": answers.confidence}
    new["no_known_terms"] = answers.no_known_terms
    if answers.explanations:
        new["explanation"] = answers.explanations
    for name, values in new.items():
        while name in map(str.lower, block):
            name = f"predicted_{name}"
        block[name] = values
    return block
