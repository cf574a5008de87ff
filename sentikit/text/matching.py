"""Count the terms of a known vocabulary, by looking up each n-gram's hash in a table.

Prediction needs no other terms, so this is quicker than counting all of them by sorting.
"""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

import numpy as np

from sentikit._support import csr
from sentikit._support.compiled import compiled, interpreting
from sentikit._support.threads import in_threads
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.text.tokens import Tokens
from sentikit.text.vocabulary import Vocabulary, renumber, word_hashes

_tables: WeakKeyDictionary[Vocabulary, Ints] = WeakKeyDictionary()
_places: WeakKeyDictionary[Vocabulary, WeakKeyDictionary[Vocabulary, Ints | None]]
_places = WeakKeyDictionary()


def count_known(
    tokens: Tokens, vocabulary: Vocabulary, counted: Mapping[Vocabulary, Matrix], jobs: int | None
) -> Matrix:
    """Return a row for each text. A row's columns are in the order that its terms first occur.

    If `tokens` have been `counted` in a vocabulary that has all these terms, that is reused.
    """
    longest, known = vocabulary.grams.shape[1], vocabulary.hashes
    for wider, X in () if interpreting() else counted.items():
        if (places := _places_in(vocabulary, wider)) is not None:
            return csr.take(X, np.arange(X.shape[0]), places, len(known))
    by_place = word_hashes(tokens.words, longest)
    if interpreting():  # Indexing every term would be slow, and few of them can occur.
        occurring = _ngram_hashes(tokens.ids, by_place)
        table = _table(known, np.flatnonzero(np.isin(known & 0xFFFF, occurring & 0xFFFF)))
    else:
        table = _whole_table(vocabulary)
    by_word = _find(by_place[0], known, table)

    def one_chunk(chunk: Ints) -> csr.Block:
        found = np.empty((longest, len(chunk)), np.uint32)
        renumber(chunk, by_word, found[0])
        for n, hashes in enumerate(_ngram_hashes(chunk, by_place)[1:], 1):
            found[n] = _find(hashes, known, table)
        ends = np.flatnonzero(chunk == 0)
        most = longest * int(np.diff(ends, prepend=0).max(initial=0))  # The terms in one text.
        slots = np.zeros(8 << min(most, len(known)).bit_length(), np.uint32)
        counts, columns = np.empty(found.size + 1, np.float32), np.empty(found.size + 1, np.uint32)
        used = _count(found, ends, slots, columns, counts)
        return np.diff(ends, prepend=1), columns[1:used], counts[1:used]

    blocks = in_threads(one_chunk, tokens.chunks, jobs)
    starts, columns, counts = csr.stack(blocks, longest * len(tokens.ids))
    return csr.build(counts, columns, starts, len(known))


def _ngram_hashes(ids: Ints, by_place: Ints) -> Ints:
    """Row n holds the hash of the n + 1 words at each position. No term spans a text's end."""
    padded = np.append(ids, np.zeros(len(by_place), ids.dtype))
    hashes = np.empty((len(by_place), len(ids)), np.int64)
    for n, own in enumerate(by_place):
        renumber(padded[n : n + len(ids)], own, hashes[n])
        if n:
            hashes[n] ^= hashes[n - 1]
    return hashes


def _places_in(vocabulary: Vocabulary, wider: Vocabulary) -> Ints | None:
    """Return the index in `vocabulary` of each term of `wider`, or −1. None unless it has all."""
    made = _places.setdefault(vocabulary, WeakKeyDictionary())
    if wider not in made:
        found = _find(vocabulary.hashes, wider.hashes, _whole_table(wider))
        places = np.full(len(wider) + 1, -1, np.int32)
        places[found] = np.arange(len(found))
        made[wider] = places[1:] if found.all() else None
    return made[wider]


def _whole_table(vocabulary: Vocabulary) -> Ints:
    if vocabulary not in _tables:
        _tables[vocabulary] = _table(vocabulary.hashes, np.arange(len(vocabulary)))
    return _tables[vocabulary]


def _find(wanted: Ints, known: Ints, table: Ints) -> Ints:
    """Return the index + 1 of the term that has each `wanted` hash, or 0."""
    if not len(known):  # `_probe` reads the first term, even for an empty slot.
        return np.zeros(len(wanted), np.uint32)
    found, wrong = np.empty((2, len(wanted)), np.uint32)
    _probe(wanted, known, table, wrong, found)
    return np.asarray(found)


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
def _probe(wanted: Ints, known: Ints, table: Ints, wrong: Ints, found: Ints) -> None:
    """The first two loops have no branch, so the processor can wait for many reads at once."""
    last, n_wrong = len(table) - 1, 0
    for i in range(len(wanted)):
        found[i] = table[wanted[i] & last]
    for i in range(len(wanted)):  # List the slots that hold another term.
        wrong[n_wrong] = i
        n_wrong += int((found[i] > 0) & (known[max(found[i], 1) - 1] != wanted[i]))
    for i in wrong[:n_wrong]:  # Try the slots after those.
        slot = wanted[i] & last
        while found[i] and known[found[i] - 1] != wanted[i]:
            slot = (slot + 1) & last
            found[i] = table[slot]


@compiled
def _count(found: Ints, ends: Ints, slots: Ints, columns: Ints, counts: Floats) -> int:
    """Fill `columns` and `counts` from slot 1, and move `ends` to where each row ends there.

    `slots` is a small hash table of the slots of this text's terms. Earlier texts' count as empty.
    """
    start, used, last = 0, 1, len(slots) - 1
    for text in range(len(ends)):
        first = used
        for position in range(start, ends[text]):
            for n in range(len(found)):
                if not found[n, position]:
                    continue
                term = int(np.int64(found[n, position])) - 1
                place = term * 40503 & last  # Spread out the terms that start with one word.
                while slots[place] >= first and columns[slots[place]] != term:
                    place = (place + 1) & last
                if slots[place] < first:
                    slots[place], columns[used], counts[used] = used, term, 0
                    used += 1
                counts[slots[place]] += 1
        start, ends[text] = ends[text], used
    return used
