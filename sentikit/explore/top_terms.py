"""`rank`: each class's highest-scoring terms, with the counts behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from sentikit._support.display import ShownAsTable, TextTable
from sentikit._support.validation import check_settings
from sentikit.data.options import Reading, Source
from sentikit.errors import InputError
from sentikit.features.chain import learn_features
from sentikit.features.corpus import TrainingSet
from sentikit.features.ranking import MEASURES, Tables, chi2, mi, mi_parts
from sentikit.features.settings import FeatureSettings
from sentikit.features.steps import Namer
from sentikit.learners.dataset_corpus import make_corpus, read_to_explore
from sentikit.learners.making import shared_spec
from sentikit.model.accepting import Options, split_options
from sentikit.text.tokeniser import normalise

if TYPE_CHECKING:
    from distributed import Client
    from pandas import DataFrame


@dataclass(frozen=True)
class RankedTerm:
    """A term under a class. For a numeric feature, the term is being on one `side` of a `cut`."""

    term: str
    label: str
    cells: tuple[int, int, int, int]  # A, B, C, D
    chi2: float
    mi: float
    cut: float | None = None
    side: str = ">"  # Or "≤".

    @property
    def wording(self) -> str:
        """The term; for a numeric feature, with the side of the cut that goes with the class."""
        return self.term if self.cut is None else f"{self.term} {self.side} {self.cut:.4g}"

    def working(self) -> str:
        """Work both formulas through with the numbers."""
        A, B, C, D = self.cells
        rows = [["with it", f"A = {A}", f"B = {B}"], ["without it", f"C = {C}", f"D = {D}"]]
        N = A + B + C + D
        sums = (A, A + B, A + C), (B, A + B, B + D), (C, C + D, A + C), (D, C + D, B + D)
        parts = mi_parts(*np.array(self.cells, float))
        summands = [
            f"{cell}/{N} · log₂({N} · {cell} / ({row} · {column}))".ljust(48) + f"{part:+.6f}"
            for (cell, row, column), part in zip(sums, parts, strict=True)
        ]
        table = TextTable([self.wording, self.label, f"not {self.label}"], rows, "lrr").text()
        total = "\n   + ".join(summands)
        return (
            f"{table}\n\n"
            "χ² = N (AD − CB)² / ((A + C)(B + D)(A + B)(C + D))\n"
            f"   = {N} · ({A} · {D} − {C} · {B})² / ({A + C} · {B + D} · {A + B} · {C + D})\n"
            f"   = {self.chi2:.6f}\n\n"
            "MI = Σ cell/N · log₂(N · cell / (row · column))\n"
            f"   = {total}\n"
            f"   = {self.mi:.6f} bits"
        )


@dataclass(frozen=True, repr=False)
class Ranking(ShownAsTable):
    """The best terms of each class, best first."""

    terms: tuple[RankedTerm, ...]
    labels: tuple[str, ...]

    def __iter__(self) -> Iterator[RankedTerm]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, place: int) -> RankedTerm:
        return self.terms[place]

    def to_dict(self) -> dict[str, Any]:
        """Return the output of `sentikit rank --json`."""
        terms = [
            {"term": t.term, "class": t.label, "cells": list(t.cells), "chi2": t.chi2, "mi": t.mi}
            | ({} if t.cut is None else {"cut": t.cut, "side": t.side})
            for t in self.terms
        ]
        return {"terms": terms}

    def to_frame(self) -> "DataFrame":
        """Return a row for each term and class, with its 2 × 2 table and its scores."""
        import pandas

        rows = [(t.wording, t.label, *t.cells, t.chi2, t.mi) for t in self.terms]
        return pandas.DataFrame(rows, columns=["term", "class", *"ABCD", "chi2", "mi"])

    def _table(self) -> TextTable:
        rows = [
            [t.label, t.wording, *map(str, t.cells), f"{t.chi2:.3f}", f"{t.mi:.6f}"]
            for t in sorted(self.terms, key=lambda term: self.labels.index(term.label))
        ]
        return TextTable(["Class", "Term", "A", "B", "C", "D", "χ²", "MI (bits)"], rows, "llrrrrrr")


def rank(
    data: Source,
    by: str = "chi2",
    *,
    top: int = 20,
    show: str | None = None,
    jobs: int | None = None,
    client: "Client | None" = None,
    **options: Unpack[Options],
) -> Ranking:
    """List the `top` terms of each class by "chi2" or "mi", with their 2 × 2 tables.

    With `show`, list that one term under every class. The rest is as for `evaluate`.
    """
    check_settings(by=by, top=top, jobs=jobs)
    if client is not None:
        from sentikit.distributed.shard_fitting import count_shards

        reading, given = split_options(options)
        counts = count_shards(client, data, Reading(**reading), shared_spec(given))
        return rank_tables(*counts, by, top, show)
    dataset, settings = read_to_explore(data, options)
    return rank_terms(make_corpus(dataset, jobs).training(), settings, by, top, show)


def rank_terms(
    train: TrainingSet, settings: FeatureSettings, by: str, top: int, show: str | None = None
) -> Ranking:
    """Rank the features of `train`; or give the tables of the one term to `show`."""
    features = learn_features(train, settings)
    return rank_tables(features.tables(train, by), features.names, train.classes, by, top, show)


def rank_tables(
    tables: Tables, names: Namer, classes: Sequence[str], by: str, top: int, show: str | None
) -> Ranking:
    """List each class's `top` terms. A term is listed under a class only where AD > BC."""
    shown = None if show is None else _find(show, names(np.arange(tables.A.shape[1])))
    found = []
    for c, label in enumerate(classes):
        A, B, C, D = cells = tables.cells(c)
        cuts = np.full(len(A), np.nan) if tables.cuts is None else tables.cuts[c]
        if shown is None:  # Either side of a numeric feature's cut may go with the class.
            leaning = np.flatnonzero((A * D > B * C) | ((A * D < B * C) & ~np.isnan(cuts)))
            scores = MEASURES[by](*(cell[leaning] for cell in cells))
            best = leaning[np.argsort(-scores, kind="stable")[:top]]
        else:
            best = np.array([shown])
        for j, term in zip(best, names(best), strict=True):
            cut = None if np.isnan(cuts[j]) else float(cuts[j])
            found.append(_ranked(term, label, [cell[j] for cell in cells], cut))

    def order(t: RankedTerm) -> tuple[float, str, bool]:
        return -getattr(t, by), t.term, t.cells[0] * t.cells[3] <= t.cells[1] * t.cells[2]

    return Ranking(tuple(sorted(found, key=order)), tuple(classes))


def _ranked(term: str, label: str, cells: list[Any], cut: float | None) -> RankedTerm:
    (A, B, C, D), scores = map(int, cells), (float(chi2(*cells)), float(mi(*cells)))
    if cut is not None and A * D < B * C:
        return RankedTerm(term, label, (C, D, A, B), *scores, cut, "≤")
    return RankedTerm(term, label, (A, B, C, D), *scores, cut)


def _find(typed: str, names: list[str]) -> int:
    for spelling in (typed, " ".join(normalise(typed).split())):
        if spelling in names:
            return names.index(spelling)
    raise InputError(
        f"There is no term {typed!r} in the data.",
        fix="Type it as `sentikit rank` lists it; a phrase needs --ngrams.",
    )
