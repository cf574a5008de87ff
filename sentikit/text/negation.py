"""Mark the words after an English negator, up to a punctuation mark, a line break or `but`."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from sentikit._support.compiled import compiled
from sentikit._support.types import Bools, Ints
from sentikit.text.scanner import LINE_BREAK

NEGATED = "_NEG"  # Tokens are in lower case, so no real one ends like this.
_NEGATORS = frozenset({
    "not", "no", "never", "cannot", "nothing", "nobody", "none", "nowhere", "neither", "nor",
    "aint", "arent", "cant", "couldnt", "didnt", "doesnt", "dont", "hadnt", "hasnt", "havent",
    "isnt", "shouldnt", "wasnt", "werent", "wont", "wouldnt",
})  # fmt: skip


@dataclass(frozen=True, eq=False)
class Scope:
    """For each distinct word: whether it opens a negation, closes one, or can be marked."""

    opens: Bools
    closes: Bools
    markable: Bools

    @classmethod
    def of(cls, words: list[str], version: int) -> "Scope":
        """Classify `words`. The whitespace token "good." is marked, and then closes the scope."""
        plain = np.fromiter(map(str.isalnum, words), np.bool_, len(words))
        opens = np.fromiter(map(_NEGATORS.__contains__, words), np.bool_, len(words))
        closes = np.fromiter(map("but".__eq__, words), np.bool_, len(words))
        markable = ~closes
        dividers = (LINE_BREAK, "|") if version >= 3 else ()
        for position in np.flatnonzero(~plain).tolist():  # They are few.
            word = words[position]
            opens[position] = word.endswith(("n't", "n’t"))
            closes[position] = not word or _is_punctuation(word[-1]) or word.endswith(dividers)
            markable[position] = any(map(str.isalnum, word))
        return cls(opens, closes, markable)

    def mark(self, ids: Ints) -> Bools:
        """Add the number of words to each of `ids` that is negated. Return which words ever are."""
        negated = np.zeros(len(self.opens), np.bool_)
        _mark(ids, self.opens, self.closes, self.markable, negated)
        return negated


def _is_punctuation(character: str) -> bool:
    """Hyphens and apostrophes occur inside phrases, so they do not close a negation."""
    return unicodedata.category(character)[0] == "P" and character not in "-'"


@compiled
def _mark(ids: Ints, opens: Bools, closes: Bools, markable: Bools, negated: Bools) -> None:
    inside = False
    for position, word in enumerate(ids):
        if inside and markable[word]:
            ids[position], negated[word] = word + len(negated), True
        inside = (inside or opens[word]) and not closes[word]
