"""What is known of an English word: its family, its role in a review, its polarity and its vector.

words.npz is built by model_build/word_table.py. words.toml lists the words that it cannot tell.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from pathlib import Path

import numpy as np

from sentikit._support.types import Floats, Ints

LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_PLURAL = re.compile(r"(?<=\w\w[^sui])s$")
_ADJECTIVE = re.compile(r".{3,}(ous|ful|less|ish|iest|[^te]able|ible)$")


class Role(IntEnum):
    """A word's part in a review. words.toml explains each, and lists its words."""

    MARK = 0  # Punctuation, a number or the end of a text.
    DETERMINER = auto()
    COPULA = auto()
    AUXILIARY = auto()
    NEGATOR = auto()
    DEGREE = auto()
    FUNCTION = auto()
    GOOD = auto()
    BAD = auto()
    QUALITY = auto()
    FAULT = auto()
    LIGHT = auto()
    VAGUE = auto()
    ACTION = auto()  # Any other verb or adjective.
    THING = auto()


@dataclass(frozen=True, eq=False)
class _Table:
    numbers: dict[str, int]  # Of each word, commonest first.
    part: str  # Of each word: n, v, a or r for noun, verb, adjective or adverb; o other; ? unknown.
    polarity: list[int]
    family: list[int]
    heads: list[str]  # The commonest word of each family.
    vectors: Ints  # A row for each family.


def is_known(word: str) -> bool:
    """Say whether `word` is in the table of English words."""
    return word in _table().numbers


def family_of(word: str) -> str:
    """Return the word that stands for all forms of `word`.

    >>> {family_of(word) for word in ("break", "breaks", "breaking", "broke", "broken")}
    {'break'}
    """
    regular = _regular_family(word.removesuffix("'s") or word)
    return _irregular().get(regular, regular)


def role_of(word: str) -> Role:
    """Return the role of a token.

    >>> [role_of(word).name for word in ("zip", "denied", "rudely", "told", "3")]
    ['THING', 'FAULT', 'QUALITY', 'VAGUE', 'MARK']
    """
    word, table = word.removesuffix("'s") or word, _table()
    words, families = _listed()
    if role := words.get(word) or families.get(family_of(word)):
        return role
    if len(word) < 2 or not word.isalpha():
        return Role.MARK
    part = table.part[table.numbers[word]] if word in table.numbers else "?"
    if part in "ro" or (part == "?" and word.endswith("ly")):
        return Role.FUNCTION
    if part == "a" or (part == "?" and _ADJECTIVE.match(word)):
        return Role.QUALITY if polarity_of(word) else Role.ACTION
    if polarity_of(word) < 0:
        return Role.FAULT
    return Role.ACTION if part == "v" or word.endswith("ed") else Role.THING


def phrases() -> dict[str, Role]:
    """Return the role of each listed phrase, such as "on-hold"."""
    return {word: role for word, role in _listed()[0].items() if "-" in word}


def polarity_of(word: str) -> int:
    """Return −1 for a negative word, 1 for a positive one, and otherwise 0."""
    table = _table()
    listed = table.polarity[table.numbers[word]] if word in table.numbers else 0
    return listed or (-1 if word.startswith("un") and polarity_of(word[2:]) > 0 else 0)


def vectors_of(words: Sequence[str]) -> Floats:
    """Return a unit vector for each word, or zeros for one that is not known."""
    table = _table()
    rows = np.array([table.family[table.numbers[w]] if is_known(w) else -1 for w in words], int)
    vectors = table.vectors[rows].astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1)[:, None] * (rows >= 0)[:, None])


def _regular_family(word: str) -> str:
    table = _table()
    if word not in table.numbers:
        word = _PLURAL.sub("", word)
    return table.heads[table.family[table.numbers[word]]] if word in table.numbers else word


@cache
def _table() -> _Table:
    with np.load(Path(__file__).with_suffix(".npz")) as file:
        words, family = file["words"].tobytes().decode().split(), file["family"]
        heads = [words[at] for at in np.unique(family, return_index=True)[1].tolist()]
        numbers, parts = (
            {word: at for at, word in enumerate(words)},
            file["part"].tobytes().decode(),
        )
        polarity, vectors = file["polarity"].tolist(), file["vectors"]
    return _Table(numbers, parts, polarity, family.tolist(), heads, vectors)


@cache
def _irregular() -> dict[str, str]:
    """Map irregular forms to their family, and "rudely" and "smaller" to their adjective."""
    groups = [forms.split() for forms in LISTS["irregular"]]
    for word in LISTS["quality"].split():
        start = re.sub("y$", "i", word)
        graded = (f"{start}ly", f"{start.removesuffix('e')}er", f"{word}{word[-1]}er")
        groups.append([word, *filter(_is_graded, graded)])
    heads = ([_regular_family(form) for form in forms] for forms in groups)
    return {form: forms[0] for forms in heads for form in forms[1:]}


def _is_graded(form: str) -> bool:
    """Not "cleaner", which is a noun, nor "hardly", whose meaning is its own."""
    table = _table()
    grades = form in table.numbers and table.part[table.numbers[form]] in "ar"
    return grades and form not in LISTS["function"].split() and form != "hardly"


@cache
def _listed() -> tuple[dict[str, Role], dict[str, Role]]:
    """Return the roles of the listed words, and of their families."""
    words: dict[str, Role] = {}
    for role in Role:
        for word in LISTS.get(role.name.lower(), "").split():
            words.setdefault(word, role)
    return words, {family_of(w): role for w, role in reversed(words.items()) if role >= Role.GOOD}
