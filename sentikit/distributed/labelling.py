"""Which class each row has, and whether it is held out, decided alike on every worker."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Bools, Ints
from sentikit.data.labels import in_class_order, label_key
from sentikit.data.schema.classes import find_classes
from sentikit.distributed.counted import Counted
from sentikit.distributed.source import PartitionReader, Survey, survey_notes
from sentikit.errors import InputError


@dataclass(frozen=True)
class Census:
    """What the label cells of a whole source mean."""

    classes: dict[str, int]  # The size of each, in class order.
    labels: dict[str, str]  # The class of each cell that has one.
    unlabelled: int
    notes: list[str]

    def codes(self, places: Mapping[str, int]) -> dict[str, int]:
        """Map raw label cells to class indices, given the index of each label."""
        return {cell: places[label] for cell, label in self.labels.items()}


def take_census(reader: PartitionReader, surveys: Sequence[Survey]) -> Census:
    """Merge, rename and drop labels as `load` does."""
    cells: Counter[str] = Counter()
    for survey in surveys:
        cells.update(survey.labels)
    found = find_classes(
        cells, reader.reading, f"The column {reader.label_column!r} of {reader.name}"
    )
    labels = {cell: label for cell, label in found.labels.items() if isinstance(label, str)}
    if len(labels) < len(found.labels):
        raise InputError(
            f"{reader.name} has several labels in a row, which does not work with --scheduler.",
            fix="Give each row one label, or leave out --scheduler.",
        )
    classes = dict.fromkeys(in_class_order(labels.values()), 0)
    for cell, label in labels.items():
        classes[label] += cells[cell]
    notes = survey_notes(reader, surveys) + found.notes
    blank = sum(rows for cell, rows in cells.items() if not label_key(cell))
    if blank and classes:
        notes.append(f"Left out {blank:,} rows of {reader.name} that have no label.")
    return Census(classes, labels, blank, notes)


@dataclass(frozen=True)
class Labelling:
    """The classes of a task, and a random `share` of its rows that can be held out."""

    classes: tuple[str, ...]
    codes: dict[str, int]  # For each label cell, its place in `classes`.
    share: float = 0.0
    seed: int = 0

    def of(self, counted: Counted) -> tuple[Ints, Bools]:
        """Return each row's class, or −1 if it has none; and whether it is in the sample."""
        codes = np.array([self.codes.get(cell, -1) for cell in counted.survey.labels], np.int64)
        y = codes[counted.labels]
        draws = np.random.default_rng([self.seed, counted.number]).random(len(y))
        return y, (draws < self.share) & (y >= 0)

    def groups(self, counted: Counted) -> Ints:
        """Number each row by its class, giving the sample's classes numbers after the others."""
        y, held = self.of(counted)
        return np.asarray(y + len(self.classes) * held)
