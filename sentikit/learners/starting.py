"""`--start-from`: correct a trained model with new labels, and blend it with a new model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Floats
from sentikit.classifiers.traits import Description
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError, quoted
from sentikit.features.chain import learn_features
from sentikit.features.corpus import Corpus, TrainingSet
from sentikit.features.settings import FeatureSettings
from sentikit.learners.calibration import Aim
from sentikit.learners.choosing import ENOUGH_ROWS, blend, blend_rule, blended, cross_validate
from sentikit.learners.correction import KNOWN_FEATURES, NEW_WORDS, Adjustable, correct
from sentikit.learners.learner import Chooser, Learner
from sentikit.learners.saved import Saved
from sentikit.learners.spec import ModelSpec, worded
from sentikit.model.direction import matching_direction
from sentikit.model.model import Model
from sentikit.model.opening import is_built_in, load_model
from sentikit.model.pipeline import Choice, Diagnostics, HeldOut, Pipeline
from sentikit.model.sentiments import map_classes

StartLike: TypeAlias = str | PathLike[str] | Model

_WORDS = FeatureSettings(weight="tfidf", negation=True)
# The prior standard deviation of a class's bias, if the starting model has the class and if not.
_KNOWN_BIAS, _NEW_BIAS = 0.45, 2.0
# By the number of labels, the share of the log prior to take off for macro-F1. It starts small,
# since the corrected model has hardly learned the class sizes.
_PRIOR_SHARES = ([30, 100], [0.35, 0.6])


@dataclass(frozen=True, eq=False)
class Corrected(Learner):
    """Adjusts the weights of `start`, and learns some for the words and vectors that it lacks."""

    start: Saved
    direction: int = 0  # In which the labels match those of `start`.

    def learn(self, train: TrainingSet) -> Pipeline:
        model, parts = self.start.model, list[Adjustable]()
        mapping = map_classes(train.classes, model.labels, self.start.spec.name, self.direction)
        exact = (mapping.max(axis=1) == 1).all()
        mapping /= model._pipeline.temperature or 1
        for member in model._pipeline.members:  # A blend's members divide the prior variance.
            sharing = len(model._pipeline.members) if member.features.encoder.readable else 1
            parts.append(Adjustable.of(member, mapping, train.labelled, KNOWN_FEATURES / sharing))
        if train.is_text:
            parts.append(Adjustable.blank(learn_features(train, _WORDS), train, NEW_WORDS))
        encoder = self.spec.options.get("encoder")
        if encoder and not _uses(model, encoder):
            vectors = learn_features(train, FeatureSettings(encoder=str(encoder)))
            parts.append(Adjustable.blank(vectors, train, 2 * KNOWN_FEATURES))
        members = correct(parts, train.y, _KNOWN_BIAS if exact else _NEW_BIAS)
        widest = max(part.X.shape[1] for part in parts)
        return Pipeline(members, temperature=1.0, diagnostics=Diagnostics(widest))


@dataclass(frozen=True, eq=False)
class Started(Chooser):
    """Blends the corrected model with `inner`, in shares that are chosen on held-out rows."""

    corrected: Corrected

    @property
    def trained_models(self) -> dict[str, Model]:
        return self.corrected.start.trained_models

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            f"starts from the model {self.corrected.start.spec.name}: its weights are corrected on "
            "this data, and then blended with the model that is trained here"
        )
        return [*self.inner.describe(n_classes), Description("training", sentence)]

    def settings(self) -> dict[str, Any]:
        return self.inner.settings() | {"start_from": _name(self.spec.start_from)}

    def check_settings(self) -> None:
        self.inner.check_settings()

    def check(self, data: DataSummary, n_rows: int) -> None:
        self.inner.check(data, n_rows)
        start = self.corrected.start
        if data.multilabel or start.model._pipeline.multilabel:
            raise InputError("--start-from needs one label for each instance.", fix="Leave it out.")
        start.check(data, n_rows)

    def bags_of_words(self) -> list[FeatureSettings]:
        return self.inner.bags_of_words()

    def learn(self, train: TrainingSet) -> Pipeline:
        start, labels = self.corrected.start.model, [train.classes[c] for c in train.y.tolist()]
        direction = matching_direction(start, train.classes, train.labelled.samples(), labels)
        corrected = replace(self.corrected, direction=direction)
        pipeline = corrected.learn(train)
        held = cross_validate([corrected], train, ENOUGH_ROWS)
        shares, chosen = np.array([1.0, 0.0]), dict[str, Any]()
        share = float(np.interp(len(train.y), *_PRIOR_SHARES))
        aim = Aim(self.spec.metric, train.classes, train.sizes(), share)
        if held:
            own = self.inner.fit(train)
            alone = own.held_out or cross_validate([self.inner], train, ENOUGH_ROWS)[0]
            # Both use the same folds in the same order. Tuning uses more of them, so cut it short.
            held.append(replace(held[0], scores=alone.scores[: len(held[0].y)]))
            weights, shares = blend(held, trust_first=True)
            pipeline = blended([pipeline, own], held, shares)
            inner = own.choice or Choice([self.inner.fit], [alone], _the_only_one)
            rule = partial(_blend_rule, aim, inner)
            choice = Choice([corrected.fit, *inner.fits], [held[0], *inner.held], rule)
            pipeline = replace(pipeline, choice=choice)
            shares, chosen = weights / weights.sum(), dict(own.diagnostics.chosen)
        chosen = self._described(shares, chosen)
        pipeline = replace(pipeline, diagnostics=replace(pipeline.diagnostics, chosen=chosen))
        if not all(encoder.readable for encoder in pipeline.encoders):
            pipeline = replace(pipeline, fallback=np.log(train.sizes() + 1.0))  # For blank texts.
        return aim.applied(pipeline)

    def _described(self, shares: Floats, chosen: dict[str, Any]) -> dict[str, Any]:
        """Say what share each side has, and what `inner` chose if it has any."""
        start = self.corrected.start.spec.name
        tuned = {k: v for k, v in chosen.items() if k not in ("blend", "model")}
        if not shares[1]:
            return {"model": f"{start} (corrected)"} | tuned
        own = f"{self.inner.spec.name}:{worded(tuned)}".rstrip(":")
        formula = f"{shares[0]:.2f} × {start} (corrected) + {shares[1]:.2f} × {own}"
        return {"blend": formula} | tuned


def _the_only_one(choosing: Sequence[HeldOut], tested: Sequence[HeldOut]) -> HeldOut:
    return tested[0]


def _blend_rule(
    aim: Aim, inner: Choice, choosing: Sequence[HeldOut], tested: Sequence[HeldOut]
) -> HeldOut:
    """The first answers are the corrected model's, and the rest those of `inner`'s learners."""
    sides = ([each[0], inner.rule(choosing[1:], each[1:])] for each in (choosing, tested))
    return blend_rule(aim, *sides, trust_first=True)


def started(learner: Learner) -> Learner:
    """Return `learner`, starting from the model that its spec names, if any."""
    spec = learner.spec
    if spec.start_from is None or not learner.traits.learns:
        return learner
    start, encoder = _open(spec.start_from), spec.options.get("encoder")
    if encoder and spec.start_from == "english" and is_built_in("english"):
        large = _open("english-large")
        if _uses(large.model, encoder):
            start = large
            tell([f"Starting from english-large, which is english with a tuned {encoder}."])
    return Started(spec, learner, Corrected(replace(spec, labelled=None), start))


def with_seen(corpus: Corpus, learners: Sequence[Learner]) -> Corpus:
    """Mark the texts that a starting model was trained on, so that no inner fold tests on them."""
    starts = [m for each in learners if each.traits.learns for m in each.trained_models.values()]
    if not starts or not isinstance(corpus.samples, list):
        return corpus
    texts = corpus.samples[: corpus.n_train]
    return replace(corpus, seen=np.any([model.has_seen(texts) for model in starts], axis=0))


def _open(start: object) -> Saved:
    if not isinstance(start, str | PathLike | Model):
        raise InputError(
            f"Cannot start from {quoted(start)}.", fix="Give 'english', a model file or a Model."
        )
    return Saved(ModelSpec(_name(start)), load_model(start))


def _name(start: object) -> str:
    """Leave out a file's folder, since a model that is passed on should not show it."""
    return Path(start).name if isinstance(start, str | PathLike) else "the given model"


def _uses(model: Model, encoder: object) -> bool:
    used = (each.about.get("encoder", {}) for each in model._pipeline.encoders)
    return any(each.get("name") == str(encoder) for each in used)
