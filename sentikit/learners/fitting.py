"""Fit a learner on all the training data, calibrate it, and describe it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sentikit._support.display import percent
from sentikit._support.progress import note, tell
from sentikit._support.types import Floats
from sentikit._version import __version__
from sentikit.data.dataset import Dataset, DataSummary
from sentikit.errors import InputError, some, suggest
from sentikit.features.corpus import TrainingSet
from sentikit.features.settings import TEXT_OPTIONS
from sentikit.learners.calibration import FEWEST_ROWS, fit_temperature, offsets_for_precision
from sentikit.learners.choosing import measure
from sentikit.learners.dataset_corpus import make_corpus
from sentikit.learners.folds import with_few_labels
from sentikit.learners.learner import Learner, count_ahead, reproducibly
from sentikit.learners.metrics import check_metric, merit
from sentikit.learners.spec import ModelSpec
from sentikit.learners.starting import with_seen
from sentikit.model.model import Model
from sentikit.model.pipeline import HeldOut, Pipeline
from sentikit.model.privacy import hide_rare_terms, text_fingerprints, without_contact_details
from sentikit.model.sentiments import match_labels, sentiments

_FEW_LABELS = 1_000
_THRESHOLD_PARTS = 5


def train_model(
    data: Dataset, learner: Learner, jobs: int | None, weights: Floats | None = None
) -> Model:
    """Train on the training part of `data`, whose rows may have `weights`."""
    if data.test is not None:
        note(f"The test part ({len(data.test):,} instances) is left out of training.")
    if data.dev is not None and data.test is None:
        note(f"The dev part ({len(data.dev):,} instances) is left out, so it can test the model.")
        data = replace(data, dev=None)  # With no test part, it is what `evaluate` scores.
    elif data.dev is not None:
        note(f"The dev part ({len(data.dev):,} instances) is used only to choose settings.")
    data = replace(data, test=None)
    summary, spec = data._describe(), learner.spec
    check_classes(summary, spec)
    learner.check(summary, len(data))
    corpus = make_corpus(data, jobs, unlabelled=learner.traits.uses_unlabelled)
    corpus = without_contact_details(with_seen(replace(corpus, weights=weights), [learner]))
    train = with_few_labels(corpus.training(), spec.labelled, spec.seed)
    with reproducibly():
        count_ahead([learner], corpus)
        pipeline = learner.fit(train)
        train = train.part(np.arange(len(train.y)))  # Its cache of matrices is no longer needed.
        measured = measure(learner, pipeline, train)

    if learner.traits.chooses_features or learner.trained_models:  # Others stay readable.
        pipeline = hide_rare_terms(pipeline, train.everything)
    sizes = dict(zip(train.classes, train.sizes().tolist(), strict=True))
    summary = replace(summary, n_train=len(train.y), classes=sizes)
    model = finish(learner, pipeline, summary, measured)
    seen = text_fingerprints([data.samples[row] for row in train.labelled.rows if train.is_text])
    for start in learner.trained_models.values():
        seen |= start._fingerprints
    if learner.traits.learns and not learner.trained_models:
        _suggest_starting(train)
    return replace(model, _fingerprints=seen)


def check_classes(data: DataSummary, spec: ModelSpec) -> None:
    """Refuse data whose classes cannot give what `spec` asks for."""
    data.require_classes()
    check_metric(spec.metric, list(data.classes), data.multilabel)
    for typed in spec.precision or ():
        _class_for_precision(typed, data)


def _class_for_precision(typed: object, data: DataSummary) -> str:
    if data.multilabel:
        raise InputError("--precision needs one label for each instance.", fix="Leave it out.")
    if not (matched := match_labels([str(typed)], list(data.classes))):
        raise InputError(f"There is no class {typed!r}.", fix=suggest(typed, data.classes))
    return matched[str(typed)]


def _suggest_starting(train: TrainingSet) -> None:
    few = train.is_text and train.y.ndim == 1 and len(train.y) <= _FEW_LABELS
    if few and {"neg", "pos"} <= set(sentiments(train.classes).values()):
        advice = "If the texts are English, --start-from english is likely to do better."
        tell([f"There are only {len(train.y):,} labels. {advice}"])


def finish(
    learner: Learner, pipeline: Pipeline, data: DataSummary, measured: HeldOut | None, **more: int
) -> Model:
    """Make a model of `pipeline`. `measured` are held-out answers that made no choice."""
    classes, held = tuple(data.classes), pipeline.held_out or measured
    _warn(learner, pipeline)
    settings = learner.settings()
    if not data.has_text:
        settings = {k: v for k, v in settings.items() if k not in TEXT_OPTIONS}
    source = {"name": data.name, "instances": data.n_train, "classes": dict(data.classes), **more}
    about: dict[str, Any] = {
        "model": learner.spec.name,
        "settings": settings,
        "chosen": dict(pipeline.diagnostics.chosen),
        "trained_on": source | ({"sha256": data.fingerprint()} if data.fingerprint else {}),
        "reading": dict(data.reading),
        "held_out": measured and _describe(measured, classes, learner),
        "sentikit": __version__,
    }
    for encoder in pipeline.encoders:
        about |= {topic: facts for topic, facts in encoder.about.items() if topic not in about}
    temperature = _temperature(held) if learner.spec.calibration else 1.0
    for typed, wanted in (learner.spec.precision or {}).items():
        label = _class_for_precision(typed, data)
        pipeline, about["threshold"] = _with_precision(pipeline, measured, classes, label, wanted)
    pipeline = replace(pipeline, temperature=temperature, held_out=None, choice=None)
    return Model(labels=classes, columns=data.columns, about=about, _pipeline=pipeline)


def _warn(learner: Learner, pipeline: Pipeline) -> None:
    history = pipeline.diagnostics.history
    if history is not None and history.diverged:
        raise InputError(
            f"{learner.spec.name} diverged: its loss ended higher than it began.",
            fix="Lower learning_rate, or leave it out.",
        )
    if history is not None and not history.converged:
        advice = "lower C" if learner.takes("C") else "set averaged=true"
        note(f"{learner.spec.name} did not converge. Raise max_epochs, or {advice}.")
    if pipeline.diagnostics.degenerate_kernel:
        note("The kernel is degenerate. Leave gamma at its default, which suits the data's scale.")


def _temperature(held: HeldOut | None) -> float:
    if held is None or len(held.y) < FEWEST_ROWS:
        tell([f"Confidence is not calibrated, since that takes {FEWEST_ROWS} held-out instances."])
        return 1.0
    return fit_temperature(held.scores, held.y)


def _describe(held: HeldOut, classes: tuple[str, ...], learner: Learner) -> dict[str, Any]:
    """Return `about["held_out"]`."""
    y, predicted = held.y, held.predicted
    facts: dict[str, Any] = {"instances": len(y)}
    facts["accuracy" if y.ndim == 1 else "micro_f1"] = merit("accuracy", predicted, y, classes)
    facts["macro_f1"] = merit("macro-f1", predicted, y, classes)
    if learner.spec.metric == "mae":
        facts["mae"] = -merit("mae", predicted, y, classes)
    if y.ndim == 1:
        facts["baseline"] = float(np.bincount(y).max() / len(y))
        facts["recall"] = {classes[c]: float((predicted[y == c] == c).mean()) for c in np.unique(y)}
    return facts


def _with_precision(
    pipeline: Pipeline, measured: HeldOut | None, classes: Sequence[str], label: str, wanted: float
) -> tuple[Pipeline, dict[str, Any]]:
    """Return `pipeline` with a threshold for `label`, and `about["threshold"]`."""
    c, held = classes.index(label), pipeline.held_out or measured
    if held is None or measured is None or c not in measured.y:
        raise InputError(
            f"There are too few instances of {some(classes)} to choose a threshold on.",
            fix="Leave out --precision.",
        )
    start = np.zeros(len(classes)) if pipeline.offsets is None else pipeline.offsets
    offsets, promised = offsets_for_precision(held, start, c, wanted)
    if promised < wanted:
        raise InputError(
            f"Precision {percent(wanted)} for {label!r} cannot be reached: on {len(held.y):,} "
            f"held-out instances, the most that a threshold can promise is {percent(promised)}.",
            fix="Ask for less, or train on more labels.",
        )
    # Each part of the rows is scored with the threshold that the other parts would choose.
    part, after = np.arange(len(measured.y)) % _THRESHOLD_PARTS, []
    for own in (part == number for number in np.unique(part)):
        moved = offsets_for_precision(measured.part(~own), start, c, wanted)[0]
        after.append(measured.part(own).shifted(moved))
    facts: dict[str, Any] = {"label": label, "asked": wanted}
    for ending, answers in {"": HeldOut.joined(after), "_before": measured}.items():
        y, predicted = answers.y, answers.predicted
        hits = np.count_nonzero((predicted == c) & (y == c))
        facts[f"precision{ending}"] = float(hits / max(int((predicted == c).sum()), 1))
        facts[f"recall{ending}"] = float(hits / np.count_nonzero(y == c))
        facts[f"accuracy{ending}"] = float((predicted == y).mean())
    return replace(pipeline, offsets=offsets), facts
