"""Count the n-grams of every text, by sorting.

Sort the positions in the token stream by the n words that start there. Equal n-grams are then
neighbours, for every length up to n at once, and they come in alphabetical order. One pass over
the sorted positions numbers the terms and fills the matrix. No n-gram is ever a string.

This is done for each chunk of texts, which fits the processor's cache; the chunks' sorted terms
are then merged.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.compiled import compiled
from sentikit._support.threads import in_threads, release_freed_memory
from sentikit._support.types import Ints, Matrix
from sentikit.errors import InputError
from sentikit.text.scanner import LINE_BREAK
from sentikit.text.tokens import Tokens
from sentikit.text.vocabulary import Vocabulary, renumber, union

_MANY_TOKENS = 3_000_000  # After tokenising this many, it is worth handing freed memory back.


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each term (a column) occurs in each text (a row)."""

    vocabulary: Vocabulary
    matrix: Matrix


def ngram_range(ngrams: Any) -> tuple[int, int]:
    """Read (shortest, longest) from a pair, a length, or text such as "1-2".

    >>> ngram_range("1-3"), ngram_range(2)
    ((1, 3), (2, 2))
    """
    parts = list(map(str, ngrams)) if isinstance(ngrams, tuple | list) else str(ngrams).split("-")
    if len(parts) in (1, 2) and all(part.strip().isdecimal() for part in parts):
        shortest, longest = int(parts[0]), int(parts[-1])
        if 1 <= shortest <= longest <= limits.NGRAM_LENGTH:
            return shortest, longest
    raise InputError(
        f"ngrams cannot be {ngrams!r}.",
        fix=f"Give a length or a range, as in 2 or 1-2, up to the limit of {limits.NGRAM_LENGTH}.",
    )


def count_ngrams(tokens: Tokens, ngrams: tuple[int, int], jobs: int | None = None) -> Counts:
    """Count the n-grams whose length is in the range `ngrams`."""
    words, (shortest, longest) = tokens.words, ngrams
    line_break = words.index(LINE_BREAK) if LINE_BREAK in words else 0
    own_grams, bounds = [], [0]
    if len(tokens.ids) > _MANY_TOKENS:
        release_freed_memory()

    def blocks() -> Iterator[csr.Block]:
        count = partial(_count_chunk, len(words), line_break, ngrams)
        for grams, block in in_threads(count, tokens.chunks, jobs):
            own_grams.append(grams)
            bounds.append(bounds[-1] + len(block[1]))
            yield block

    starts, columns, values = csr.stack(blocks(), len(tokens.ids) * (longest - shortest + 1))
    grams, moves = union(own_grams, jobs)
    for moved, own in zip(moves, np.split(columns.view(np.uint32), bounds[1:-1]), strict=True):
        renumber(own, moved, own)
    return Counts(Vocabulary(words, grams), csr.build(values, columns, starts, len(grams)))


def _count_chunk(
    n_words: int, line_break: int, ngrams: tuple[int, int], ids: Ints
) -> tuple[Ints, csr.Block]:
    """Return the terms of one chunk of texts, and its counts of them."""
    shortest, longest = ngrams
    lengths = np.diff(np.flatnonzero(ids == 0), prepend=-1)  # With each text's end mark.
    size, ids = len(ids), np.append(ids, np.zeros(longest, np.uint32))
    ids[ids == line_break] = 0  # An n-gram stops there, as at the end of a text.
    order = np.arange(size, dtype=np.uint32)
    for offset in reversed(range(longest)):  # A radix sort: last word first.
        unsorted, order = order, np.empty_like(order)
        _sort_by(ids[offset : offset + size], unsorted, np.zeros(n_words + 1, np.uint32), order)

    # Reading in sorted order jumps about in memory, which is quickest in a loop of its own.
    words, texts = np.empty((longest, size), np.uint32), np.empty(size, np.uint32)
    for offset in range(longest):
        renumber(order, ids[offset:], words[offset])
    renumber(order, np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths), texts)

    # Each row gets space for all its n-grams; repeats leave gaps, which are closed afterwards.
    room = np.append(0, np.cumsum(lengths - 1) * (longest - shortest + 1))
    columns, values = np.zeros((2, room[-1]), np.uint32)
    grams, filled = np.empty((room[-1] + 1, longest), np.uint32), room[:-1].astype(np.uint32)
    latest = np.full((len(lengths), longest, 2), 2**32 - 1, np.uint32)
    current, terms = np.zeros((2, longest + 1), np.uint32)
    n_terms = _count_sorted(
        words, texts, shortest, current, terms, grams, latest, filled, columns, values
    )
    used = _close_gaps(room, filled, columns, values)
    return grams[:n_terms].copy(), (filled - room[:-1], columns[:used], values[:used])


@compiled
def _sort_by(keys: Ints, unsorted: Ints, cursors: Ints, order: Ints) -> None:
    """Put the positions `unsorted` into `order` by their `keys`: a stable counting sort."""
    for key in keys:
        cursors[key + 1] += 1
    for key in range(1, len(cursors)):
        cursors[key] += cursors[key - 1]
    for position in unsorted:
        key = keys[position]
        order[cursors[key]] = position
        cursors[key] += 1


@compiled
def _count_sorted(
    words: Ints, texts: Ints, shortest: int, current: Ints, terms: Ints,
    grams: Ints, latest: Ints, filled: Ints, columns: Ints, values: Ints,
) -> int:  # fmt: skip
    """Write each new term to `grams`, and count it in its text's row; return how many there are.

    `current` holds the words at the previous position, and `terms[d]` the term that its first d + 1
    words make. `latest[text, d]` is the last term of d + 1 words seen in a text, and its slot.
    Whether a term is new is hard for the processor to predict, so arithmetic replaces branches.
    """
    longest = grams.shape[1]
    n_terms = 0
    for position, text in enumerate(texts):
        for d in range(longest):
            word = words[d, position]
            if word == 0:
                break
            new = word != current[d]
            current[d] = word
            current[d + 1] *= not new
            if d + 1 < shortest:
                continue
            for k in range(longest):
                grams[n_terms, k] = current[k] * (k <= d)
            terms[d] = max(terms[d], n_terms * new)
            n_terms += new
            first = latest[text, d, 0] != terms[d]  # In this text.
            slot = filled[text] if first else latest[text, d, 1]
            latest[text, d, 0], latest[text, d, 1] = terms[d], slot
            columns[slot] = terms[d]
            values[slot] += 1
            filled[text] += first
    return n_terms


@compiled
def _close_gaps(room: Ints, filled: Ints, columns: Ints, values: Ints) -> int:
    used = 0
    for row in range(len(filled)):
        for k in range(room[row], filled[row]):
            columns[used], values[used] = columns[k], values[k]
            used += 1
    return used
