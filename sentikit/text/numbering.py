"""Give each distinct token a number, by looking it up in a hash table.

A token of up to eight ASCII characters is its own key, at seven bits for each. Any other has a
hash for its key, and its spelling is then compared in full. So the vocabulary is exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._support.compiled import compiled, helper
from sentikit._support.types import Ints

_SHORT = 8
PADDING = "\n" * _SHORT  # It ends a run of code points, since the loops read ahead.
_NEWLINE = ord("\n")
_FIRST_SLOTS = 2**16  # A table of this size fits the processor's cache, and suits most chunks.


@dataclass(frozen=True)
class Numbered:
    """Texts as numbered tokens. Number 0 is the empty token, which ends each text."""

    ids: Ints
    spellings: Ints  # The code points of token 0, 1, 2 ..., each followed by a newline.


def code_points(text: str) -> Ints:
    """Return the characters of `text` as numbers."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def number(codes: Ints, starts: Ints, stops: Ints) -> Numbered:
    """Number the tokens `codes[start:stop]` in the order that they first occur."""
    ids, spellings = np.zeros(len(starts), np.uint32), np.empty(2 * len(codes), np.uint32)
    _make_keys(codes, starts, stops, keys := np.empty(len(starts), np.int64))
    slots, used = _FIRST_SLOTS, 0
    while not used:
        table, known, offsets = np.zeros(slots, np.uint32), *np.empty((2, slots // 2), np.int64)
        used = _number(codes, starts, stops, keys, table, known, offsets, ids, spellings)
        slots *= 8
    return Numbered(ids, spellings[:used].copy())


def join(parts: Sequence[Numbered]) -> tuple[list[str], list[Ints]]:
    """Return the distinct tokens of all `parts`, and a map from each part's ids to theirs."""
    codes = np.concatenate([*(part.spellings for part in parts), code_points(PADDING)])
    codes.flags.writeable = False  # Like `code_points`, so that one compiled version serves both.
    stops = np.flatnonzero(codes[:-_SHORT] == _NEWLINE).astype(np.uint32)
    merged = number(codes, np.append(np.uint32(0), stops[:-1] + 1), stops)
    words = merged.spellings.tobytes().decode("utf-32-le", "surrogatepass").split("\n")[:-1]
    sizes = [np.count_nonzero(part.spellings == _NEWLINE) for part in parts]
    return words, np.split(merged.ids, np.cumsum(sizes)[:-1])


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
    codes: Ints, starts: Ints, stops: Ints, keys: Ints, table: Ints, known: Ints, offsets: Ints,
    ids: Ints, spellings: Ints,
) -> int:  # fmt: skip
    """Fill `ids` and `spellings`, and return the length of `spellings`; or 0 if `table` fills up.

    `table` holds numbers. For each, `known` has its key, and `offsets` the start of its spelling.
    """
    spellings[0] = _NEWLINE
    distinct = used = 1
    for token in range(len(keys)):
        key, start, length = int(keys[token]), starts[token], _signed(stops[token] - starts[token])
        if key == 0:
            continue
        slot = ((key ^ key >> 29) * 0x2545F4914F6CDD1D >> 32) & (len(table) - 1)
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
            if distinct == len(known):
                return 0
            for k in range(length):
                spellings[used + k] = codes[start + k]
            spellings[used + length] = _NEWLINE
            table[slot], known[distinct], offsets[distinct] = distinct, key, used
            distinct, used = distinct + 1, used + length + 1
        ids[token] = table[slot]
    return used


@helper
def _signed(value: int) -> int:
    """Return a signed 64-bit integer when compiled, and Python's own when interpreted."""
    return int(np.int64(value))
