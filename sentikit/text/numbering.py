"""Give each distinct token a number, by looking it up in a hash table.

A token of up to eight ASCII characters is its own key, at seven bits for each. Any other has a
hash for its key, and its spelling is then compared in full. So the vocabulary is exact.
"""

import numpy as np

from sentikit._support.compiled import compiled, helper
from sentikit._support.types import Ints

_SHORT = 8
PADDING = "\n" * _SHORT  # It ends a run of code points, since the loops read ahead.
_NEWLINE = ord("\n")


def code_points(text: str) -> Ints:
    """Return the characters of `text` as numbers."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class Numbering:
    """Numbers tokens in the order that they first occur. Number 0 is the empty token."""

    def __init__(self) -> None:
        self._table = np.zeros(0, np.uint32)  # A hash table of numbers, under half full.
        self._keys: Ints = np.zeros(1, np.int64)  # Each number's key.
        self._offsets: Ints = np.array([0, 1], np.uint32)  # Where each number's spelling starts.
        self._spellings: Ints = np.array([_NEWLINE], np.uint32)  # Each is followed by a newline.
        self._distinct = 1

    def number(self, codes: Ints, starts: Ints, stops: Ints) -> Ints:
        """Return the number of each token `codes[start:stop]`."""
        self._make_room(len(starts), len(codes))
        keys, ids = np.empty(len(starts), np.int64), np.zeros(len(starts), np.uint32)
        _make_keys(codes, starts, stops, keys)
        known = self._table, self._keys, self._offsets, self._spellings, self._distinct
        self._distinct = _number(codes, starts, stops, keys, *known, ids)
        return ids

    def add(self, other: "Numbering") -> Ints:
        """Return the number here of each of the tokens in `other`."""
        codes = np.append(other._spelt(), code_points(PADDING))
        codes.flags.writeable = False  # Like `code_points`, so one compiled version serves both.
        offsets = other._offsets[: other._distinct + 1]
        return self.number(codes, offsets[:-1], offsets[1:] - 1)

    def words(self) -> list[str]:
        """Return the distinct tokens, in the order of their numbers."""
        return self._spelt().tobytes().decode("utf-32-le", "surrogatepass").split("\n")[:-1]

    def _spelt(self) -> Ints:
        return self._spellings[: self._offsets[self._distinct]]

    def _make_room(self, tokens: int, characters: int) -> None:
        """Grow the arrays, so that they would hold this many new `tokens`."""
        if len(self._spellings) < (needed := len(self._spelt()) + tokens + characters):
            self._spellings = _grown(self._spelt(), 2 * needed)
        if len(self._table) < 2 * (self._distinct + tokens):
            size = 1 << (self._distinct + tokens).bit_length()
            self._keys, self._offsets = _grown(self._keys, size), _grown(self._offsets, size + 1)
            self._table = np.zeros(2 * size, np.uint32)
            _fill(self._keys[: self._distinct], self._table)


def _grown(array: Ints, size: int) -> Ints:
    grown = np.empty(size, array.dtype)
    grown[: len(array)] = array
    return grown


@compiled
def _make_keys(codes: Ints, starts: Ints, stops: Ints, keys: Ints) -> None:
    """A short ASCII token's key is above 0, the empty token's is 0, and a hash is below 0."""
    for token in range(len(starts)):
        start, length = _signed(starts[token]), _signed(stops[token] - starts[token])
        key = all_bits = 0
        for k in range(_SHORT):  # A loop of fixed length has no branch to mispredict.
            code = _signed(codes[start + k]) * (k < length)
            key, all_bits = key | (code & 127) << 7 * k, all_bits | code
        if length <= _SHORT and all_bits < 128:
            keys[token] = key | length << 7 * _SHORT
            continue
        digest = 0
        for k in range(start, start + length):
            digest = ((digest ^ _signed(codes[k])) * 16777619) & 0xFFFFFFFF  # FNV-1a
        keys[token] = -1 - digest


@compiled
def _number(
    codes: Ints, starts: Ints, stops: Ints, keys: Ints,
    table: Ints, known: Ints, offsets: Ints, spellings: Ints, distinct: int, ids: Ints,
) -> int:  # fmt: skip
    """Fill `ids`, adding new tokens to the table. Return how many `distinct` ones there now are."""
    for token in range(len(keys)):
        key, start, length = int(keys[token]), starts[token], _signed(stops[token] - starts[token])
        if key == 0:
            continue
        slot = _slot(key, len(table))
        while table[slot]:
            if known[table[slot]] == key:
                if key > 0:
                    break
                offset, k = offsets[table[slot]], 0
                while k < length and spellings[offset + k] == codes[start + k]:
                    k += 1
                if k == length and spellings[offset + k] == _NEWLINE:
                    break
            slot = (slot + 1) & (len(table) - 1)
        if not table[slot]:
            offset = offsets[distinct]
            for k in range(length):
                spellings[offset + k] = codes[start + k]
            spellings[offset + length] = _NEWLINE
            table[slot], known[distinct], offsets[distinct + 1] = distinct, key, offset + length + 1
            distinct += 1
        ids[token] = table[slot]
    return distinct


@compiled
def _fill(keys: Ints, table: Ints) -> None:
    for number in range(1, len(keys)):
        slot = _slot(int(keys[number]), len(table))
        while table[slot]:
            slot = (slot + 1) & (len(table) - 1)
        table[slot] = number


@helper
def _slot(key: int, slots: int) -> int:
    return ((key ^ key >> 29) * 0x2545F4914F6CDD1D >> 32) & (slots - 1)


@helper
def _signed(value: int) -> int:
    """Return a signed 64-bit integer when compiled, and Python's own when interpreted."""
    return int(np.int64(value))
