"""The models that an evaluation compares, and which of the tested texts they have already met."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from sentikit._support.types import Bools, Estimator
from sentikit.classifiers.traits import Description, Traits
from sentikit.data.dataset import DataSummary
from sentikit.errors import InputError
from sentikit.experiment.plan import Plan
from sentikit.experiment.splits import Split
from sentikit.features.corpus import Corpus, Rows
from sentikit.learners import MODELS
from sentikit.learners.choosing import check_grid, tuned
from sentikit.learners.learner import Learner
from sentikit.learners.making import make_learner, name_of
from sentikit.learners.saved import Saved
from sentikit.learners.spec import ModelSpec, grid, plain, worded
from sentikit.learners.starting import started
from sentikit.model.model import Model
from sentikit.model.opening import is_built_in, load_model

ModelLike: TypeAlias = str | PathLike[str] | Model | Estimator
Models: TypeAlias = ModelLike | Sequence[ModelLike] | Mapping[str, ModelLike]
_FEWEST_ROWS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Candidate:
    """One entry of the comparison."""

    id: str
    name: str
    learner: Learner
    varied: Mapping[str, Any] = field(default_factory=dict, kw_only=True)  # Its cell of the grid.

    @property
    def traits(self) -> Traits:
        """What kind of model it is."""
        return self.learner.traits


class Submitted(Learner):
    """Stands for the classifier whose answers are in the file that its spec names."""

    traits = Traits("nothing", learns=False, is_submitted=True)

    def describe(self, n_classes: int) -> list[Description]:
        sentence = "holds the answers of a classifier that was run elsewhere, and is only scored"
        return [Description(f"the submitted file {self.spec.name}", sentence)]

    def settings(self) -> dict[str, Any]:
        return {}


def default_models(data: DataSummary, options: Mapping[str, Any]) -> list[str]:
    """Return the models that suit `data`, under the feature `options`."""
    if options.get("start_from") is not None:
        return ["auto"]  # With few labels, every model would give the starting model's answers.
    wide = data.has_text or len(data.columns) > 10_000
    bayes = ["multinomial-nb", "bernoulli-nb"] if data.kind == "text" else []
    if options.get("reduce") is not None or not wide:
        bayes = ["gaussian-nb"]
    return [*bayes, "logistic", "perceptron"]


def open_models(models: Models | None, shared: ModelSpec) -> list[Candidate]:
    """Name each of `models`, and make its learner."""
    if isinstance(models, Mapping):
        return [_open(str(name), model, shared) for name, model in models.items()]
    listed: Sequence[Any] = models if isinstance(models, list | tuple) else [models]
    return [
        _open(fspath(model) if isinstance(model, str | PathLike) else name_of(model), model, shared)
        for model in listed
        if model is not None
    ]


def _open(name: str, model: ModelLike, shared: ModelSpec) -> Candidate:
    if isinstance(model, Model):
        return Candidate(name, name, Saved(ModelSpec(name), model))
    if isinstance(model, PathLike) or (isinstance(model, str) and _names_a_file(model)):
        built_in = is_built_in(model)
        saved = Saved(ModelSpec(name), load_model(model, neutral=built_in), built_in)
        return Candidate(name, name, saved)
    return Candidate(name, name, make_learner(model, shared))


def _names_a_file(model: str) -> bool:
    if model.partition(":")[0] in MODELS:
        return False
    exists = len(model) < 250 and (is_built_in(model) or Path(model).is_file())
    return exists or model.endswith(".sentikit")


def line_up(models: list[Candidate], files: Sequence[str], plan: Plan) -> list[Candidate]:
    """Return each model in each cell of the grid, then the --predictions files and the baseline."""
    models = models + [Candidate(file, file, Submitted(ModelSpec(file))) for file in files]
    if not any(model.traits.is_baseline for model in models):
        models += open_models("majority", ModelSpec(""))
    check_grid(plan.vary, [model.learner for model in models], "vary")
    check_grid(plan.tune, [model.learner for model in models], "tune")
    candidates = []
    for model in models:
        for cell in grid({k: v for k, v in plan.vary.items() if model.learner.takes(k)}):
            id = f"{model.name}[{worded(cell)}]" if cell else model.name
            learner = started(tuned(model.learner.where(**cell), plan.tune))
            learner.check_settings()
            candidates.append(Candidate(id, model.name, learner, varied=plain(cell)))
    ids = unique([candidate.id for candidate in candidates])
    return [replace(candidate, id=id) for candidate, id in zip(candidates, ids, strict=True)]


def unique(names: Sequence[str]) -> list[str]:
    """Number the repeats.

    >>> unique(["svm", "auto", "svm"])
    ['svm', 'auto', 'svm #2']
    """
    numbered: dict[str, None] = {}
    for name in names:
        spellings = chain([name], (f"{name} #{n}" for n in count(2)))
        numbered[next(each for each in spellings if each not in numbered)] = None
    return list(numbered)


def can_leak(candidates: Iterable[Candidate]) -> bool:
    """Whether any of them learns from the labels, and so could gain from a tested text's copy."""
    return any(each.traits.learns and each.traits.uses_labels for each in candidates)


def without_seen(
    candidates: list[Candidate], corpus: Corpus, split: Split, data: DataSummary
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
    if said and all(candidate.traits.is_baseline for candidate in kept):
        raise InputError(
            said[0], fix="Test on other data. `sentikit inspect MODEL` shows any held-out scores."
        )
    return kept, replace(split.only(unseen), left_out=tuple(dict.fromkeys(said)))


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
