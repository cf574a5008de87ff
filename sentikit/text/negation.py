"""Mark the words after an English negator, up to the next punctuation mark or `but`."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from sentikit._compiled import compiled
from sentikit._types import Bools, Ints

NEGATED = "_NEG"  # Tokens are in lower case, so no real one ends like this.
_NEGATORS = frozenset({
    "not", "no", "never", "cannot", "nothing", "nobody", "none", "nowhere", "neither", "nor",
    "aint", "arent", "cant", "couldnt", "didnt", "doesnt", "dont", "hadnt", "hasnt", "havent",
    "isnt", "shouldnt", "wasnt", "werent", "wont", "wouldnt",
})  # fmt: skip


@dataclass(frozen=True, eq=False)
class Scope:
    """What each distinct word does to the scope of a negation."""

    opens: Bools
    closes: Bools
    markable: Bools

    @classmethod
    def of(cls, words: list[str]) -> "Scope":
        """A token cut at spaces carries its punctuation: "good." is marked, then ends the scope."""
        return cls(
            np.array([word in _NEGATORS or word.endswith(("n't", "n’t")) for word in words]),
            np.array([word in ("", "but") or _is_punctuation(word[-1]) for word in words]),
            np.array([word != "but" and any(map(str.isalnum, word)) for word in words]),
        )

    def negated(self, ids: Ints) -> Bools:
        """Return, for each token in `ids`, whether a negator governs it."""
        negated = np.empty(len(ids), np.bool_)
        _mark(ids, self.opens, self.closes, self.markable, negated)
        return negated


def _is_punctuation(character: str) -> bool:
    """Hyphens and apostrophes stand inside phrases, so they end no scope."""
    return unicodedata.category(character)[0] == "P" and character not in "-'"


@compiled
def _mark(ids: Ints, opens: Bools, closes: Bools, markable: Bools, negated: Bools) -> None:
    inside = False
    for place, word in enumerate(ids):
        negated[place] = inside and markable[word]
        inside = (inside or opens[word]) and not closes[word]
