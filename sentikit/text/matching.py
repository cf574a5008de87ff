"""Count the terms of a known vocabulary, by looking up each n-gram's hash in a table.

Prediction needs no other terms, so this is quicker than counting all of them by sorting.
"""

from weakref import WeakKeyDictionary

import numpy as np

from sentikit._support import csr
from sentikit._support.compiled import compiled, interpreting
from sentikit._support.threads import in_threads
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.text.tokeniser import Tokens
from sentikit.text.vocabulary import Vocabulary, renumber, word_hashes

_tables: WeakKeyDictionary[Vocabulary, Ints] = WeakKeyDictionary()


def count_known(tokens: Tokens, vocabulary: Vocabulary, jobs: int | None = None) -> Matrix:
    """Return a row for each text. A row's columns are in the order that its terms first occur."""
    longest, known = vocabulary.grams.shape[1], vocabulary.hashes
    by_place = word_hashes(tokens.words, longest)
    if interpreting():  # Indexing every term would be slow, and few of them can occur.
        occurring = np.concatenate([_ngram_hashes(chunk, by_place) for chunk in tokens.chunks], 1)
        table = _table(known, np.flatnonzero(np.isin(known & 0xFFFF, occurring & 0xFFFF)))
    elif vocabulary in _tables:
        table = _tables[vocabulary]
    else:
        table = _tables[vocabulary] = _table(known, np.arange(len(known)))
    by_word = np.empty(len(tokens.words), np.uint32)
    _find(by_place[0], known, table, by_word)

    def one_chunk(chunk: Ints) -> tuple[Ints, Ints, Floats]:
        found = np.empty((longest, len(chunk)), np.uint32)
        renumber(chunk, by_word, found[0])
        _find(_ngram_hashes(chunk, by_place)[1:].ravel(), known, table, found[1:].ravel())
        ends = np.flatnonzero(chunk == 0)
        counts, slots = np.empty(found.size + 1, np.float32), np.zeros(len(known) + 1, np.uint32)
        columns = np.empty(found.size + 1, np.uint32)
        used = _count(found, ends, slots, columns, counts)
        return np.diff(ends, prepend=1), columns[1:used], counts[1:used]

    parts = zip(*in_threads(one_chunk, tokens.chunks, jobs), strict=True)
    sizes, columns, counts = map(np.concatenate, parts)
    return csr.build(counts, columns.view(np.int32), np.append(0, sizes.cumsum()), len(known))


def _ngram_hashes(ids: Ints, by_place: Ints) -> Ints:
    """Row n holds the hash of the n + 1 words at each position. No term spans a text's end."""
    padded = np.append(ids, np.zeros(len(by_place), ids.dtype))
    hashes = np.empty((len(by_place), len(ids)), np.int64)
    for n, own in enumerate(by_place):
        renumber(padded[n : n + len(ids)], own, hashes[n])
        if n:
            hashes[n] ^= hashes[n - 1]
    return hashes


def _table(known: Ints, terms: Ints) -> Ints:
    """Return a hash table, under half full, that holds the index + 1 of each of `terms`."""
    table = np.zeros(2 << len(terms).bit_length(), np.uint32)
    _fill(known, terms, table)
    return table


@compiled
def _fill(known: Ints, terms: Ints, table: Ints) -> None:
    last = len(table) - 1
    for term in terms:
        slot = known[term] & last
        while table[slot]:
            slot = (slot + 1) & last
        table[slot] = term + 1


@compiled
def _find(wanted: Ints, known: Ints, table: Ints, found: Ints) -> None:
    """Set `found[i]` to the index + 1 of the term whose hash is `wanted[i]`, or to 0."""
    last = len(table) - 1
    # First read each slot. With no branches, the processor waits for many reads at once.
    for i in range(len(wanted)):
        found[i] = table[wanted[i] & last]
    # Then check that it holds that very hash, and if not, try the slots after it.
    for i in range(len(wanted)):
        slot = wanted[i] & last
        while found[i] and known[found[i] - 1] != wanted[i]:
            slot = (slot + 1) & last
            found[i] = table[slot]


@compiled
def _count(found: Ints, ends: Ints, slots: Ints, columns: Ints, counts: Floats) -> int:
    """Fill `columns` and `counts` from slot 1, and move `ends` to where each row ends there."""
    start, used = 0, 1
    for text in range(len(ends)):
        first = used
        for position in range(start, ends[text]):
            for n in range(len(found)):
                term = found[n, position]
                if slots[term] >= first:  # This text has had it already.
                    counts[slots[term]] += 1
                elif term:
                    slots[term], columns[used], counts[used] = used, term - 1, 1
                    used += 1
        start, ends[text] = ends[text], used
    return used
