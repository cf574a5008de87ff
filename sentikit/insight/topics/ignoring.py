"""Find the words that are no topics: brands, products and the thing under review."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from sentikit._support.types import Bools
from sentikit.data.names import words
from sentikit.data.table import RawTable
from sentikit.insight.topics.clauses import Clauses
from sentikit.insight.topics.words import LISTS, Role, family_of, role_of

_TEXTS_READ = 4000
_BRAND_COLUMNS = {"brand", "company", "airline", "app", "shop", "store", "restaurant", "hotel"}
_MOST_VALUES = 200
_HANDLE = re.compile(r"@(\w+)")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b")
_COMMON_NOUNS = {"wifi", "bluetooth", "internet"}  # Though often written with a capital.
_AFTER_THIS = 0.15  # The thing under review follows "this" in at least this share of its uses,
_WIDESPREAD = 0.015  # or a quarter of that, if it does so in this share of the reviews.
_PART_OF_NAME = 0.3  # A noun that so often comes before it is part of its name.


def ignored_tokens(clauses: Clauses, names: Collection[str]) -> Bools:
    """Find `names`, nouns that often follow "this", and the "pet" of "this pet insurance"."""
    uses, nouns = np.bincount(clauses.family), clauses.role == Role.THING
    after_this = np.roll(clauses.among("this these"), 1) & ~clauses.forms_of(LISTS["part"].split())
    pointed_at = np.bincount(clauses.family[nouns & after_this], minlength=len(uses))
    widespread = pointed_at >= _WIDESPREAD * clauses.review[-1]
    least = np.maximum(np.where(widespread, _AFTER_THIS / 4, _AFTER_THIS) * uses, 3)
    ignored = clauses.forms_of(names) | (pointed_at >= least)[clauses.family]
    before = np.bincount(clauses.family[nouns & np.roll(ignored, -1)], minlength=len(uses))
    return np.asarray(ignored | (before >= np.maximum(_PART_OF_NAME * uses, 10))[clauses.family])


def names_in_texts(texts: Sequence[str]) -> set[str]:
    """Return the words that mostly have a capital inside a sentence, and the handles."""
    sample = "\n".join(text[:2000] for text in texts[:: 1 + len(texts) // _TEXTS_READ])
    spellings = Counter[tuple[str, bool]]()
    for word, count in Counter(_MID_SENTENCE.findall(sample)).items():
        spellings[family_of(word.lower()), word[0].isupper()] += count
    handles = Counter(_HANDLE.findall(sample.lower()))
    starts = tuple(handle for handle, _ in handles.most_common(20))
    names = set()
    for (word, capital), count in spellings.items():
        in_handle = any(handle.startswith(word) for handle in starts)
        if capital and count > spellings[word, False] * (0.25 if in_handle else 1.5):
            names.add(word)
    addressed = {handle for handle, count in handles.items() if count > 2}
    problems = {name for name in names if role_of(name) in (Role.FAULT, Role.QUALITY)}
    return (names - problems | addressed) - _COMMON_NOUNS


def names_in_columns(table: RawTable) -> Iterator[str]:
    """Yield the first word of each brand in the table, and the last of each product."""
    for header, cells in zip(table.header, table.cells, strict=True):
        title = [word for word in words(header) if word != "name"]
        brand = len(title) == 1 and title[0] in _BRAND_COLUMNS
        if brand or title in (["product"], ["item"]):
            for value, _ in Counter(cells).most_common(_MOST_VALUES):
                yield from words(value)[:1] if brand else words(value)[-1:]
