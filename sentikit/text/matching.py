"""Count the terms of a known vocabulary, by looking up each n-gram in a hash table.

Prediction needs no other terms, so this is quicker than counting all of them by sorting.
"""

from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np

from sentikit import _sparse
from sentikit._compiled import compiled, helper, interpreting
from sentikit._threads import in_threads
from sentikit._types import Floats, Ints, Matrix
from sentikit.text.tokeniser import Tokens
from sentikit.text.vocabulary import Vocabulary, renumber

_tables: WeakKeyDictionary[Vocabulary, Ints] = WeakKeyDictionary()


def count_known(tokens: Tokens, vocabulary: Vocabulary, jobs: int | None = None) -> Matrix:
    """Return a row for each text. A row's columns are in the order that its terms first occur."""
    grams, unknown = vocabulary.grams, len(vocabulary.words)
    numbers = np.fromiter(map(vocabulary.numbers.get, tokens.words, repeat(unknown)), np.uint32)
    if interpreting():  # Filling the whole table would be slow, and few of the terms can occur.
        occurs = np.isin(np.arange(unknown), numbers)
        table = _table(grams, np.flatnonzero(occurs[grams[:, 0]] & occurs[grams[:, -1]]))
    elif (table := _tables.get(vocabulary, np.empty(0, np.uint32))).size == 0:
        table = _tables[vocabulary] = _table(grams, np.arange(len(grams)))

    def one_chunk(chunk: Ints) -> tuple[Ints, Ints, Floats]:
        ids = np.zeros(len(chunk) + grams.shape[1], np.uint32)
        renumber(chunk, numbers, ids)
        found = np.empty((len(chunk), grams.shape[1]), np.uint32)
        _find(ids, grams, table, unknown, found)
        ends = np.flatnonzero(chunk == 0) * grams.shape[1]
        counts, slots = np.empty(found.size + 1, np.float32), np.zeros(len(grams) + 1, np.uint32)
        columns = np.empty(found.size + 1, np.uint32)
        used = _count(found.ravel(), ends, slots, columns, counts)
        return np.diff(ends, prepend=1), columns[1:used].copy(), counts[1:used].copy()

    parts = zip(*in_threads(one_chunk, tokens.chunks, jobs), strict=True)
    sizes, columns, counts = map(np.concatenate, parts)
    return _sparse.build(counts, columns.view(np.int32), np.append(0, sizes.cumsum()), len(grams))


def _table(grams: Ints, terms: Ints) -> Ints:
    """Return a hash table of `terms`. It holds a term's index + 1, or 0 in a free slot."""
    table = np.zeros(4 << len(terms).bit_length() >> 1, np.uint32)
    _fill(grams, terms, table)
    return table


@helper
def _hashed(digest: int, word: int) -> int:
    """Add a word to a 32-bit hash, whose high bits are well mixed (Fibonacci hashing)."""
    return ((digest ^ (digest >> 15) ^ int(word)) * 0x61C88647) & 0xFFFFFFFF


@compiled
def _fill(grams: Ints, terms: Ints, table: Ints) -> None:
    for term in terms:
        digest = 0
        for d in range(grams.shape[1]):
            if grams[term, d]:
                digest = _hashed(digest, grams[term, d])
        slot = (digest * len(table)) >> 32
        while table[slot]:
            slot = (slot + 1) & (len(table) - 1)
        table[slot] = term + 1


@compiled
def _find(ids: Ints, grams: Ints, table: Ints, unknown: int, found: Ints) -> None:
    """Set `found[i, n]` to the index + 1 of the term of n + 1 words at position i, or to 0."""
    longest = grams.shape[1]
    for i in range(len(found)):
        digest, possible = 0, True
        for n in range(longest):
            possible = possible and 0 < ids[i + n] < unknown
            digest = _hashed(digest, ids[i + n])
            slot = (digest * len(table)) >> 32
            found[i, n] = 0
            while possible and table[slot]:
                differs, term = False, table[slot] - 1
                for d in range(longest):
                    differs |= grams[term, d] != ids[i + d] * (d <= n)
                if not differs:
                    found[i, n] = table[slot]
                    break
                slot = (slot + 1) & (len(table) - 1)


@compiled
def _count(found: Ints, ends: Ints, slots: Ints, columns: Ints, counts: Floats) -> int:
    """Fill `columns` and `counts` from slot 1, and move `ends` to where each row ends there."""
    start, used = 0, 1
    for text in range(len(ends)):
        first = used
        for k in range(start, ends[text]):
            term = found[k]
            if slots[term] >= first:  # This text has had it already.
                counts[slots[term]] += 1
            elif term:
                slots[term], columns[used], counts[used] = used, term - 1, 1
                used += 1
        start, ends[text] = ends[text], used
    return used
