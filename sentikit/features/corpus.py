"""Tokenise once: rows of a corpus of samples, which remember the work done on them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import RLock
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import issparse

from sentikit._types import Ints, Samples
from sentikit.text.counting import Counts, count_ngrams
from sentikit.text.tokeniser import Tokeniser

T = TypeVar("T")

# A large grid would otherwise hold the matrices of all its cells at once.
_MOST_BYTES, _ALWAYS_KEPT = 1_000_000_000, 8


class Corpus:
    """All the samples of an experiment. Tokens depend on one text alone, so folds share them."""

    def __init__(self, samples: Samples, jobs: int | None = None) -> None:
        self.samples, self.jobs = samples, jobs
        self._counts: dict[tuple[Tokeniser, int | None, int, int], Counts] = {}
        self._lock = RLock()

    def everything(self) -> "Rows":
        """Return all the rows."""
        size = self.samples.shape[0] if hasattr(self.samples, "shape") else len(self.samples)
        return Rows(self, np.arange(size))

    def counts(self, tokeniser: Tokeniser, ngrams: tuple[int, int], column: int | None) -> Counts:
        """Count at least `ngrams` in every text, or in one `column` of mixed samples."""
        with self._lock:
            for (used, place, shortest, longest), counts in self._counts.items():
                covers = shortest <= ngrams[0] and ngrams[1] <= longest
                if covers and (used, place) == (tokeniser, column):
                    return counts
            texts = self.samples if column is None else self.samples[:, column].tolist()
            counts = count_ngrams(tokeniser.tokenise(texts, self.jobs), ngrams, self.jobs)
            self._counts[tokeniser, column, *ngrams] = counts
            return counts


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a corpus, such as one fold's training part. It belongs to one thread."""

    corpus: Corpus
    rows: Ints
    _done: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _bytes: dict[Hashable, int] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Any) -> "Rows":
        """Return the rows at `places`, with nothing remembered."""
        return Rows(self.corpus, self.rows[places])

    def samples(self) -> Samples:
        """Return the samples themselves."""
        if isinstance(self.corpus.samples, list):
            return [self.corpus.samples[row] for row in self.rows.tolist()]
        return self.corpus.samples[self.rows]

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Return `work()`, which is done only once for a `key`, unless memory runs short."""
        if key not in self._done:
            self._done[key] = work()
            self._bytes[key] = _size(self._done[key])
            while len(self._done) > _ALWAYS_KEPT and sum(self._bytes.values()) > _MOST_BYTES:
                oldest = next(iter(self._done))
                del self._done[oldest], self._bytes[oldest]
        result: T = self._done[key]
        return result


def _size(result: Any) -> int:
    arrays = (result.data, result.indices) if issparse(result) else (result,)
    return sum(getattr(array, "nbytes", 0) for array in arrays)
