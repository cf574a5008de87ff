"""A trained model as a learner, so that it can be evaluated beside others. It learns nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sentikit._support.display import counted
from sentikit._support.model_signature import BUILT_IN_MODELS
from sentikit._support.types import Array, Floats, Ints
from sentikit.classifiers.traits import Description, Traits
from sentikit.data.dataset import Dataset, DataSummary
from sentikit.data.labels import label_key
from sentikit.errors import InputError, some
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.learners import MODELS
from sentikit.learners.learner import Learner
from sentikit.learners.making import make_learner
from sentikit.learners.spec import ModelSpec
from sentikit.model.explanations import Reasons
from sentikit.model.model import Model
from sentikit.model.pipeline import Pipeline
from sentikit.model.sentiments import match_labels, matching_direction, note_matches, sentiments


@dataclass(frozen=True, eq=False)
class Saved(Learner):
    """`model`, answering in the classes of a task."""

    model: Model
    optional_neutral: bool = False  # Whether to answer neutral only if the data has that class.
    direction: int = 0  # In which the data's numbered labels match the model's.
    meanings: Mapping[str, str] = field(default_factory=dict)  # Each label's class in the task.

    traits = Traits("nothing", learns=False, has_weights=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "model", self.model._with_text_labels())  # As the data's are.

    @property
    def trained_models(self) -> dict[str, Model]:
        return {self.spec.name: self.model}

    def describe(self, n_classes: int) -> list[Description]:
        about, given = self.model.about, self.spec.name
        name = f"the {'built-in' if given in BUILT_IN_MODELS else 'saved'} model {given}"
        sentence, methods = "is tested as it was saved, and learns nothing here", []
        if {"instances", "name"} <= set(origin := about.get("trained_on") or {}):
            size = counted(origin["instances"], "instance")
            sentence += f". It was trained on {size} from {origin['name']}"
        if about.get("model") in MODELS:
            learner = make_learner(about["model"], ModelSpec(""))
            settings = {**about["settings"], **(about.get("chosen") or {})}
            learner = learner.where(**{k: settings[k] for k in learner.defaults() if k in settings})
            methods = learner.describe(2 if self.model._pipeline.multilabel else n_classes)
            sentence += f". It is {methods[0].name}"
        return [Description(name.removesuffix(" Model"), sentence), *methods]

    def for_data(self, labels: list[str], examples: Dataset | None) -> "Saved":
        """Without `examples`, numbers match only the same numbers."""
        model, meant = self.model, sentiments(labels).values()
        if self.optional_neutral and "neutral" not in meant:
            model = model._without("neutral")
        if examples is None or examples.multilabel or not meant:
            return Saved(self.spec, model)
        self.check(examples._describe(), len(examples))
        direction = matching_direction(model, labels, examples.samples, examples.labels)
        return Saved(self.spec, model, direction=direction)

    def own_classes(self, labels: list[str]) -> list[str]:
        matched = match_labels(labels, self.model.labels, self.direction)
        words = {own: word for word, own in matched.items() if label_key(word) != label_key(own)}
        return [words.get(own, own) for own in self.model.labels]

    def for_task(self, merged: Mapping[str, str], multilabel: bool) -> "Saved":
        """Match the model's labels to the data's classes; failing that, to the merged ones."""
        own, classes = self.model.labels, {name: name for name in merged.values()}
        for meanings in (merged, classes) if self.model._pipeline.multilabel == multilabel else ():
            matched = match_labels(meanings, own, self.direction)
            if len(matched) == len(meanings) and sorted(matched.values()) == sorted(own):
                note_matches(matched, self.spec.name)
                return replace(self, meanings={matched[k]: v for k, v in meanings.items()})
        raise InputError(
            f"{self.spec.name} tells apart {some(own)}, but this task has {some(classes)}.",
            fix="Match the labels with --relabel, or --label-separator for several at once.",
        )

    def settings(self) -> dict[str, Any]:
        return dict(self.model.about["settings"])

    def check(self, data: DataSummary, n_rows: int) -> None:
        own = self.model.columns
        if data.columns != own and not (data.kind == "text" and self.model._takes_text):
            raise InputError(
                f"The saved model takes the columns {some(column.name for column in own)}, but the "
                f"data has {some(column.name for column in data.columns)}.",
                fix="Choose the same columns with --feature-column or --ignore-column.",
            )

    def learn(self, train: TrainingSet) -> Pipeline:
        pipeline, classes = self.model._pipeline, train.classes
        places = [classes.index(self.meanings.get(label, label)) for label in self.model.labels]
        if places == list(range(len(classes))):
            return pipeline
        return Regrouped(pipeline.members, inner=pipeline, places=np.array(places), temperature=1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Regrouped(Pipeline):
    """Another pipeline, with its classes reordered or merged. Its scores are log-probabilities."""

    inner: Pipeline
    places: Ints  # The new class of each of its classes.

    def scores(self, rows: Rows) -> Floats:
        own = self._inner_scores(rows) / (self.inner.temperature or 1.0)
        groups = [own[:, self.places == c] for c in range(self.places.max() + 1)]
        return np.column_stack([np.logaddexp.reduce(group, axis=1) for group in groups])

    def decide(self, rows: Rows, scores: Floats) -> Array:
        decided = self.inner.decide(rows, self._inner_scores(rows))
        return decided[:, np.argsort(self.places)] if self.multilabel else self.places[decided]

    def explain(self, rows: Rows, places: Ints, winner: int, rival: int) -> list[Reasons] | None:
        """A merged class is represented by its member that scores highest."""
        own = self._inner_scores(rows)[places].mean(axis=0)
        pair = [int(np.where(self.places == c, own, -np.inf).argmax()) for c in (winner, rival)]
        return self.inner.explain(rows, places, *pair)

    def unmerged(self, classes: tuple[str, ...]) -> tuple[Pipeline, tuple[str, ...]]:
        if len(self.places) > len(classes):
            raise InputError(
                "Merged classes have no weights of their own.", fix="Call the model's `weights`."
            )
        return self.inner, tuple(classes[place] for place in self.places)

    def _inner_scores(self, rows: Rows) -> Floats:
        return rows.cache.get(self.inner, lambda: self.inner.scores(rows))
