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
from sentikit.data.dataset import DataSummary
from sentikit.errors import InputError, quoted
from sentikit.features.corpus import Corpus, TrainingSet
from sentikit.learners.blending import Aim, blend, blended
from sentikit.learners.choosing import Answers, Chooser, cross_validate
from sentikit.learners.correction import Corrected, has_encoder
from sentikit.learners.learner import Learner
from sentikit.learners.saved import Saved
from sentikit.learners.spec import ModelSpec, worded
from sentikit.model.model import Model
from sentikit.model.opening import is_built_in, load_model
from sentikit.model.pipeline import Choice, HeldOut, Pipeline
from sentikit.model.sentiments import matching_direction

StartLike: TypeAlias = str | PathLike[str] | Model

# By the number of labels, the share of the log prior to take off for macro-F1. It starts small,
# since the corrected model has hardly learned the class sizes.
_PRIOR_SHARES = ([30, 100], [0.35, 0.6])


@dataclass(frozen=True, eq=False)
class Started(Chooser):
    """Blends the corrected model with `inner`, in shares that are chosen on held-out rows."""

    start: Saved

    @property
    def trained_models(self) -> dict[str, Model]:
        return self.start.trained_models

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            f"starts from the model {self.start.spec.name}: its weights are corrected on "
            "this data, and then blended with the model that is trained here"
        )
        return [*super().describe(n_classes), Description("training", sentence)]

    def settings(self) -> dict[str, Any]:
        return self.inner.settings() | {"start_from": _name(self.spec.start_from)}

    def check(self, data: DataSummary, n_rows: int) -> None:
        super().check(data, n_rows)
        if data.multilabel or self.start.model._pipeline.multilabel:
            raise InputError("--start-from needs one label for each instance.", fix="Leave it out.")
        self.start.check(data, n_rows)

    def learn(self, train: TrainingSet) -> Pipeline:
        start, labels = self.start.model, [train.classes[c] for c in train.y.tolist()]
        direction = matching_direction(start, train.classes, train.labelled.samples(), labels)
        spec = replace(self.spec, name=self.start.spec.name, labelled=None)
        corrected = Corrected(spec, start, direction)
        prior_share = float(np.interp(len(train.y), *_PRIOR_SHARES))
        aim = Aim(self.spec.metric, train.classes, train.sizes(), prior_share)
        pipeline, weights, chosen = corrected.fit(train), np.array([1.0, 0.0]), dict[str, Any]()
        if held := cross_validate([corrected], train):
            own = self.inner.fit(train)
            alone = own.held_out or cross_validate([self.inner], train)[0]
            # Both use the same folds in the same order. Tuning uses more of them, so cut it short.
            held.append(replace(held[0], scores=alone.scores[: len(held[0].y)]))
            weights, shares = blend(held, trust_first=True)
            inner = own.choice or Choice([self.inner.fit], [alone], _the_only_one)
            rule = partial(_blend_rule, aim, inner)
            choice = Choice([corrected.fit, *inner.fits], [held[0], *inner.held], rule)
            pipeline = replace(blended([pipeline, own], held, shares), choice=choice)
            chosen = dict(own.diagnostics.chosen)
        chosen = self._described(weights / weights.sum(), chosen)
        pipeline = replace(pipeline, diagnostics=replace(pipeline.diagnostics, chosen=chosen))
        if not all(encoder.readable for encoder in pipeline.encoders):
            pipeline = replace(pipeline, fallback=np.log(train.sizes() + 1.0))  # For blank texts.
        return aim.applied(pipeline)

    def _described(self, shares: Floats, chosen: dict[str, Any]) -> dict[str, Any]:
        """Say what share each side has, and what `inner` chose if it has any."""
        start = self.start.spec.name
        tuned = {k: v for k, v in chosen.items() if k not in ("blend", "model")}
        if not shares[1]:
            return {"model": f"{start} (corrected)"} | tuned
        own = f"{self.inner.spec.name}:{worded(tuned)}".rstrip(":")
        formula = f"{shares[0]:.2f} × {start} (corrected) + {shares[1]:.2f} × {own}"
        return {"blend": formula} | tuned


def _the_only_one(choosing: Answers, tested: Answers) -> HeldOut:
    return tested[0]


def _blend_rule(aim: Aim, inner: Choice, choosing: Answers, tested: Answers) -> HeldOut:
    """The first answers are the corrected model's, and the rest those of `inner`'s learners."""
    to_choose, to_test = ([own[0], inner.rule(choosing[1:], own[1:])] for own in (choosing, tested))
    return aim.rule(to_choose, to_test, trust_first=True)


def started(learner: Learner) -> Learner:
    """Return `learner`, starting from the model that its spec names, if any."""
    spec = learner.spec
    if spec.start_from is None or not learner.traits.learns:
        return learner
    start, encoder = _open(spec.start_from), spec.options.get("encoder")
    if encoder and spec.start_from == "english" and is_built_in("english"):
        large = _open("english-large")
        if has_encoder(large.model, encoder):
            start = large
            tell([f"Starting from english-large, which is english with a tuned {encoder}."])
    return Started(spec, learner, start)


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
