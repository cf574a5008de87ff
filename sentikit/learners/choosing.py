"""Choose between learners on held-out rows, as --tune and `auto` do, and score that choice."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from math import ceil
from typing import Any, TypeAlias

import numpy as np

from sentikit import limits
from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Array, Ints
from sentikit.classifiers.traits import Description, Traits
from sentikit.data.dataset import DataSummary
from sentikit.errors import InputError, suggest
from sentikit.features.corpus import Corpus, Rows, TrainingSet
from sentikit.features.settings import FeatureSettings
from sentikit.learners.folds import inner_folds, strata, with_few_labels
from sentikit.learners.learner import SHARED_SETTINGS, Learner
from sentikit.learners.metrics import merit
from sentikit.learners.spec import grid, plain
from sentikit.model.pipeline import Choice, HeldOut, Pipeline

Grid: TypeAlias = Mapping[str, Sequence[Any]]  # Values for each setting.
Fold: TypeAlias = tuple[Ints, Ints]  # The places to train on, and those held out.
Fitter: TypeAlias = Callable[[TrainingSet], Pipeline]
Answers: TypeAlias = Sequence[HeldOut]  # Each learner's, for the same rows.
Best: TypeAlias = Callable[[Answers], int]  # Returns the place of the best.

ENOUGH_ROWS = 10_000  # More held-out rows than this hardly change a choice or a temperature.
_FOLDS = 5
# Up to this many rows, a choice is scored by making it again in full in each of five folds.
# That takes six times as long, but with few rows `_score_choice`'s one inner fold is too small.
_NESTED_ROWS = 1_000
_MOST_KEPT = 12  # Fitted pipelines. A large grid's would fill the memory.


@dataclass(frozen=True, eq=False)
class Chooser(Learner):
    """Wraps `inner`, and makes some choice about it on held-out rows."""

    inner: Learner

    def candidates(self) -> list[Learner]:
        """Return each learner that it may fit."""
        return [self.inner]

    @property
    def traits(self) -> Traits:
        return replace(self.inner.traits, chooses=True, learns_from_sums=False)

    @property
    def features(self) -> FeatureSettings:
        return self.inner.features

    def defaults(self) -> dict[str, Any]:
        return self.inner.defaults()

    def describe(self, n_classes: int) -> list[Description]:
        paragraphs = [own for each in self.candidates() for own in each.describe(n_classes)]
        return list(dict.fromkeys(paragraphs))

    def check_settings(self) -> None:
        for each in self.candidates():
            each.check_settings()

    def check(self, data: DataSummary, n_rows: int) -> None:
        for each in self.candidates():
            each.check(data, n_rows)

    def bags_of_words(self) -> list[FeatureSettings]:
        return [settings for each in self.candidates() for settings in each.bags_of_words()]


@dataclass(frozen=True, eq=False)
class Tuned(Chooser):
    """Fits the cell of the grid that scores best when held out; of equals, the first."""

    values: Grid

    def candidates(self) -> list[Learner]:
        """Return a learner for each cell of the grid."""
        return [self.inner.where(**cell) for cell in grid(self.values)]

    def settings(self) -> dict[str, Any]:
        return {k: v for k, v in self.inner.settings().items() if k not in self.values}

    def learn(self, train: TrainingSet) -> Pipeline:
        dev = train.labelled.corpus.dev
        found = pick(self.candidates(), train, dev, partial(self._best, train.classes))
        if found is None:
            raise InputError(
                "There are too few training instances to tune on.", fix="Leave out --tune."
            )
        place, pipeline = found
        diagnostics = replace(pipeline.diagnostics, chosen=plain(grid(self.values)[place]))
        return replace(pipeline, diagnostics=diagnostics)

    def accuracy_by_epoch(self, train: TrainingSet, tested: Rows, **chosen: Any) -> list[float]:
        return self.inner.where(**chosen).accuracy_by_epoch(train, tested)

    def _best(self, classes: Sequence[str], held: Answers) -> int:
        merits = [merit(self.spec.metric, each.predicted, each.y, classes) for each in held]
        return merits.index(max(merits))


def tuned(learner: Learner, values: Grid) -> Learner:
    """Return `learner`, tuned over those of `values` that it takes."""
    own = {name: listed for name, listed in values.items() if learner.takes(name)}
    return Tuned(learner.spec, learner, own) if own and not learner.traits.chooses else learner


def check_grid(values: Grid, learners: Sequence[Learner], verb: str) -> None:
    """Refuse a setting to "vary" or "tune" that no learner takes, or that has no values."""
    cells, able = 1, [each for each in learners if verb == "vary" or not each.traits.chooses]
    if verb == "tune" and "start_from" in values:
        raise InputError("The starting model cannot be tuned.", fix="Compare them with --vary.")
    for name, listed in values.items():
        if not any(each.takes(name) for each in able):
            known = {*SHARED_SETTINGS, *(own for each in learners for own in each.defaults())}
            fix = "Name a model that has it; auto tunes itself."
            raise InputError(
                f"No model here has a setting {name!r} to {verb}.",
                fix=fix if name in known else suggest(name, sorted(known)),
            )
        if isinstance(listed, str) or not isinstance(listed, Sized) or not len(listed):
            raise InputError(f"{name} has no list of values to {verb}.", fix="Give one or more.")
        cells *= len(listed)
    if cells > limits.GRID_CELLS:
        raise InputError(
            f"The grid to {verb} has {cells:,} cells, past the limit of {limits.GRID_CELLS:,}.",
            fix="Give fewer values.",
        )


def cross_validate(
    learners: Sequence[Learner],
    train: TrainingSet,
    enough: int | None = ENOUGH_ROWS,
    most: int | None = None,
) -> list[HeldOut]:
    """Use five folds, or only as many as hold out `enough` rows. Empty if `train` is too small.

    `most` limits the number of labels that each fold learns from.
    """
    fits, seed = [learner.fit for learner in learners], learners[0].spec.seed
    folds = _first_folds(inner_folds(train, _FOLDS, seed), enough)
    return list(map(HeldOut.joined, zip(*_answers(fits, train, folds, most, seed), strict=True)))


def on_dev(pipelines: Iterable[Pipeline], dev: Corpus) -> list[HeldOut]:
    """Return the answers of each of `pipelines` for the data's dev part."""
    rows = dev.everything()
    return [answers_of(pipeline, rows, dev.y) for pipeline in pipelines]


def pick(
    learners: Sequence[Learner],
    train: TrainingSet,
    dev: Corpus | None,
    best: Best,
    enough: int | None = None,
) -> tuple[int, Pipeline] | None:
    """Fit the learner that is `best` on `dev`, or else in cross-validation. Return its place too.

    None if there are too few rows to choose on.
    """
    fit = lru_cache(_MOST_KEPT)(lambda learner: learner.fit(train))
    if dev is not None:
        place = best(on_dev(in_threads(fit, learners, train.jobs), dev))
        return place, fit(learners[place])
    if not (held := cross_validate(learners, train, enough)):
        return None
    place, choice = best(held), Choice([each.fit for each in learners], held, partial(_pick, best))
    return place, replace(fit(learners[place]), held_out=held[place], choice=choice)


def _pick(best: Best, choosing: Answers, tested: Answers) -> HeldOut:
    return tested[best(choosing)]


def answers_of(pipeline: Pipeline, rows: Rows, y: Array) -> HeldOut:
    """Apply `pipeline` to `rows`, whose classes are `y`."""
    scores = pipeline.scores(rows)
    return HeldOut(y, scores, pipeline.decide(rows, scores))


def measure(learner: Learner, pipeline: Pipeline, train: TrainingSet) -> HeldOut | None:
    """Return answers for rows that played no part in fitting or choosing what gave them."""
    try:
        if pipeline.choice and len(pipeline.choice.held[0].y) > _NESTED_ROWS:
            return _score_choice(pipeline.choice, train, learner.spec.seed)
        return next(iter(cross_validate([learner], train)), None)
    except InputError:  # The learner fitted all the rows, so a part of them is too small for it.
        return None


def _score_choice(choice: Choice, train: TrainingSet, seed: int) -> HeldOut | None:
    """Return held-out answers from a choice that never saw the rows that it is tested on.

    This is nested cross-validation with one inner fold. Folds are paired, and the learners are
    fitted without both; each fold of a pair then makes the choice for the other. The outer fits
    are those that `choice` has already made, so five folds take three more fits, on fewer rows.
    """
    folds, classes = inner_folds(train, _FOLDS, seed), strata(train.y)
    if len(folds) < 3:
        return None
    sizes = [len(held) for _, held in _first_folds(folds, ENOUGH_ROWS)]
    pairs = [(folds[k], folds[(k + 1) % len(folds)]) for k in range(0, len(sizes), 2)]
    inner = []
    for (kept, held), (other_kept, other_held) in pairs:
        rest = np.intersect1d(kept, other_kept)
        lost = kept[~np.isin(classes[kept], classes[rest])]  # A class may lie in these two alone.
        inner.append((np.union1d(rest, lost), np.append(other_held, held)))
    answers, scored, start = _answers(choice.fits, train, inner, ENOUGH_ROWS, seed), [], 0
    for k, size in enumerate(sizes):
        partner = slice(-size) if k % 2 == 0 else slice(size, None)
        choosing = [each.part(partner) for each in answers[k // 2]]
        tested = [each.part(slice(start, start + size)) for each in choice.held]
        scored.append(choice.rule(choosing, tested))
        start += size
    return HeldOut.joined(scored)


def _first_folds(folds: list[Fold], enough: int | None) -> list[Fold]:
    return folds[: ceil(enough / len(folds[0][1]))] if folds and enough else folds


def _answers(
    fits: Sequence[Fitter], train: TrainingSet, folds: list[Fold], most: int | None, seed: int
) -> list[list[HeldOut]]:
    """Return, for each fold, each learner's answers."""

    def one_fold(fold: Fold) -> list[HeldOut]:
        part = with_few_labels(train.part(fold[0]), most, seed)
        held = train.labelled.take(fold[1])
        return [answers_of(fit(part), held, train.y[fold[1]]) for fit in fits]

    return list(track(in_threads(one_fold, folds, train.jobs), "Inner folds", len(folds)))
