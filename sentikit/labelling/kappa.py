"""`agreement`: how far raters agree, beyond chance: Cohen (1960) and Fleiss (1971).

Item i has n_i ratings, and n_ic of them are the label c.

    P_i = Σ_c n_ic (n_ic − 1) / (n_i (n_i − 1))    the share of its pairs that agree      (1)
    P_o = the mean of P_i                          observed agreement                     (2)
    P_e = Σ_c p_c²                                 Fleiss: p_c is c's share of ratings    (3)
    P_e = Σ_c a_c b_c                              Cohen: each rater's own shares         (4)
    κ   = (P_o − P_e) / (1 − P_e)                                                         (5)
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sentikit import limits
from sentikit._support.display import Paragraph, ShownAsParagraphs, TextTable, counted, shorten
from sentikit._support.progress import tell
from sentikit._support.types import Floats, Ints
from sentikit.data.options import Name, Reading, Relabel, Source
from sentikit.data.ratings import LAYOUT, Ratings, read_ratings
from sentikit.errors import InputError, require_choice

if TYPE_CHECKING:
    from pandas import DataFrame

_ITEMS_SHOWN, _LABELS_SHOWN = 10, 7
_CHANCE_KAPPA = 0.05  # Below this, κ is no evidence for a layout.


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(ShownAsParagraphs):
    """What `sentikit.agreement` returns. It prints with its working.

    A κ is None if it is undefined: when every rating is the same, or for Cohen's κ, when there
    are more than two raters or only their counts are known.
    """

    labels: tuple[str, ...]
    item_names: tuple[str, ...]
    rater_names: tuple[str, ...]
    by_item: Ints  # (items, labels): n_ic.
    by_rater: Ints  # (raters, labels): how often each rater gave each label.
    notes: tuple[str, ...]
    raters_in: str | None = None  # The table's "columns" or "rows".

    @property
    def items(self) -> int:
        """The number of items that have two or more ratings."""
        return len(self.item_names)

    @property
    def raters(self) -> int:
        """The number of raters; if only counts are known, the most that any item has."""
        return len(self.rater_names) or int(self.by_item.sum(axis=1).max())

    @property
    def observed(self) -> float:
        """The chance that two of an item's raters agree."""
        return float(self._item_agreement().mean())  # (2)

    @property
    def fleiss_kappa(self) -> float | None:
        """Agreement beyond chance, where chance draws from all the ratings together."""
        return self._kappa(self._fleiss_chance())

    @property
    def cohen_kappa(self) -> float | None:
        """Two raters' agreement beyond chance, where chance follows each one's own shares."""
        return self._kappa(self._cohen_chance()) if len(self.by_rater) == 2 else None

    def to_dict(self) -> dict[str, Any]:
        """Return what `sentikit agreement --json` prints."""
        return {
            "items": self.items,
            "raters": self.raters,
            "observed": self.observed,
            "fleiss_kappa": self.fleiss_kappa,
            "cohen_kappa": self.cohen_kappa,
            "fleiss_chance": self._fleiss_chance(),
            "cohen_chance": self._cohen_chance() if len(self.by_rater) == 2 else None,
            "ratings": dict(zip(self.labels, self.by_item.sum(axis=0).tolist(), strict=True)),
            "notes": list(self.notes),
        }

    def to_frame(self) -> "DataFrame":
        """Return a row for each item: its count of each label, then its agreement."""
        import pandas

        frame = pandas.DataFrame(self.by_item, pandas.Index(self.item_names, name="item"))
        frame[len(self.labels)] = self._item_agreement()
        return frame.set_axis([*self.labels, "agreement"], axis=1)

    def _item_agreement(self) -> Floats:
        n_ic, n_i = self.by_item, self.by_item.sum(axis=1)
        return np.asarray((n_ic * (n_ic - 1)).sum(axis=1) / (n_i * (n_i - 1)))  # (1)

    def _fleiss_chance(self) -> float:
        return float((_shares(self.by_item.sum(axis=0)) ** 2).sum())  # (3)

    def _cohen_chance(self) -> float:
        return float(_shares(self.by_rater[0]) @ _shares(self.by_rater[1]))  # (4)

    def _kappa(self, chance: float) -> float | None:
        return (self.observed - chance) / (1 - chance) if chance < 1 else None  # (5)

    def _paragraphs(self) -> Iterator[Paragraph]:
        where = f" (the {self.raters_in})" if self.raters_in else ""
        items, raters = counted(self.items, "item"), counted(self.raters, "rater")
        yield [f"{items}, {raters}{where}, {counted(len(self.labels), 'label')}."]
        yield self._item_table()
        yield [f"Observed agreement, the mean share of agreeing pairs: {self.observed:.4f}"]
        squares = [f"{p:.4f}²" for p in _shares(self.by_item.sum(axis=0))]
        yield self._working("Fleiss'", squares, self._fleiss_chance())
        if len(self.by_rater) == 2:
            products = [f"{a:.4f} × {b:.4f}" for a, b in _shares(self.by_rater).T]
            yield self._working("Cohen's", products, self._cohen_chance())

    def _working(self, name: str, terms: list[str], chance: float) -> list[str]:
        total = " + ".join(terms[:_LABELS_SHOWN]) + (" + …" if terms[_LABELS_SHOWN:] else "")
        result = "is undefined, because every rating is the same."
        if (kappa := self._kappa(chance)) is not None:
            result = f"= ({self.observed:.4f} − {chance:.4f}) / (1 − {chance:.4f}) = {kappa:.4f}"
        return [f"{name} chance agreement = {total} = {chance:.4f}", f"{name} κ {result}"]

    def _item_table(self) -> TextTable:
        labels = [shorten(label, 20) for label in self.labels[:_LABELS_SHOWN]]
        width, totals = len(labels), self.by_item.sum(axis=0)
        shown = zip(
            self.item_names[:_ITEMS_SHOWN], self.by_item, self._item_agreement(), strict=False
        )
        rows = [
            [shorten(name, 40), *(f"{n:,}" for n in counts[:width]), f"{agreement:.4f}"]
            for name, counts, agreement in shown
        ]
        if self.items > _ITEMS_SHOWN:
            rows.append([f"and {self.items - _ITEMS_SHOWN:,} more", *[""] * (width + 1)])
        rows.append(["Total", *(f"{n:,}" for n in totals[:width]), ""])
        rows.append(["Share", *(f"{p:.4f}" for p in _shares(totals)[:width]), ""])
        return TextTable(["Item", *labels, "Agreeing pairs"], rows, "l" + "r" * (width + 1))


def measure_agreement(ratings: Ratings, raters_in: str | None) -> Agreement:
    """Count the labels of the items that have two or more ratings."""
    raters_in, labels = raters_in or _find_raters(ratings), tuple(ratings.labels)
    items, raters, given = ratings.rows, ratings.columns, ratings.cells
    if raters_in == "rows":
        items, raters, given = raters, items, given.T
    by_item = given if raters_in == "counts" else _count_rows(given, len(labels))
    kept, notes = np.flatnonzero(by_item.sum(axis=1) >= 2), list(ratings.notes)
    if not len(kept):
        raise InputError("No item has ratings from two raters.", fix=LAYOUT)
    if lone := len(items) - len(kept):
        notes.append(f"Left out {counted(lone, 'item')} with fewer than two ratings.")
    names = tuple(items[i] for i in kept)
    if raters_in == "counts":
        return Agreement(labels, names, (), by_item[kept], by_item[:0], tuple(notes))
    by_rater = _count_rows(given[kept].T, len(labels))
    active = np.flatnonzero(by_rater.any(axis=1))
    if absent := len(raters) - len(active):
        notes.append(f"Left out {counted(absent, 'rater')} with no rating to compare.")
    if blanks := len(active) * len(kept) - int(by_rater.sum()):
        notes.append(f"Skipped {counted(blanks, 'missing rating')}.")
    present = tuple(raters[r] for r in active)
    return Agreement(
        labels, names, present, by_item[kept], by_rater[active], tuple(notes), raters_in
    )


def _find_raters(ratings: Ratings) -> str:
    """Say whether the raters are the "columns" or the "rows", if the header and the cells agree.

    Items differ more than raters do, so κ is usually higher when the table is read the right way.
    """
    if ratings.named == "columns" or min(ratings.cells.shape) < 2:
        return ratings.named or "columns"
    as_columns, as_rows = (
        measure_agreement(ratings, way).fleiss_kappa or 0 for way in ("columns", "rows")
    )
    if (as_rows > max(as_columns, _CHANCE_KAPPA)) != (ratings.named == "rows"):
        raise InputError(
            "It is not clear whether the raters are the table's columns or its rows.",
            fix="Use --raters columns if each rater has a column, or else --raters rows.",
        )
    return ratings.named or "columns"


def _count_rows(given: Ints, n_labels: int) -> Ints:
    limits.check_dense(len(given), n_labels, "The table of counts", "Merge some labels.")
    return np.array([np.bincount(row[row >= 0], minlength=n_labels) for row in given], ndmin=2)


def _shares(counts: Ints) -> Floats:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


def agreement(
    table: Source,
    raters: str | None = None,
    *,
    id_column: Name | None = None,
    feature_columns: Sequence[Name] = (),
    ignore_columns: Sequence[Name] = (),
    relabel: Relabel | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: Name | Sequence[Name] | None = None,
) -> Agreement:
    """Measure how far raters agree, by Fleiss' κ and, for two raters, Cohen's κ.

    Parameters
    ----------
    table
        A file, a DataFrame, a dict of columns or a list of rows. A blank cell is a missing rating.
    raters
        "columns" if each rater has a column and each item a row; "rows" for the reverse; "counts"
        if each label has a column that counts its raters. By default the layout is found from the
        table, which may also have a row for each rating.
    id_column
        The column that names each row. Columns of ids or texts are found if it is not given.
    feature_columns, ignore_columns
        The columns of ratings to use, or to leave out.

    The other arguments mean what they do for `load`.

    Examples
    --------
    The raters agree on 3 of 4 items, and by chance would agree on ½ · ¼ + ½ · ¾ = ½.

    >>> votes = {"Ann": ["pos", "pos", "neg", "neg"], "Bo": ["pos", "neg", "neg", "neg"]}
    >>> agreement(votes).cohen_kappa
    0.5
    """
    require_choice("raters", raters or "columns", ("columns", "rows", "counts"))
    reading = Reading(
        id_column=id_column,
        feature_columns=feature_columns,
        ignore_columns=ignore_columns,
        relabel=relabel,
        encoding=encoding,
        delimiter=delimiter,
        sheet=sheet,
    )
    result = measure_agreement(read_ratings(table, raters, reading), raters)
    tell(result.notes)
    return result
