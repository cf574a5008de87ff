"""Find the stars or the sentiment labels that a file already has, and read their scale."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Floats
from sentikit.data.cells import is_missing
from sentikit.data.labels import split_labels
from sentikit.data.names import LABEL, RATING, column_number, is_detail_name, words
from sentikit.data.options import Reading, Relabel
from sentikit.data.schema.classes import find_classes
from sentikit.data.table import RawTable
from sentikit.errors import InputError, quoted, some
from sentikit.model.sentiments import clear_sign, named_side, scale_of

_STARS = RATING | set(words("ratings bewertung sterne estrellas étoiles 评分 評価 оценка"))
_MAYBE_STARS = {"score", "overall", "grade", "note", "nota", "voto", "puan", "ocena"}
_VERDICTS = LABEL | {"recommended", "liked", "voted"}
_GENERAL = _STARS | _MAYBE_STARS | _VERDICTS | {"review", "user", "customer", "your"}
# A column with one of these words holds a program's guess, or is not about the writer's opinion.
_NOT_THE_WRITERS = {
    "predicted", "prediction", "pred", "model", "vader", "textblob", "confidence", "average", "avg",
    "mean", "count", "helpful", "helpfulness",
}  # fmt: skip
_OUT_OF = re.compile(r"(?:/|out of) ?(5|10)\b")
_LEAST_FILLED, _LEAST_READ = 0.2, 0.95  # Shares of the rows, and of the filled cells.
_ENOUGH_TO_JUDGE = 30  # With fewer texts, a column is taken at its name.
_CLEARLY_POSITIVE = 0.3  # The mean of P(positive) − P(negative).


@dataclass(frozen=True, eq=False)
class Rated:
    """What the writers themselves said, for each row of a table. NaN is a row with no value."""

    column: str
    sides: Floats  # −1, 0 or 1.
    ratings: Floats | None = None  # Higher is better. None if the column holds labels.
    top: int = 0  # The best rating.
    meaning: str = ""  # Which ratings are negative and which positive.

    @property
    def unit(self) -> str:
        """What the ratings are counted in."""
        return "stars" if self.top == 5 else "points"


def find_rated(table: RawTable, leaning: Floats, taken: Collection[int | None]) -> Rated | None:
    """Return the ratings or labels that the table seems to have, if the texts bear them out.

    `leaning` is how positive each row's text reads, from −1 to 1, or NaN. Ratings come before
    labels, and `Rating` before `Food rating`.
    """
    found = []
    for at, name in enumerate(table.header):
        parts = set(words(name))
        if at in taken or parts & _NOT_THE_WRITERS or is_detail_name(name):
            continue
        if parts & (_STARS | _MAYBE_STARS | _VERDICTS) or column_number(name):
            rated = _read(name, table.cells[at], leaning, trusted=bool(parts & _STARS))
            if rated and np.isfinite(rated.sides).mean() >= _LEAST_FILLED:
                found.append(((rated.ratings is None, not parts <= _GENERAL, at), rated))
    if not found:
        return None
    _, best = min(found, key=lambda each: each[0])
    kind = "sentiment labels" if best.ratings is None else "ratings"
    tell([f"Took {quoted(best.column)} as the {kind}. To ignore it, give --rating-column none."])
    return best


def read_rated(table: RawTable, at: int, leaning: Floats, relabel: Relabel | None) -> Rated:
    """Read the column that the user named."""
    name, cells = table.column_name(at), table.cells[at]
    if relabel:
        labels = find_classes(Counter(cells), Reading(relabel=relabel), quoted(name)).labels
        cells = [str(labels.get(cell, "")) for cell in cells]
    if rated := _read(name, cells, leaning, trusted=True):
        return rated
    raise InputError(
        f"Cannot tell which values of {quoted(name)} are negative and which positive: it has "
        f"{some(sorted(set(filter(str.strip, cells))), 6) or 'none'}.",
        fix="Say what they mean, as in --relabel 0..49=neg --relabel 50..100=pos.",
    )


def _read(name: str, cells: Sequence[str], leaning: Floats, *, trusted: bool) -> Rated | None:
    """Read labels or ratings. If `trusted`, higher is better unless the texts show otherwise."""
    counts = Counter(cell for cell in cells if not is_missing(cell) and cell != "[]")
    if not counts or len(counts) > 200:
        return None

    def column(meanings: Mapping[str, float | None]) -> Floats | None:
        read = sum(counts[cell] for cell, meaning in meanings.items() if meaning is not None)
        if read < _LEAST_READ * counts.total():
            return None
        return np.array([meanings.get(cell) for cell in cells], float)

    named = {cell: named_side(",".join(split_labels(cell, None))) for cell in counts}
    if (sides := column(named)) is not None:  # doccano writes a label as a list of one.
        return Rated(name, sides)
    values = column({c: None if (s := scale_of([c])) is None else s[0] for c in counts})
    if values is None or not (direction := _direction(values, leaning, trusted)):
        return None
    low, high = np.nanmin(values), np.nanmax(values)
    is_stars = not _STARS.isdisjoint(words(name)) and low >= 1
    if high <= (1 if is_stars else 2) and not (is_stars and low == high):  # Such as 0 and 1.
        labelled = low < high and len(counts) <= 3
        return Rated(name, direction * np.sign(values - (low + high) / 2)) if labelled else None
    stated = max((int(top) for cell in counts for top in _OUT_OF.findall(cell)), default=0)
    return _on_scale(name, values, leaning, direction, stated) if low >= 0 and high <= 10 else None


def _direction(values: Floats, leaning: Floats, trusted: bool) -> int:
    """Return 1 if higher values go with happier texts, −1 if with unhappier, and 0 if neither."""
    both = np.isfinite(values) & np.isfinite(leaning)
    values, leaning = values[both], leaning[both]
    if sign := clear_sign(values, leaning):
        return sign
    if len(values) < _ENOUGH_TO_JUDGE or np.ptp(values) <= 1 or not np.ptp(leaning):
        return int(trusted)
    return int(trusted and np.corrcoef(values, leaning)[0, 1] * np.sqrt(len(values)) > 1)


def _on_scale(name: str, values: Floats, leaning: Floats, direction: int, stated: int) -> Rated:
    """Sort ratings into negative, neutral and positive."""

    def reads(rating: float) -> float:
        own = leaning[(values == rating) & np.isfinite(leaning)]
        return direction * float(own.mean()) if len(own) else np.nan

    high = float(np.nanmax(values))
    top = stated or (5 if high <= 5 else 10)
    seen = np.isfinite(values).sum() >= _ENOUGH_TO_JUDGE
    if not stated and seen and high in (3, 4, 6, 7) and reads(high) > _CLEARLY_POSITIVE:
        top = int(high)  # A shorter scale, and not an export of the worst reviews alone.
    if top == 5 and not reads(0) < -_CLEARLY_POSITIVE:  # Sites write 0 for "not rated".
        values = np.where(values == 0, np.nan, values)
    bottom = 0 if np.nanmin(values) == 0 else 1
    ratings = values if direction > 0 else top + bottom - values
    if top == 10:  # The Net Promoter Score has its own well-known bands.
        worst, best = (6, 9) if {"nps", "recommend"} & set(words(name)) else (4, 7)
    else:
        middle = 3 if top == 5 else (top + bottom) / 2
        worst, best = int(np.ceil(middle)) - 1, int(middle) + 1
    sides = np.where(np.isnan(ratings), np.nan, 1.0 * (ratings > best - 0.5))
    sides[ratings < worst + 0.5] = -1
    meaning = f"{worst} or less out of {top} is negative, and {best} or more is positive"
    if direction < 0:
        meaning = f"the texts show that lower is better, so the scale is reversed; then {meaning}"
    return Rated(name, sides, ratings, top, meaning)
