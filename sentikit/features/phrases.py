"""Count the terms of a fixed list, such as a lexicon, taking the longest match at each token.

Matches do not overlap: if "not good" and "good" are both listed, the text "not good" has only the
first. No other n-gram is counted, so a long phrase in the list costs no memory.
"""

from collections.abc import Collection
from itertools import repeat
from typing import ClassVar

import numpy as np

from sentikit._support import csr
from sentikit._support.compiled import compiled
from sentikit._support.types import Ints, Matrix
from sentikit.features.corpus import Rows
from sentikit.features.terms import Terms
from sentikit.text.tokeniser import Tokeniser
from sentikit.text.vocabulary import Vocabulary

Phrase = tuple[str, ...]  # One or more tokens.


class Phrases(Terms):
    """A bag of words whose vocabulary is given, not learned."""

    cacheable: ClassVar[bool] = True

    @classmethod
    def of(cls, phrases: Collection[Phrase], tokeniser: Tokeniser, weight: str) -> "Phrases":
        """Make the encoder. Its columns are `sorted(phrases)`."""
        vocabulary = Vocabulary.of(phrases)
        return cls(tokeniser, (1, vocabulary.grams.shape[1]), vocabulary, weight)

    def encode(self, rows: Rows) -> Matrix:
        from scipy.sparse import vstack

        words, grams = self.vocabulary.words, self.vocabulary.grams
        texts = rows.samples() if self.column is None else rows.samples()[:, self.column].tolist()
        tokens = self.tokeniser.tokenise(texts, rows.corpus.jobs)
        renumbered = np.fromiter(
            map(self.vocabulary.numbers.get, tokens.words, repeat(-1)), np.int64
        )
        first_term = np.searchsorted(grams[:, 0], np.arange(len(words) + 1))
        blocks = []
        for chunk in tokens.chunks:
            terms = np.full(len(chunk), -1)
            _longest_matches(renumbered[chunk], grams, first_term, terms)
            found = np.flatnonzero(terms >= 0)
            starts = np.append(0, np.searchsorted(found, np.flatnonzero(chunk == 0)))
            ones = np.ones(len(found), np.float32)
            blocks.append(csr.build(ones, terms[found], starts, self.width))
        counts = vstack(blocks, format="csr")
        counts.sum_duplicates()
        return self.weigh(counts)


@compiled
def _longest_matches(ids: Ints, grams: Ints, first_term: Ints, terms: Ints) -> None:
    """Write the term that starts at each token. Word 0 ends a text, and −1 is not listed."""
    next_free = 0
    for start, word in enumerate(ids):
        if start < next_free or word <= 0:
            continue
        for term in range(first_term[word], first_term[word + 1]):  # Shorter matches come first.
            n = 1
            while n < grams.shape[1] and grams[term, n] > 0 and grams[term, n] == ids[start + n]:
                n += 1
            if n == grams.shape[1] or grams[term, n] == 0:
                terms[start], next_free = term, start + n
