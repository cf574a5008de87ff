"""A partition, tokenised once and packed small, as it waits on a worker or on its disk."""

import pickle
from dataclasses import dataclass
from functools import cache

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Array, Floats, Ints, Matrix
from sentikit.distributed.partitions import Partition
from sentikit.distributed.shard_table import ShardTable, Survey
from sentikit.features.corpus import Corpus, Rows
from sentikit.features.settings import FeatureSettings
from sentikit.text.copies import distinctive, text_hashes
from sentikit.text.counting import Counts
from sentikit.text.masking import redact
from sentikit.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Packed:
    """A sparse matrix in the narrowest types that hold it exactly."""

    starts: Ints
    columns: Ints
    values: Array | None  # None where all are 1.
    width: int

    @classmethod
    def of(cls, X: Matrix) -> "Packed":
        top = X.data.max(initial=0)
        whole = X.data.astype(np.min_scalar_type(int(top)))
        values = X.data if (whole != X.data).any() else None if top == 1 and whole.all() else whole
        return cls(X.indptr, X.indices.astype(np.min_scalar_type(X.shape[1])), values, X.shape[1])

    def matrix(self, kind: type) -> Matrix:
        """Unpack it, with values of the type `kind` that must not be changed."""
        size = len(self.columns)
        ones = self.values is None
        values = _ones(size.bit_length(), kind)[:size] if ones else np.asarray(self.values, kind)
        return csr.build(values, self.columns, self.starts, self.width)

    def __sizeof__(self) -> int:  # Dask spills by this.
        arrays = self.starts, self.columns, self.values
        return sum(array.nbytes for array in arrays if array is not None)


@dataclass(frozen=True, eq=False)
class Selection:
    """Some of a partition's labelled rows: those at `places`, or else a random `share` of them.

    Each row draws a number from 0 to 1, which its copies share. `share` is a range of those.
    """

    codes: dict[str, int]  # The class of each label cell that has one.
    places: Ints | None = None
    share: tuple[float, float] = (0, 1)
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Counted:
    """The counts of a partition's own terms in each of its rows."""

    partition: Partition
    table: ShardTable
    settings: FeatureSettings  # That it was counted with.
    survey: Survey
    words: bytes  # A list takes six times the room.
    grams: Ints
    counts: Packed
    labels: Ints  # Places in `survey.labels`.
    hashes: Ints  # Of the texts.
    keys: Ints  # Equal for the copies of a text of five words or more, and otherwise different.

    def select(self, selection: Selection) -> tuple[Ints, Ints]:
        """Return the selected rows; and the class of every row, or −1 if it has none."""
        codes = [selection.codes.get(cell, -1) for cell in self.survey.labels]
        y = np.array(codes, np.int64)[self.labels]
        rows, (low, high) = np.flatnonzero(y >= 0), selection.share
        if selection.places is not None:
            return rows[selection.places], y
        odd = np.random.default_rng(selection.seed).integers(2**64, dtype=np.uint64) | 1
        draws = (self.keys[rows] * odd >> 11) / 2**53  # Multiply-shift hashing.
        return rows[(low <= draws) & (draws < high)], y

    def rows(self, selection: Selection, *, with_texts: bool = False) -> Rows:
        """Return the selected rows, in a corpus that has their classes, and counts or texts."""
        rows, y = self.select(selection)
        if with_texts:
            return Rows(Corpus(self.table.read(self.partition).texts, jobs=1, y=y), rows)
        vocabulary = Vocabulary(pickle.loads(self.words), self.grams)
        counts = Counts(vocabulary, self.counts.matrix(np.float32))
        key = self.settings.tokeniser, None, *self.settings.ngrams
        return Rows(Corpus([], jobs=1, y=y, counted={key: counts}), rows)

    def __sizeof__(self) -> int:
        arrays = self.grams, self.labels, self.hashes, self.keys
        return len(self.words) + self.counts.__sizeof__() + sum(array.nbytes for array in arrays)


def count(
    number: int, table: ShardTable, partition: Partition, settings: FeatureSettings, redacted: bool
) -> Counted:
    """Read and tokenise partition `number`. If `redacted`, leave out contact details."""
    rows = table.read(partition)
    texts = list(map(redact, rows.texts)) if redacted else rows.texts
    counts = Corpus(texts, jobs=1).counts(settings.tokeniser, settings.ngrams, None)
    words, grams = pickle.dumps(counts.vocabulary.words), counts.vocabulary.grams
    places = {cell: place for place, cell in enumerate(rows.survey.labels)}
    labels = np.array([places[cell] for cell in rows.labels], np.int32)
    unique = np.random.default_rng(number).integers(2**64, size=len(texts), dtype=np.uint64)
    keys = np.where(distinctive(rows.texts), hashes := text_hashes(rows.texts), unique)
    return Counted(
        partition, table, settings, rows.survey, words, grams, Packed.of(counts.matrix), labels,
        hashes, keys,
    )  # fmt: skip


@cache
def _ones(bits: int, kind: type) -> Floats:
    return np.ones(1 << bits, kind)
