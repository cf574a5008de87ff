"""Find the tested texts that a model has met: in its training part, or before it was saved."""

from dataclasses import replace
from functools import partial

import numpy as np

from sentikit._support.types import Bools, Ints
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError
from sentikit.experiment.candidates import Candidate
from sentikit.experiment.plan import Plan
from sentikit.experiment.splits import Split
from sentikit.features.corpus import Corpus, Rows
from sentikit.features.duplicates import copies_of, first_copies
from sentikit.model.model import Model

_FEWEST_ROWS = 20


def without_seen(
    candidates: list[Candidate], corpus: Corpus, split: Split, data: DataSummary, plan: Plan
) -> tuple[list[Candidate], Split]:
    """Leave out a model that has seen nearly all the tested rows; else the rows that it has seen.

    Those rows are left out for every model, so that all are compared on the same ones.
    """
    tested, n = Rows(corpus, split.tested), len(split.tested)
    kept, unseen, said = [], np.ones(n, np.bool_), []
    for candidate in candidates:
        seen = np.zeros(n, np.bool_)
        for name, model in candidate.learner.trained_models.items():
            seen = tested.cache.get(model, partial(_seen_by, model, tested, data))
            fact = f"{name} was trained on {seen.sum():,} of the {n:,} instances to test"
        if not seen.any():
            kept.append(candidate)
        elif (unseen & ~seen).sum() < min(_FEWEST_ROWS, n / 2):
            who = "it" if candidate.id == name else candidate.id
            said.append(f"{fact}, so {who} gets no score.")
        else:
            said.append(f"{fact}, so no model is scored on those.")
            kept.append(candidate)
            unseen &= ~seen
    if said and not plan.predictions and all(c.learner.traits.is_baseline for c in kept):
        raise InputError(
            said[0], fix="Test on other data. `sentikit inspect MODEL` shows any held-out scores."
        )
    return kept, replace(split.only(unseen), left_out=tuple(dict.fromkeys(said)))


def leaked(corpus: Corpus, split: Split) -> Ints:
    """For each tested row, return a copy of it that its fold trains on, or −1."""
    has_text = any(column.kind == "text" for column in corpus.columns)
    first, twin = (copies_of if has_text else first_copies)(corpus), np.full(len(split.tested), -1)
    for number, trained in enumerate(split.trained if split.kind != "saved" else ()):
        own, known = split.fold == number, np.full(len(first), -1)
        known[first[trained]] = trained
        twin[own] = known[first[split.tested[own]]]
    return twin


def _seen_by(model: Model, tested: Rows, data: DataSummary) -> Bools:
    """Format 1 files and models of numbers have only a hash of their whole training data."""
    origin, fingerprint = model.about.get("trained_on"), data.test_fingerprint
    if isinstance(origin, dict) and fingerprint and origin.get("sha256") == fingerprint():
        return np.ones(len(tested), np.bool_)
    if data.kind == "text":
        return np.concatenate(tested.corpus.in_parts(tested, partial(_has_seen, model)))
    return np.zeros(len(tested), np.bool_)


def _has_seen(model: Model, rows: Rows) -> Bools:
    return model.has_seen(rows.samples())
