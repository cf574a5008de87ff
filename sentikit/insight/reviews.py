"""Prepare an export's reviews for a summary: find the copies, and tidy the texts for quoting."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence

import numpy as np

from sentikit._support.types import Ints
from sentikit.data.dataset import Dataset
from sentikit.data.names import is_id_name
from sentikit.data.table import RawTable
from sentikit.text.copies import is_distinctive
from sentikit.text.masking import mask

_ONE_TEXT = 0.9  # A review's id has one text this often, unlike a product's.
_BADGE_SHARE, _BADGE_TEXTS = 0.02, 3  # A badge stands beside at least so many different texts.
_MAYBE_BADGE = re.compile(
    r"^[^|\n]{1,40}\| *|\|[^|\n]{1,40}$|\[[^][\n]{1,80}\] *"
    r"|^\W*(?:\w+ )?verified(?: \w+){0,2} *(?:[-–—:.•)]+ *|$)",
    re.IGNORECASE | re.MULTILINE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|(?:\\r)?\\n", re.IGNORECASE)


def first_rows(inputs: Dataset, ignored_columns: Collection[int | None] = ()) -> Ints:
    """Return, for each row, the first row that holds the same review.

    A copy shares a merged cell with an earlier row; or its id and text; or every cell, if the text
    is long enough that two people would not both write it.
    """
    first: Ints = np.arange(len(inputs))
    table = inputs.table
    if inputs.kind != "text" or len(set(inputs.samples)) == len(inputs):
        return first
    texts = inputs.samples
    # A column with no name is an index that was added on saving.
    header = table.header if table else []
    named = [at for at, name in enumerate(header) if name and not name.startswith("Unnamed: ")]
    columns = [table.cells[at] for at in named if table and at not in ignored_columns]
    cells = zip(texts, *columns, strict=True)
    first = _firsts(key if is_distinctive(key[0]) else row for row, key in enumerate(cells))
    for ids in _review_ids(table, texts) if table else ():
        pairs = enumerate(zip(ids, texts, strict=True))
        first = np.minimum(first, _firsts(key if key[0].strip() else row for row, key in pairs))
    for row in _under_merged_texts(table, texts) if table else ():
        first[row] = first[row - 1]
    return np.asarray(first[first])


def quotable(texts: Sequence[str]) -> list[str]:
    """Return `texts` with garbled characters repaired, and without badges or contact details."""
    return list(map(mask, _without_badges(list(map(_repaired, texts)))))


def _firsts(keys: Iterable[Hashable]) -> Ints:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(key, row) for row, key in enumerate(keys)], np.int64)


def _review_ids(table: RawTable, texts: Sequence[str]) -> list[Sequence[str]]:
    """Return the columns that identify a review."""
    ids = [cells for name, cells in zip(table.header, table.cells, strict=True) if is_id_name(name)]
    return [c for c in ids if len(set(c)) > _ONE_TEXT * len(set(zip(c, texts, strict=True)))]


def _under_merged_texts(table: RawTable, texts: Sequence[str]) -> list[int]:
    """Return the rows whose text is that of the row above, through a merged cell."""
    rows = []
    for row in range(1, len(texts)):
        if texts[row] and texts[row] == texts[row - 1]:
            sheet, own = table.locate(row)
            spanned = sheet.merged.get(sheet.numbers[own], ()) if sheet.numbers else ()
            values = (sheet.cells[at][own].strip() for at in spanned)
            if any(value and texts[row].endswith(value) for value in values):
                rows.append(row)
    return rows


def _repaired(text: str) -> str:
    if not text.isascii() or "&" in text:
        from ftfy import fix_text

        text = fix_text(text, unescape_html=True, uncurl_quotes=False, fix_character_width=False)
    return _LINE_BREAK.sub("\n", text) if "<" in text or "\\" in text else text


def _without_badges(texts: list[str]) -> list[str]:
    """Remove what a site adds to many reviews, such as "Trip Verified |"."""
    rows = [
        row for row, text in enumerate(texts) if "|" in text or "[" in text or "erified" in text
    ]
    beside = defaultdict(set)
    for row in rows:
        for found in _MAYBE_BADGE.findall(texts[row]):
            beside[found].add(texts[row])
    least = max(_BADGE_TEXTS, _BADGE_SHARE * len(texts))
    badges = {found for found, own in beside.items() if len(own) >= least}
    for row in rows if badges else ():
        texts[row] = _MAYBE_BADGE.sub(lambda m: "" if m[0] in badges else m[0], texts[row])
    return texts
