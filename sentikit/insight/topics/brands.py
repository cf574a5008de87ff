"""Find the names of brands and products, which are not topics."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sentikit.data.names import words
from sentikit.data.table import RawTable
from sentikit.insight.topics.words import Role, family_of, role_of

_TEXTS_READ = 4000
_BRAND_COLUMNS = {"brand", "company", "airline", "app", "shop", "store", "restaurant", "hotel"}
_MOST_VALUES = 200
_HANDLE = re.compile(r"@(\w+)")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b")
_COMMON_NOUNS = {"wifi", "bluetooth", "internet"}  # Though often written with a capital.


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
