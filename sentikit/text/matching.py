"""Count the terms of a known vocabulary, by looking up each n-gram in a hash table.

Prediction needs no other terms, so this is quicker than counting all of them by sorting.
"""

from dataclasses import dataclass
from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np

from sentikit._support import csr
from sentikit._support.compiled import compiled, helper, interpreting
from sentikit._support.threads import in_threads
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.text.tokeniser import Tokens
from sentikit.text.vocabulary import Vocabulary, renumber


@dataclass(frozen=True, eq=False)
class _Index:
    """Where the terms of a vocabulary are. Both arrays hold a term's index + 1, or 0 for none."""

    by_word: Ints  # The terms of one word. Its last entry is for unknown words.
    table: Ints  # A hash table of the longer terms, under half full.

    @classmethod
    def of(cls, vocabulary: Vocabulary, terms: Ints) -> "_Index":
        grams = vocabulary.grams
        longer = grams[terms, 1] > 0 if grams.shape[1] > 1 else np.zeros(len(terms), np.bool_)
        by_word = np.zeros(len(vocabulary.words) + 1, np.uint32)
        by_word[grams[terms[~longer], 0]] = terms[~longer] + 1
        table = np.zeros(2 << int(longer.sum()).bit_length(), np.uint32)
        _fill(grams, terms[longer], table)
        return cls(by_word, table)


_indexes: WeakKeyDictionary[Vocabulary, _Index] = WeakKeyDictionary()


def count_known(tokens: Tokens, vocabulary: Vocabulary, jobs: int | None = None) -> Matrix:
    """Return a row for each text. A row's columns are in the order that its terms first occur."""
    grams, unknown = vocabulary.grams, len(vocabulary.words)
    numbers = np.fromiter(map(vocabulary.numbers.get, tokens.words, repeat(unknown)), np.uint32)
    if interpreting():  # Indexing every term would be slow, and few of them can occur.
        occurs = np.zeros(unknown + 1, np.bool_)
        occurs[numbers] = True
        index = _Index.of(vocabulary, np.flatnonzero(occurs[grams[:, 0]] & occurs[grams[:, -1]]))
    else:
        index = _indexes.get(vocabulary) or _Index.of(vocabulary, np.arange(len(grams)))
        _indexes[vocabulary] = index

    def one_chunk(chunk: Ints) -> tuple[Ints, Ints, Floats]:
        ids = np.zeros(len(chunk) + grams.shape[1], np.uint32)
        renumber(chunk, numbers, ids)
        found = np.empty((len(chunk), grams.shape[1]), np.uint32)
        _find(ids, grams, index.by_word, index.table, found)
        ends = np.flatnonzero(chunk == 0) * grams.shape[1]
        counts, slots = np.empty(found.size + 1, np.float32), np.zeros(len(grams) + 1, np.uint32)
        columns = np.empty(found.size + 1, np.uint32)
        used = _count(found.ravel(), ends, slots, columns, counts)
        return np.diff(ends, prepend=1), columns[1:used], counts[1:used]

    parts = zip(*in_threads(one_chunk, tokens.chunks, jobs), strict=True)
    sizes, columns, counts = map(np.concatenate, parts)
    return csr.build(counts, columns.view(np.int32), np.append(0, sizes.cumsum()), len(grams))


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
def _find(ids: Ints, grams: Ints, by_word: Ints, table: Ints, found: Ints) -> None:
    """Set `found[i, n]` to the index + 1 of the term of n + 1 words at position i, or to 0."""
    longest = grams.shape[1]
    # First read each n-gram's slot. With no branches, the processor waits for many reads at once.
    for i in range(len(found)):
        found[i, 0], digest = by_word[ids[i]], _hashed(0, ids[i])
        for n in range(1, longest):
            digest = _hashed(digest, ids[i + n])
            found[i, n] = table[(digest * len(table)) >> 32] * (ids[i + n] > 0)
    # Then check that it holds that very n-gram, and if not, try the slots after it.
    for i in range(len(found)):
        digest = _hashed(0, ids[i])
        for n in range(1, longest):
            digest = _hashed(digest, ids[i + n])
            slot = (digest * len(table)) >> 32
            while found[i, n]:
                differs = False
                for d in range(longest):
                    differs |= grams[found[i, n] - 1, d] != ids[i + d] * (d <= n)
                if not differs:
                    break
                slot = (slot + 1) & (len(table) - 1)
                found[i, n] = table[slot]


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
