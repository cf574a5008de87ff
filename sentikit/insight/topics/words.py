"""The part that an English word plays in a review, and the form that its plural shares."""

import re
import tomllib
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_UNCHANGING = frozenset(_LISTS["unchanging"].split())
_PLURAL = re.compile(r"(?<=[^sui'])s$")
# "quiche" and "sandwich", "movie" and "battery" lose their differences, as their plurals do.
_ENDING = re.compile(r"(?:(?<=ch|sh|ss|zz)|(?<=[xo]))e$")
_DESCRIBES = re.compile(r".{3,}(ous|ful|less|ish|iest|[^te]able|ible)$|.{2,}[^e]ed$")
_NOUNS_IN_LY = ("assembly", "supply", "reply", "belly", "jelly", "family")

ATTRIBUTES = frozenset(_LISTS["attribute"].split())
PARTS = frozenset(_LISTS["part"].split())


class Role(IntEnum):
    """Each but the first and the last is a list in words.toml."""

    MARK = 0  # Punctuation, a number or the end of a text.
    DETERMINER = auto()
    COPULA = auto()
    AUXILIARY = auto()
    NEGATOR = auto()
    DEGREE = auto()
    FUNCTION = auto()
    OPINION = auto()
    QUALITY = auto()
    ADJECTIVE = auto()
    FAULT = auto()
    VERB = auto()
    VAGUE = auto()
    CONTENT = auto()


DESCRIBING = (Role.OPINION, Role.QUALITY, Role.ADJECTIVE)


def role_of(word: str) -> Role:
    """Return the role of a token, by the lists or else by its ending.

    >>> [role_of(word).name for word in ("zip", "stopped", "rudely", "marvellous", "3")]
    ['CONTENT', 'VERB', 'FUNCTION', 'ADJECTIVE', 'MARK']
    """
    if (listed := _roles().get(word.removesuffix("'s") or word)) is not None:
        return listed
    if len(word) < 2 or not word.removesuffix("'s").isalpha():
        return Role.MARK
    if word.endswith("ly") and word not in _NOUNS_IN_LY:
        return Role.FUNCTION
    return Role.ADJECTIVE if _DESCRIBES.match(word) else Role.CONTENT


def stem_of(word: str) -> str:
    """Return a form that a noun shares with its plural and possessive. It is never shown.

    >>> stem_of("batteries") == stem_of("battery's"), stem_of("shorts") == stem_of("short")
    (True, False)
    """
    word = word.removesuffix("'s") or word
    word = _irregular().get(word, word)
    if len(word) < 3 or word in _UNCHANGING:
        return word
    word = _ENDING.sub("", _PLURAL.sub("", word))
    return word[:-2] + "y" if word.endswith("ie") else word


@cache
def _roles() -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for role in list(Role)[1:-1]:
        for word in _LISTS[role.name.lower()].split():
            verb = role in (Role.VERB, Role.FAULT)
            for form in _forms(word) if verb else (word, *_plurals(word) * (role is Role.VAGUE)):
                roles.setdefault(form, role)
    return roles | dict.fromkeys(("froze", "cancellation", "cancellations"), Role.FAULT)


@cache
def _irregular() -> dict[str, str]:
    faults = {form: word for word in _LISTS["fault"].split() for form in _forms(word)}
    return {**faults, **_LISTS["irregular"]}


def _plurals(word: str) -> tuple[str, ...]:
    if word.endswith(("s", "ch", "sh", "x", "o")):
        return f"{word}es", f"{word}s"
    return (f"{word[:-1]}ies",) if re.search("[^aeou]y$", word) else (f"{word}s",)


def _forms(verb: str) -> Iterator[str]:
    """Yield every regular form of `verb`, among some that are no words."""
    yield from (verb, *_plurals(verb), f"{verb[:-1]}ied")
    for start in (verb.removesuffix("e"), verb + verb[-1]):
        yield from (f"{start}ed", f"{start}ing")
