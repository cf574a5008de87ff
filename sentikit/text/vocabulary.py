"""An exact, alphabetical list of terms, stored as word ids and spelt out on demand."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from sentikit._support.compiled import compiled
from sentikit._support.threads import in_threads
from sentikit._support.types import Bools, Ints

HIDDEN_NAME = "(rare term)"


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Term j is the words `words[grams[j]]`. Word 0 is "", and pads the shorter n-grams.

    Both `words` and the rows of `grams` are sorted, so the terms are in alphabetical order.
    A hidden term keeps its place, but its row is all 0: only its hash is known.
    """

    words: list[str]
    grams: Ints  # (n_terms, longest n-gram), uint32
    hidden: Ints | None = None  # The hidden terms' hashes; None if `hiding` was never called.

    @classmethod
    def of(cls, phrases: Collection[tuple[str, ...]]) -> "Vocabulary":
        """Return the vocabulary whose terms are `sorted(phrases)`, each a tuple of words."""
        words = sorted({""}.union(*phrases))
        numbers = {word: number for number, word in enumerate(words)}
        grams = np.zeros((len(phrases), max(map(len, phrases))), np.uint32)
        for row, phrase in enumerate(sorted(phrases)):
            grams[row, : len(phrase)] = [numbers[word] for word in phrase]
        return cls(words, grams)

    def __len__(self) -> int:
        return len(self.grams)

    def __contains__(self, word: object) -> bool:
        return word in self.numbers

    def names(self, terms: Ints) -> list[str]:
        """Spell out `terms`."""
        by_place = [map(self.words.__getitem__, words) for words in self.grams[terms].T.tolist()]
        return [" ".join(gram).rstrip(" ") or HIDDEN_NAME for gram in zip(*by_place, strict=True)]

    def subset(self, terms: Ints, longest: int | None = None) -> "Vocabulary":
        """Keep `terms`, which must be in rising order, and at most `longest` words long."""
        grams = self.grams.take(terms, axis=0)[:, :longest]
        return Vocabulary(self.words, np.ascontiguousarray(grams))

    def compact(self) -> "Vocabulary":
        """Drop the words that no term uses."""
        used = np.zeros(len(self.words), np.bool_)
        used[0] = used[self.grams] = True
        grams = (np.cumsum(used) - 1).astype(np.uint32)[self.grams]
        words = [self.words[word] for word in np.flatnonzero(used).tolist()]
        return Vocabulary(words, grams, self.hidden)

    def hiding(self, terms: Bools) -> "Vocabulary":
        """Keep only the hashes of `terms`, so that they are still counted but cannot be read."""
        return Vocabulary(self.words, self.grams * ~terms[:, None], self.hashes[terms]).compact()

    def places_of(self, other: "Vocabulary") -> Ints:
        """Return the index in this vocabulary of each term of `other`, or −1 if it is absent."""
        if self.hidden is not None:
            order = np.argsort(self.hashes)
            nearest = order[np.searchsorted(self.hashes[order], other.hashes) % len(order)]
            return np.where(self.hashes[nearest] == other.hashes, nearest, -1).astype(np.int32)
        if other.words is self.words:
            renumbered = np.arange(len(self.words))
        else:
            renumbered = np.fromiter(map(self.numbers.get, other.words, repeat(-1)), np.int64)
        places = np.full(len(other), -1, np.int32)
        wanted = np.zeros(max(self.grams.shape[1], other.grams.shape[1]), np.int64)
        _look_up(self.grams, other.grams, renumbered, wanted, places)
        return places

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The index of each word."""
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def hashes(self) -> Ints:
        """A 64-bit hash of each term: the XOR of its words' hashes, each for its own place."""
        by_place = word_hashes(self.words, self.grams.shape[1])
        by_place[:, 0] = 0  # Padding adds nothing.
        hashes = np.zeros(len(self), np.int64)
        for own, words in zip(by_place, self.grams.T, strict=True):
            hashes ^= own[words]
        if self.hidden is not None:
            hashes[self.grams[:, 0] == 0] = self.hidden
        return hashes


def word_hashes(words: Sequence[str], places: int) -> Ints:
    """Hash each word once for each place in an n-gram. Model files depend on these values."""
    ended = ("\n".join(words) + "\n").encode("utf-32-le", "surrogatepass")
    letters = np.frombuffer(ended, "<u4")
    lengths = np.diff(np.flatnonzero(letters == ord("\n")), prepend=-1)  # No token holds one.
    starts = np.cumsum(lengths) - lengths
    placed = np.arange(len(letters))  # Each letter, below its offset in its word.
    placed -= np.repeat(starts, lengths)
    placed <<= 32
    placed |= letters
    sums = np.add.reduceat(_mixed(placed), starts)
    return _mixed(sums + np.arange(places)[:, None])


def _mixed(numbers: Ints) -> Ints:
    """Scramble 64-bit `numbers` in place, by the last step of SplitMix64 (Steele et al. 2014)."""
    bits = numbers.view(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return numbers


def union(lists: Sequence[Ints], jobs: int | None = None) -> tuple[Ints, list[Ints]]:
    """Merge sorted lists of n-grams over the same words. Also return where each one's rows went."""
    if len(lists) == 1:
        return lists[0], [np.arange(len(lists[0]), dtype=np.uint32)]
    halves = lists[: len(lists) // 2], lists[len(lists) // 2 :]
    (left, left_places), (right, right_places) = in_threads(lambda h: union(h, jobs), halves, jobs)
    merged = np.empty((len(left) + len(right), left.shape[1]), np.uint32)
    from_left, from_right = np.empty(len(left), np.uint32), np.empty(len(right), np.uint32)
    size = _merge(left, right, merged, from_left, from_right)
    merged.resize((size, left.shape[1]), refcheck=False)
    for moved, places in ((from_left, left_places), (from_right, right_places)):
        for own in places:
            renumber(own, moved, own)
    return merged, left_places + right_places


@compiled
def renumber(numbers: Ints, new: Ints, out: Ints) -> None:
    """Set `out` to `new[numbers]`, without the 64-bit copy of `numbers` that NumPy would make."""
    for k in range(len(numbers)):
        out[k] = new[numbers[k]]


@compiled
def _merge(left: Ints, right: Ints, merged: Ints, from_left: Ints, from_right: Ints) -> int:
    """Which list is next is hard for the processor to predict, so arithmetic replaces branches."""
    i = j = size = 0
    while i < len(left) and j < len(right):
        gap = 0
        for d in range(left.shape[1]):
            gap = gap if gap else int(np.int64(left[i, d]) - right[j, d])
        from_left[i] = from_right[j] = size
        i, j, size = i + (gap <= 0), j + (gap >= 0), size + 1
    for rows, places, done in ((left, from_left, i), (right, from_right, j)):
        for k in range(done, len(rows)):  # One of the two has rows to spare.
            places[k], size = size, size + 1
        for d in range(rows.shape[1]):
            for k in range(len(rows)):
                merged[places[k], d] = rows[k, d]
    return size


@compiled
def _look_up(ours: Ints, theirs: Ints, renumbered: Ints, wanted: Ints, places: Ints) -> None:
    """Find each of `theirs` in `ours` by galloping search, so that a short list costs little."""
    low = 0
    for term in range(len(theirs)):
        known = True
        for d in range(theirs.shape[1]):
            wanted[d] = renumbered[theirs[term, d]]
            known = known and wanted[d] >= 0 and (d < ours.shape[1] or wanted[d] == 0)
        stride, growing = 1, True
        while known and stride:
            probe, gap = low + stride - 1, 1
            if probe < len(ours):
                for d in range(ours.shape[1]):
                    gap = np.int64(ours[probe, d]) - wanted[d]
                    if gap:
                        break
            if gap <= 0:
                low = probe + 1
            if gap == 0:
                places[term] = probe
                break
            growing = growing and gap < 0
            stride = stride * 2 if growing else stride // 2
