"""A Dataset, which is the form that all data takes, and the tables that it is made from."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from sentikit._support.types import Column, Samples
from sentikit.data.labels import in_class_order
from sentikit.data.summary import DataSummary, kind_of
from sentikit.data.table import RawTable


@dataclass(frozen=True)
class Unlabelled:
    """Instances without a label. They are counted at once, but read only when they are used."""

    count: int = 0
    read: Callable[[], tuple[Samples, list[str]]] = field(default=lambda: ([], []))
    index: Any = None  # As in a Dataset.

    @staticmethod
    def of(samples: Samples, ids: list[str]) -> "Unlabelled":
        """Hold samples that are already read, and their ids."""
        return Unlabelled(len(ids), lambda: (samples, ids))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the instances themselves: `read` may hold an open archive."""
        return Unlabelled.of, self.read()


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled instances, as `sentikit.load` returns them.

    Attributes
    ----------
    samples
        For text, a list of strings. For numbers, a float matrix with NaN where a value is
        missing; it is sparse if the file was. For mixed columns, a 2-D object array of floats
        and strings, with NaN or "" where a value is missing.
    labels
        A string for each sample; or a tuple of strings, where an instance may carry several.
    ids
        A unique name for each sample.
    test
        The data's own test part, if it has one. `samples` is then the training part.
    dev
        The data's own validation part, if it has one.
    notes
        Everything that was assumed, merged or skipped in reading.
    groups
        Each sample's group, if `group_column` was given.
    reading
        The columns and relabelling that were used, as JSON values that `load` accepts.
    index
        The samples' entries in the index of the pandas object that they came from, if any.
    table
        The cells that the samples came from, row for row. Kept only when reading to predict.
    """

    samples: Samples = field(repr=False)
    labels: list[Any] = field(repr=False)
    ids: list[str] = field(repr=False)
    columns: tuple[Column, ...] = field(default=(Column("text", "text"),), repr=False)
    _: KW_ONLY
    test: "Dataset | None" = field(default=None, repr=False)
    dev: "Dataset | None" = field(default=None, repr=False)
    unlabelled: Unlabelled = field(default=Unlabelled(), repr=False)
    name: str = "data"
    layout: str = "Python objects"
    citation: str = field(default="", repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    groups: list[str] | None = field(default=None, repr=False)
    reading: dict[str, Any] = field(default_factory=dict, repr=False)
    index: Any = field(default=None, repr=False)
    table: RawTable | None = field(default=None, repr=False)
    # The labels that were given as numbers or Booleans, by their `label_key`.
    _typed_labels: dict[str, bool | int | float] = field(default_factory=dict, repr=False)
    _published_folds: list[int] | None = field(default=None, repr=False)
    _image_shape: tuple[int, int] | None = field(default=None, repr=False)  # If rows are pixels.

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def kind(self) -> str:
        """One of "text", "numeric" and "mixed"."""
        return kind_of(self.columns)

    @property
    def multilabel(self) -> bool:
        """Whether an instance may carry several labels."""
        return bool(self.labels) and isinstance(self.labels[0], tuple)

    @property
    def classes(self) -> dict[str, int]:
        """The number of samples in each class, in class order."""
        counts = Counter(chain.from_iterable(self.labels) if self.multilabel else self.labels)
        return {label: counts[label] for label in in_class_order(counts)}

    def summary(self) -> dict[str, Any]:
        """Describe the data as `sentikit inspect --json` does. Counts include the test part."""
        return self._describe().to_dict()

    def _describe(self) -> DataSummary:
        """Return what learners and reports need to know of the data, without its samples."""
        test = self.test
        return DataSummary(
            self.name,
            self.layout,
            self.columns,
            self.classes,
            test_classes={} if test is None else test.classes,
            n_train=len(self),
            n_test=len(test or ()),
            n_dev=len(self.dev or ()),
            n_unlabelled=self.unlabelled.count,
            multilabel=self.multilabel,
            sparse=hasattr(self.samples, "indptr"),
            has_negative_values=self._has_negative_values(),
            image_shape=self._image_shape,
            citation=self.citation,
            notes=self.notes,
            reading=self.reading,
            fingerprint=self._fingerprint,
            test_fingerprint=(self if test is None else test)._fingerprint,
            test_name="" if test is None else test.name,
        )

    def _has_negative_values(self) -> bool:
        numeric = [place for place, column in enumerate(self.columns) if column.kind == "number"]
        if not (numeric and len(self)):
            return False
        values = self.samples.data if hasattr(self.samples, "indptr") else self.samples[:, numeric]
        return bool((values.astype(np.float64, copy=False) < 0).any())

    def _fingerprint(self) -> str:
        """Return a SHA-256 of the samples and labels, the same on every machine."""
        digest = hashlib.sha256(json.dumps(self.labels).encode())
        if self.kind == "text":
            for text in self.samples:
                digest.update(text.encode("utf-8", "replace") + b"\0")
        elif not isinstance(self.samples, np.ndarray):
            for part in (self.samples.indptr, self.samples.indices, self.samples.data):
                digest.update(part.astype("<f8").tobytes())
        elif self.kind == "numeric":
            digest.update(self.samples.astype("<f8").tobytes())
        else:
            digest.update(json.dumps(self.samples.tolist()).encode())
        for part in (self.test, self.dev):
            if part is not None:
                digest.update(part._fingerprint().encode())
        return digest.hexdigest()


def take(samples: Samples, rows: Sequence[int]) -> Samples:
    """Return some rows of `samples`, or some items of any list."""
    if isinstance(samples, list):
        return [samples[row] for row in rows]
    return samples[np.array(rows, dtype=np.intp)]


def stack_samples(parts: Sequence[Samples]) -> Samples:
    """Put the rows of `parts` one after another."""
    if not hasattr(parts[0], "shape"):
        return list(chain.from_iterable(parts))
    if len(parts) == 1:
        return parts[0]
    if isinstance(parts[0], np.ndarray):
        return np.vstack(parts)
    from scipy.sparse import vstack

    return vstack(parts, format="csr")


@dataclass
class Parts:
    """The tables of a source's parts. Notes about the whole source are kept in `train`."""

    train: RawTable
    test: RawTable | None = None
    dev: RawTable | None = None
    unlabelled: list[RawTable | Unlabelled] = field(default_factory=list)
    layout: str = ""  # In words, for users. By default, the format of `train`.
    citation: str = ""
    corpus: str = ""  # Its name in the catalogue, if it is recognised.

    def __post_init__(self) -> None:
        self.layout = self.layout or self.train.description
