"""A Dataset, which is the form that all data takes; its summary; and the tables that make it."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from sentikit._support.types import Column, Samples
from sentikit.data.labels import in_class_order
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some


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


@dataclass(frozen=True)
class DataSummary:
    """The size and shape of some data. It also describes data on a Dask cluster."""

    name: str
    layout: str = ""
    columns: tuple[Column, ...] = (Column("text", "text"),)
    classes: Mapping[str, int] = field(default_factory=dict)  # Sizes, in the training part.
    test_classes: Mapping[str, int] = field(default_factory=dict)
    n_train: int = 0
    n_test: int = 0
    n_dev: int = 0
    n_unlabelled: int = 0
    multilabel: bool = False
    sparse: bool = False
    has_negative_values: bool = False
    image_shape: tuple[int, int] | None = None
    citation: str = ""
    notes: tuple[str, ...] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)  # As in a Dataset.
    fingerprint: Callable[[], str] | None = None  # Computes a SHA-256 of the samples and labels.
    test_fingerprint: Callable[[], str] | None = None  # Of the test part, if any; else of all.
    test_name: str = ""  # The file or folder of the test part.

    @property
    def kind(self) -> str:
        """One of "text", "numeric" and "mixed"."""
        return _kind_of(self.columns)

    @property
    def has_text(self) -> bool:
        """Whether any column is a text."""
        return any(column.kind == "text" for column in self.columns)

    def require_classes(self) -> None:
        """Refuse data from which no classifier can be learned."""
        if not self.classes:
            raise InputError(
                f"{self.name} has no labelled instances.",
                fix="Name the labels with --label-column or --label-file, or try "
                "`sentikit cluster`.",
            )
        if not all(isinstance(label, str) for label in self.classes):
            raise InputError(
                f"A Dataset's labels must be strings, but {self.name} has {some(self.classes)}.",
                fix="Make it with `sentikit.load(samples, labels)`.",
            )
        if len(self.classes) == 1:
            raise InputError(
                f"The only class in {self.name} is {some(self.classes)}.",
                fix="A classifier needs examples of at least two classes.",
            )

    def to_dict(self) -> dict[str, Any]:
        """Describe the data as `sentikit inspect --json` does. Counts include the test part."""
        sizes = Counter(self.classes) + Counter(self.test_classes)
        return {
            "name": self.name,
            "layout": self.layout,
            "kind": self.kind,
            "instances": self.n_train + self.n_test,
            "test_instances": self.n_test,
            "dev_instances": self.n_dev,
            "classes": {label: sizes[label] for label in in_class_order(sizes)},
            "multilabel": self.multilabel,
            "unlabelled": self.n_unlabelled,
            "features": len(self.columns),
            "notes": list(self.notes),
        }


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
        return _kind_of(self.columns)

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


def _kind_of(columns: Sequence[Column]) -> str:
    """Return "text" for one text, "numeric" for only numbers, and otherwise "mixed"."""
    kinds = [column.kind for column in columns]
    if kinds == ["text"]:
        return "text"
    return "numeric" if set(kinds) == {"number"} else "mixed"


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
