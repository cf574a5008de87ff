"""Choose a learner's settings on the data's dev part, or else by inner cross-validation."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sentikit import limits
from sentikit._support.threads import in_threads
from sentikit.classifiers.traits import Description
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError, suggest
from sentikit.features.corpus import TrainingSet
from sentikit.features.settings import FeatureSettings
from sentikit.learners.choosing import answers_of, cross_validate, pick
from sentikit.learners.learner import SHARED_SETTINGS, Chooser, Learner
from sentikit.learners.metrics import merit
from sentikit.learners.spec import grid, plain
from sentikit.model.pipeline import HeldOut, Pipeline

Grid = Mapping[str, Sequence[Any]]  # Values for each setting.


@dataclass(frozen=True, eq=False)
class Tuned(Chooser):
    """Fits the cell of the grid that scores best when held out; of equals, the first."""

    values: Grid

    def cells(self) -> list[Learner]:
        """Return a learner for each cell of the grid."""
        return [self.inner.where(**cell) for cell in grid(self.values)]

    def describe(self, n_classes: int) -> list[Description]:
        return list(dict.fromkeys(own for cell in self.cells() for own in cell.describe(n_classes)))

    def settings(self) -> dict[str, Any]:
        return {k: v for k, v in self.inner.settings().items() if k not in self.values}

    def check_settings(self) -> None:
        for cell in self.cells():
            cell.check_settings()

    def check(self, data: DataSummary, n_rows: int) -> None:
        for cell in self.cells():
            cell.check(data, n_rows)

    def bags_of_words(self) -> list[FeatureSettings]:
        return [settings for cell in self.cells() for settings in cell.bags_of_words()]

    def learn(self, train: TrainingSet) -> Pipeline:
        cells, best = self.cells(), partial(self._best, train.classes)
        if (dev := train.labelled.corpus.dev) is not None:
            rows = dev.everything()

            def on_dev(cell: Learner) -> HeldOut:
                return answers_of(cell.fit(train), rows, dev.y)

            place = best(list(in_threads(on_dev, cells, train.jobs)))
            pipeline = cells[place].fit(train)  # Keeping every cell's fit would fill the memory.
        elif held := cross_validate(cells, train):
            place, pipeline = pick(cells, held, train, best)
        else:
            raise InputError(
                "There are too few training instances to tune on.", fix="Leave out --tune."
            )
        diagnostics = replace(pipeline.diagnostics, chosen=plain(grid(self.values)[place]))
        return replace(pipeline, diagnostics=diagnostics)

    def _best(self, classes: Sequence[str], held: Sequence[HeldOut]) -> int:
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
