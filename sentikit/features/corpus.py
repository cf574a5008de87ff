"""Tokenise once: a corpus of samples, and the selections of its rows that folds work on."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np

from sentikit._support.types import Array, Column, Ints, Matrix, Samples
from sentikit.features.settings import FeatureSettings
from sentikit.text.counting import Counts, count_ngrams
from sentikit.text.matching import count_known
from sentikit.text.tokeniser import Tokeniser
from sentikit.text.tokens import Tokens
from sentikit.text.vocabulary import Vocabulary

T = TypeVar("T")

# Without a limit, a large grid would hold the matrices of all its cells at once.
_MOST_BYTES, _ALWAYS_KEPT = 1_000_000_000, 8


class Cache:
    """Results by key. When they grow too large, the oldest are dropped."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, Lock] = {}  # So that two threads never do the same work.

    def __len__(self) -> int:
        return len(self._results)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Cache, ()  # A lock cannot be pickled, and the results can be made again.

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        """Return the result for `key`, calling `work` if there is none."""
        with self._locks.setdefault(key, Lock()):
            with suppress(KeyError):
                return cast(T, self._results[key])
            self._results[key] = result = work()
        for oldest in list(self._results)[:-_ALWAYS_KEPT]:
            if self._bytes() <= _MOST_BYTES:
                break
            self._results.pop(oldest, None)
            self._locks.pop(oldest, None)
        return result

    def _bytes(self) -> int:
        return sum(
            each.data.nbytes + each.indices.nbytes
            if hasattr(each, "indptr")
            else getattr(each, "nbytes", 0)
            for each in list(self._results.values())
        )


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A dataset's samples. Work that depends on one sample alone is done here, for all folds.

    The rows are the training part, then the test part, then any unlabelled samples.
    """

    samples: Samples
    jobs: int | None = None
    columns: tuple[Column, ...] = ()
    classes: tuple[str, ...] = ()
    y: Array = field(default_factory=lambda: np.empty(0, np.int64))  # Of the first two parts.
    ids: Sequence[str] = ()
    n_train: int = 0
    groups: Sequence[str] | None = None  # Of the training part.
    weights: Array | None = None  # Of the training part.
    seen: Array | None = None  # Which of the training part a starting model was trained on.
    dev: "Corpus | None" = None  # Labelled rows to tune on.
    predicting: bool = False  # If so, nothing learns from it, and only known terms are counted.
    counted: dict[tuple[Tokeniser, int | None, int, int], Counts] = field(default_factory=dict)
    cache: Cache = field(default_factory=Cache)

    def __len__(self) -> int:
        return self.samples.shape[0] if hasattr(self.samples, "shape") else len(self.samples)

    @property
    def n_counted(self) -> int:
        """How many rows, from the first, have all their terms counted for a learner's sake.

        In a test part it is enough to look up the terms that a model knows, as in prediction.
        """
        if self.predicting:
            return 0
        return self.n_train if len(self.y) == len(self) else max(len(self), len(self.y))

    def everything(self) -> "Rows":
        """Return all the rows."""
        return Rows(self, np.arange(len(self)))

    def training(self, rows: Ints | None = None) -> "TrainingSet":
        """Return `rows`, by default the whole training part, with the unlabelled samples."""
        rows = np.arange(self.n_train) if rows is None else rows
        labelled, unlabelled = Rows(self, rows), np.arange(len(self.y), len(self))
        everything = Rows(self, np.append(rows, unlabelled)) if len(unlabelled) else labelled
        return TrainingSet(self.columns, self.classes, labelled, self.y[rows], everything)

    def in_parts(
        self, rows: "Rows", work: Callable[["Rows"], T],
        counts: Sequence[FeatureSettings] | None = None,
    ) -> list[T]:  # fmt: skip
        """Call `work` on each part of `rows`, where that part is held. In memory there is one.

        If `work` reads no samples, but only the terms that they have, `counts` says which terms.
        """
        return [work(rows)]

    def tokens(self, tokeniser: Tokeniser, column: int | None) -> Tokens:
        """Tokenise every text, or one `column` of mixed samples."""

        def tokenise() -> Tokens:
            texts = self.samples if column is None else self.samples[:, column].tolist()
            return tokeniser.tokenise(texts, self.jobs, sort=not self.predicting, line_breaks=True)

        return self.cache.get((tokeniser, column), tokenise)

    def counts(self, tokeniser: Tokeniser, ngrams: tuple[int, int], column: int | None) -> Counts:
        """Count at least `ngrams` in the first `n_counted` texts, or in one `column` of them."""
        for (used, place, shortest, longest), counts in list(self.counted.items()):
            covers = shortest <= ngrams[0] and ngrams[1] <= longest
            if covers and (used, place) == (tokeniser, column):
                return counts

        def count() -> Counts:
            tokens = self.tokens(tokeniser, column).take(np.arange(self.n_counted))
            return count_ngrams(tokens, ngrams, self.jobs)

        key = (tokeniser, column, *ngrams)
        return self.counted.setdefault(key, self.cache.get(key, count))


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a corpus, such as one fold's test part. They cache the work done on them."""

    corpus: Corpus
    rows: Ints
    cache: Cache = field(default_factory=Cache, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def are_new(self) -> bool:
        """Whether these rows are only answered, never learned from."""
        return bool(self.rows.max(initial=0) >= self.corpus.n_counted)

    def look_up(self, tokeniser: Tokeniser, column: int | None, vocabulary: Vocabulary) -> Matrix:
        """Count the terms of `vocabulary`, reusing the counts of a wider one if there are any."""
        done: dict[Vocabulary, Matrix] = self.cache.get((tokeniser, column), dict)

        def count() -> Matrix:
            tokens = self.corpus.tokens(tokeniser, column).take(self.rows)
            return count_known(tokens, vocabulary, dict(done), self.corpus.jobs)

        return done.setdefault(vocabulary, self.cache.get((tokeniser, column, vocabulary), count))

    def take(self, places: Array | Sequence[int]) -> "Rows":
        """Return the rows at `places`, with an empty cache."""
        return Rows(self.corpus, self.rows[places])

    def samples(self) -> Samples:
        """Return the samples themselves."""
        if isinstance(self.corpus.samples, list):
            return [self.corpus.samples[row] for row in self.rows.tolist()]
        return self.corpus.samples[self.rows]


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """All that a learner may learn from."""

    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    labelled: Rows
    y: Array  # Each row's index in `classes`; or, with several labels, (rows, classes) of bool.
    everything: Rows  # The labelled rows, then the unlabelled ones.

    @property
    def is_text(self) -> bool:
        """Whether each sample is one text."""
        return [column.kind for column in self.columns] == ["text"]

    @property
    def jobs(self) -> int | None:
        """How many threads may be used."""
        return self.labelled.corpus.jobs

    def sizes(self) -> Ints:
        """Count the labelled rows of each class."""
        return class_sizes(self.y, len(self.classes))

    def part(self, places: Ints) -> "TrainingSet":
        """Keep the labelled rows at `places`, and all the unlabelled ones."""
        unlabelled = np.arange(len(self.labelled), len(self.everything))
        everything = self.everything.take(np.append(places, unlabelled))
        labelled = self.labelled.take(places) if len(unlabelled) else everything
        return replace(self, labelled=labelled, y=self.y[places], everything=everything)


def class_sizes(y: Array, n_classes: int) -> Ints:
    """Count the rows of each class, given class indices or a table of labels."""
    return np.asarray(y.sum(axis=0) if y.ndim == 2 else np.bincount(y, minlength=n_classes))
