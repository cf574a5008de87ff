"""Tokenised texts, as one stream of word ids."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from sentikit._support.types import Ints

_CHUNK_TOKENS = 100_000


@dataclass(frozen=True, eq=False)
class Tokens:
    """All the texts in a row, as indices into `words`. Word 0 is "", which ends each text."""

    words: list[str]  # Distinct and in alphabetical order, if they were sorted.
    ids: Ints

    @cached_property
    def bounds(self) -> Ints:
        """Where each text starts in `ids`, and then where the last one ends."""
        return np.append(0, np.flatnonzero(self.ids == 0) + 1)

    @property
    def chunks(self) -> list[Ints]:
        """`ids` in pieces that fit the processor's cache. Each holds whole texts."""
        cuts = self.bounds[cuts_by_size(np.diff(self.bounds), _CHUNK_TOKENS)]
        return [self.ids[start:stop] for start, stop in pairwise(cuts)]

    def take(self, texts: Ints) -> "Tokens":
        """Keep the `texts` at these places. A run of neighbours is not copied."""
        runs = np.split(texts, np.flatnonzero(np.diff(texts) != 1) + 1) if len(texts) else []
        parts = [self.ids[self.bounds[run[0]] : self.bounds[run[-1] + 1]] for run in runs]
        ids = parts[0] if len(parts) == 1 else np.concatenate([self.ids[:0], *parts])
        return Tokens(self.words, ids)


def cuts_by_size(sizes: Ints, most: int) -> list[int]:
    """Say where to cut a list into parts of about equal total size, near `most` or below.

    >>> cuts_by_size(np.array([2, 2, 2, 2, 1, 1]), 6)
    [0, 2, 6]
    """
    totals = np.cumsum(sizes)
    whole = int(sizes.sum())
    equal_parts = np.linspace(0, whole, -(-whole // most) + 1)[1:-1]
    inner = set(np.searchsorted(totals, equal_parts, side="right").tolist()) - {0}
    return [0, *sorted(inner), len(sizes)]
