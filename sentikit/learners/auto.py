"""`auto`: compare a few candidates on held-out rows, then blend them or pick one.

docs/models.md says how the candidates were chosen.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from sentikit._support.threads import in_threads, release_freed_memory
from sentikit._support.types import Array
from sentikit.classifiers.traits import Description, Reference, Traits
from sentikit.features.corpus import Corpus, TrainingSet
from sentikit.features.settings import TEXT_OPTIONS, FeatureSettings
from sentikit.learners.blending import Aim, blend, blended
from sentikit.learners.choosing import ENOUGH_ROWS, cross_validate, on_dev, pick
from sentikit.learners.learner import Learner, count_ahead
from sentikit.learners.making import make_learner
from sentikit.learners.metrics import merit
from sentikit.learners.spec import plain, worded
from sentikit.model.pipeline import Choice, Diagnostics, HeldOut, Pipeline

_LARGE_CHARACTERS = 5_000_000  # Past this, rare terms are dropped and 3-grams begin to pay.
_HUGE_CHARACTERS = 150_000_000  # Past this, 3-grams or two fits at once would take gigabytes.
_CHOOSING_ROWS = 50_000  # On huge data, the candidates are compared on this many.
_DEV_ROWS = 500  # With 200 or fewer, macro-F1 was up to 5 points below cross-validation's.
_MANY_CLASSES = 10
_KERNEL_ROWS = 5_000
_CLEAR_LEAD = 2.58  # Standard errors: p < 0.01.

_NBSVM = "nbsvm:normalise=true,beta=0.5"
_CHARACTERS = {"tokens": "characters", "ngrams": (1, 5), "min_df": 2}
_WORD_OPTIONS = {"tokens", "ngrams", "stem", "negation", "stop_words"}
_SOURCE = Reference(
    "Wolpert 1992", "Wolpert, D. (1992). Stacked generalization. Neural Networks 5(2)."
)

Candidate = tuple[str, dict[str, Any]]  # A model, and its feature options.


class Auto(Learner):
    """Blends several linear models for text; picks the best model for anything else."""

    traits = Traits(chooses=True, chooses_features=True, has_weights=True)

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "compares several models m on the dev part, or else by cross-validation inside the "
            "training part. It then keeps the best, or for text adds their scores with the weights "
            "v that predicted best"
        )
        formula = r"\mathrm{score}(x) = \sum_m v_m \cdot \mathrm{score}_m(x)"
        return [Description("the automatic model", sentence, (formula,), _SOURCE)]

    def settings(self) -> dict[str, Any]:
        return {**plain(self.spec.options), "labelled": self.spec.labelled}

    def bags_of_words(self) -> list[FeatureSettings]:
        return []  # They depend on the size of the training set.

    def learn(self, train: TrainingSet) -> Pipeline:
        reshaped = self.spec.transformer is not None or self.spec.options.keys() & {"reduce", "map"}
        if train.is_text and train.y.ndim == 1 and not reshaped:
            return self._blend(self._learners(self._for_text(train)), train)
        return self._pick(self._learners(self._for_the_rest(train)), train)

    def _for_text(self, train: TrainingSet) -> list[Candidate]:
        large, huge = (_characters(train) > size for size in (_LARGE_CHARACTERS, _HUGE_CHARACTERS))
        words = {"ngrams": (1, 2), "negation": True} | ({"min_df": 2} if large else {})
        candidates: list[Candidate] = [
            (_NBSVM, words),
            ("svm", words | {"weight": "tfidf"}),
            ("multinomial-nb", words),
        ]
        if len(train.classes) > _MANY_CLASSES or huge:
            return candidates
        if large:
            return [*candidates, (_NBSVM, words | {"ngrams": (1, 3)})]
        candidates.append(("nbsvm:normalise=true,beta=1,alpha=0.25", words))
        if len(train.y) >= 20 and not self.spec.options.keys() & _WORD_OPTIONS:
            candidates.append((_NBSVM, _CHARACTERS))  # They tolerate inflections and misspellings.
        return candidates

    def _for_the_rest(self, train: TrainingSet) -> list[Candidate]:
        kinds = [column.kind for column in train.columns]
        if "text" in kinds and self.spec.transformer is None:
            words: dict[str, Any] = {"ngrams": (1, 2), "weight": "tfidf"}
            words |= {"min_df": 2} if len(train.y) > 5_000 else {}
            models = ["svm", "svm:C=0.2"]
        else:
            words, models = {}, ["logistic", "logistic:C=0.1", "logistic:C=10", "logistic:C=100"]
            if len(kinds) < 1_000 and kinds[0] != "text":
                models.append("gaussian-nb:smoothing=0.01")
            if len(train.y) <= _KERNEL_ROWS and train.y.ndim == 1:
                models.append("svm:kernel=rbf,C=3")
        if self.spec.metric == "macro-f1":
            balanced = [model for model in models if not model.startswith("gaussian-nb")]
            models += [_with_settings(model, "class_weight=balanced") for model in balanced]
        return [(model, words) for model in models]

    def _learners(self, candidates: list[Candidate]) -> dict[str, Learner]:
        """Return each candidate's learner, by how it would be typed."""
        given = {name: value for name, value in self.spec.options.items() if name != "encoder"}
        candidates = [(model, own | given) for model, own in candidates]  # The user's options win.
        if self.spec.options.get("encoder"):
            vectors = {k: v for k, v in self.spec.options.items() if k not in TEXT_OPTIONS}
            candidates.append(("logistic", vectors))
        learners = {}
        for model, options in candidates:
            spec = replace(self.spec, options=options, labelled=None)
            learners[_with_settings(model, worded(options))] = make_learner(model, spec)
        return learners

    def _blend(self, named: dict[str, Learner], train: TrainingSet) -> Pipeline:
        names, learners, dev = list(named), list(named.values()), self._dev(train)
        huge = _characters(train) > _HUGE_CHARACTERS
        jobs = 1 if huge else train.jobs
        count_ahead(learners, train.labelled.corpus)

        @cache
        def fit(m: int) -> Pipeline:  # With its own copy of the rows, and so its own matrices.
            if huge:
                release_freed_memory()
            return learners[m].fit(train.part(np.arange(len(train.y))))

        if dev is not None:
            held = on_dev(in_threads(fit, range(len(learners)), jobs), dev)
        elif not (held := cross_validate(learners, train, most=_CHOOSING_ROWS if huge else None)):
            return _named(fit(0), model=names[0])
        weights, shares = blend(held)
        used = np.flatnonzero(weights).tolist()
        pipeline = blended(list(in_threads(fit, used, jobs)), [held[m] for m in used], shares[used])
        recipe = " + ".join(f"{weights[m] / weights.sum():.2f} × {names[m]}" for m in used)
        aim = Aim(self.spec.metric, train.classes, train.sizes())
        pipeline = aim.applied(pipeline)
        pipeline = _named(pipeline, blend=recipe) if used[1:] else _named(pipeline, model=names[0])
        if dev is not None:  # Calibration is on the training part.
            return replace(pipeline, held_out=None)
        return replace(pipeline, choice=Choice([each.fit for each in learners], held, aim.rule))

    def _pick(self, named: dict[str, Learner], train: TrainingSet) -> Pipeline:
        learners = list(named.values())
        best = partial(self._best, learners, train.classes)
        found = pick(learners, train, self._dev(train), best, ENOUGH_ROWS)
        place, pipeline = found or (0, learners[0].fit(train))
        return _named(pipeline, model=list(named)[place])

    def _best(self, rivals: list[Learner], classes: Sequence[str], held: Sequence[HeldOut]) -> int:
        """Prefer a linear model, which can explain its answers, unless a kernel clearly wins."""
        merits = np.array([merit(self.spec.metric, h.predicted, h.y, classes) for h in held])
        linear = [each.own_settings.get("kernel", "linear") == "linear" for each in rivals]
        best, best_linear = int(merits.argmax()), int(np.where(linear, merits, -np.inf).argmax())
        return best if _lead(held[best], held[best_linear]) > _CLEAR_LEAD else best_linear

    def _dev(self, train: TrainingSet) -> Corpus | None:
        """Return the dev part to choose on. Its labels would go past a limit set by `labelled`."""
        dev = train.labelled.corpus.dev
        usable = dev is not None and len(dev) >= _DEV_ROWS and self.spec.labelled is None
        return dev if usable else None


def _named(pipeline: Pipeline, **chosen: str) -> Pipeline:
    diagnostics = Diagnostics(pipeline.diagnostics.n_features, chosen=chosen)
    return replace(pipeline, diagnostics=diagnostics)


def _characters(train: TrainingSet) -> int:
    return sum(map(len, train.labelled.samples()))


def _with_settings(model: str, settings: str) -> str:
    return f"{model}{',' if ':' in model else ':'}{settings}".rstrip(",:")


def _lead(a: HeldOut, b: HeldOut) -> float:
    """Return McNemar's (wins − losses) / √(wins + losses)."""
    gained: Array = (a.predicted == a.y).astype(np.int64) - (b.predicted == b.y)
    return float(gained.sum() / max(int(np.count_nonzero(gained)), 1) ** 0.5)
