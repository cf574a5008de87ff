"""Guess which column is the text, its title or the label: by name, then by contents, or refuse."""

from collections.abc import Sequence

from sentikit import limits
from sentikit.data import names
from sentikit.data.cells import sample_cells
from sentikit.data.names import (
    ABOUT_REVIEW,
    LABEL,
    RATING,
    TEXT,
    TITLE,
    WEAK_LABEL,
    name_key,
    words,
)
from sentikit.data.schema.profiles import Profile
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some

_CLEARLY_LONGER = 2  # A review is at least this many times as long as a short field.
_SHORTEST_UNNAMED = 3  # In words. Shorter cells with a capital and no full stop are names.
_PHRASE_WORDS, _SENTENCE_WORDS = 4, 5
_SENTENCE_ENDS = ".!?。！？"


def guess_text(
    table: RawTable, columns: Sequence[Profile], labelled: bool, needed: bool = False
) -> int | None:
    """Return the position of the text. A table of features has none, unless one is `needed`."""
    found = _named_as_text(table, columns) or _prose_columns(table, columns, needed)
    filled = sum(column.filled > 0 for column in columns)
    if not found and (needed or filled <= (1 if labelled else 2)):
        # The texts may be single words, if the only other column is a label.
        found = [c for c in _candidates(columns) if c.varied or c.length > 1 or needed]
        found = [column for column in found if not column.dates]
        found = [column for column in found if not column.could_be_label] or found
    if needed and (table.named or len(table.header) > 2):
        found = [column for column in found if _could_be_reviews(table, column)]
    if needed and not found:
        raise InputError(
            f"{table.name} has no column of reviews or other texts among {some(table.header)}.",
            fix="Name it with --text-column, or use --lines for one text a line.",
        )
    found = sorted(found, key=lambda column: -column.length)
    if not all(_is_clearly_the_body(table, found[0], other) for other in found[1:]):
        raise _ambiguous(table, "text", found)
    return found[0].position if found else None


def _could_be_reviews(table: RawTable, column: Profile) -> bool:
    """Whether a column may hold what people wrote, rather than names of products or people."""
    name = column.name
    cells = sample_cells(table.cells[column.position], 200)
    if len(table.header) == 1:  # Sentences below `Hotel` are about one; names have no full stop.
        ended = sum(cell[-1] in _SENTENCE_ENDS for cell in cells)
        if column.length >= _SENTENCE_WORDS and 4 * ended > len(cells):
            return True
    if _is_about_a_review(name):  # Unless it is "Feedback from customer".
        return column.length >= _PHRASE_WORDS and not TEXT.isdisjoint(words(name))
    if names.is_question(name) or names.is_answer_name(name) or TEXT.intersection(words(name)):
        return True
    sentences = sum(cell[0].islower() or cell[-1] in _SENTENCE_ENDS for cell in cells)
    if column.is_prose and 4 * sentences > len(cells):
        return True
    later = [word for cell in cells for word in cell.split()[1:] if word.isalpha()]
    in_capitals = 2 * sum(word[0].isupper() for word in later) > len(later) and column.length < 15
    return (_is_title(column) or column.length >= _SHORTEST_UNNAMED) and not in_capitals


def _is_about_a_review(name: str) -> bool:
    return names.is_detail_name(name) or names.is_reply_name(name)


def _candidates(columns: Sequence[Profile]) -> list[Profile]:
    """Return the filled columns of words. Replies and constants count only as a last resort."""
    found = [c for c in columns if c.filled and not c.numeric and name_key(c.name) not in LABEL]
    others = [c for c in found if not (names.is_reply_name(c.name) or c.constant)]
    return others if any(column.is_prose for column in others) else found


def _named_as_text(table: RawTable, columns: Sequence[Profile]) -> list[Profile]:
    """Return the columns with a name such as `review`, or failing that, such as `Review Text`."""
    worded = [column for column in columns if not column.numeric and words(column.name)]
    has_prose = any(column.is_prose for column in _candidates(columns))
    rivals = [c for c in _candidates(columns) if c.is_prose and not _is_about_a_review(c.name)]
    if rivals and len(table) >= limits.ROWS_TO_JUDGE_LABELS:  # `content` may hold "news" or "blog".
        most = max(column.distinct for column in rivals)
        worded = [c for c in worded if c.is_prose or not c.could_be_label or c.distinct > most]
    exact = [column for column in worded if name_key(column.name) in TEXT]
    compound = [column for column in worded if TEXT.issuperset(words(column.name))]
    filled = [c for c in exact if c.filled] or [c for c in compound if c.filled]
    return filled or (compound[:1] if len(compound) == 1 or not has_prose else [])


def _prose_columns(table: RawTable, columns: Sequence[Profile], needed: bool) -> list[Profile]:
    candidates = _candidates(columns)
    # Beside several numbers, a column of short phrases is one more feature.
    shortest = _SENTENCE_WORDS if sum(c.numeric for c in columns) > 2 and not needed else 0
    prose = [column for column in candidates if column.is_prose and column.length >= shortest]
    prose = [column for column in prose if not names.is_detail_name(column.name)] or prose
    hinted = [c for c in prose if TEXT.intersection(words(c.name)) and not _is_title(c)]
    declared = [column for column in candidates if table.kinds.get(column.name) == "text"]
    return hinted or declared or prose


def _is_title(column: Profile) -> bool:
    return not (names.is_question(column.name) or TITLE.isdisjoint(words(column.name)))


def _is_clearly_the_body(table: RawTable, longest: Profile, other: Profile) -> bool:
    """Whether `longest` is clearly the review, and `other` only its title or a short field."""
    if _is_title(other) and not (_is_title(longest) or names.is_answer_name(longest.name)):
        return True
    if longest.length < _CLEARLY_LONGER * other.length:
        return False
    # The longest column may be the company's replies, which are often missing or repeated.
    like_replies = names.is_answer_name(longest.name) or 3 * longest.distinct < 2 * other.distinct
    return not table.named or (other.length < _PHRASE_WORDS and not like_replies)


def find_title(table: RawTable, columns: Sequence[Profile]) -> int | None:
    """Return the position among `columns` of the reviews' titles, if there are any."""
    titles = [
        column
        for column in columns
        if column.filled
        and not (column.numeric or column.dates or column.lists or column.constant)
        and TITLE.intersection(words(column.name))
        and set(words(column.name)) <= TITLE | ABOUT_REVIEW | {"the"}  # Not "product title".
    ]
    plainly = [column for column in titles if TEXT.intersection(words(column.name))]
    titles = plainly or [column for column in titles if not _holds_names(table, column)]
    return titles[0].position if titles else None


def _holds_names(table: RawTable, column: Profile) -> bool:
    """Whether a column holds films, products or "Mr": capitalised values that repeat."""
    cells = sample_cells(table.cells[column.position])
    prose = sum(any(len(word) > 3 and word.islower() for word in cell.split()) for cell in cells)
    return not column.varied and 10 * prose < len(cells)


def guess_label(
    table: RawTable, columns: Sequence[Profile], beside_text: bool, one_class: bool = False
) -> int | None:
    """Return the position of the label among `columns`, or None if there seems to be none.

    A column with one value must be named like a label, unless `one_class` is set, as for test data.
    """
    filled = [column for column in columns if column.filled]
    varying = [column for column in filled if not column.constant]
    named = _named_as_label(varying) or _named_as_label(filled) or _named_as_label(columns)
    if beside_text:
        found = named or _label_for_texts(varying) or _label_for_texts(filled if one_class else [])
    else:
        found = named or _label_for_features(filled if one_class else varying)
    if len(found) == 2 and _same_classes(table, *found):  # As `label` and `label_text` are.
        found = [min(found, key=lambda column: column.numeric)]
    if len(found) > 1:
        raise _ambiguous(table, "label", found)
    return found[0].position if found else None


def _named_as_label(columns: Sequence[Profile]) -> list[Profile]:
    return [column for column in columns if name_key(column.name) in LABEL]


def _ending_in(endings: frozenset[str], columns: Sequence[Profile]) -> list[Profile]:
    return [column for column in columns if endings.intersection(words(column.name)[-1:])]


def _label_for_texts(columns: Sequence[Profile]) -> list[Profile]:
    """Prefer a name such as `airline_sentiment`, then one such as `stars`, then a question."""
    classes = [column for column in columns if column.could_be_label]
    listed = [column for column in columns if column.lists]
    weak = [
        c for c in _ending_in(WEAK_LABEL, columns) if c.numeric or c in classes or len(columns) == 1
    ]
    weak = [column for column in weak if not names.is_detail_name(column.name)] or weak
    rated = [column for column in classes if RATING.intersection(words(column.name))]
    asked = [column for column in classes if names.is_question(column.name)]
    others = [c for c in columns if c.could_be_feature and not c.dates]  # Scores, or lists.
    return (
        _ending_in(LABEL, classes + listed)
        or _overall(weak)
        or _overall(rated)
        or _ending_in(WEAK_LABEL, listed)
        or asked
        or classes
        or (others if len(others) == 1 else [])
    )


def _overall(columns: list[Profile]) -> list[Profile]:
    """Of several ratings, prefer `Rating` or `Overall rating` to `Food rating`."""
    if not all(RATING.intersection(words(column.name)) for column in columns):
        return columns
    general = RATING | {"overall", "review"}
    return [column for column in columns if general.issuperset(words(column.name))] or columns


def _label_for_features(columns: Sequence[Profile]) -> list[Profile]:
    """By convention the label is the only column of words, or else the last or the first."""
    classes = [column for column in columns if column.could_be_label]
    hinted = _ending_in(LABEL, classes)
    weak = [c for c in _ending_in(WEAK_LABEL, classes) if c in (columns[0], columns[-1])]
    if weak or len(columns) < 2:
        return weak
    worded = [column for column in columns if not column.numeric]
    if len(worded) == 1 and worded[0].could_be_feature and worded[0] not in classes:
        classes = [*classes, *worded]  # In a tiny table, each class may occur only once.
    worded = [column for column in classes if not column.numeric]
    varying = [column for column in classes if column.distinct > 1 or not column.numeric]
    first, last = ([column] if column in varying else [] for column in (columns[0], columns[-1]))
    if last and (last[0] in worded or last[0] in hinted):
        return last
    if len(worded) == 1:  # It is ambiguous if the last column has only two or three values.
        return worded + [column for column in last if column.distinct <= 3 < column.filled / 4]
    if first and last and len(varying) == 2 < len(columns):
        return first + last
    return last or hinted or first or worded


def repeats_label(table: RawTable, column: Profile, label: Profile) -> bool:
    """Whether a column is the label under another name, as `species` is beside `target`."""
    named = not (LABEL | WEAK_LABEL).isdisjoint(words(column.name))
    return (
        named and len(table) >= limits.ROWS_TO_JUDGE_LABELS and _same_classes(table, column, label)
    )


def _same_classes(table: RawTable, one: Profile, other: Profile) -> bool:
    pairs = set(zip(table.cells[one.position], table.cells[other.position], strict=True))
    return len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}) < len(table)


def _ambiguous(table: RawTable, role: str, columns: Sequence[Profile]) -> InputError:
    """Return the error for several columns that could each be the text, or the label."""
    listed = some(table.column_name(column.position)[:80] for column in columns)
    joining = " Repeat it to join several." if role == "text" else ""
    return InputError(
        f"In {table.name}, the {role} could be any of {listed}.",
        fix=f"Choose one with --{role}-column, by its name or its position from 1.{joining}",
    )
