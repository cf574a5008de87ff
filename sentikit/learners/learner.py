"""The learner protocol: a training set to a fitted pipeline."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from sentikit._support.validation import check_settings
from sentikit.classifiers.traits import Description, Traits
from sentikit.data.dataset import Dataset, DataSummary
from sentikit.errors import InputError, some
from sentikit.features.corpus import Corpus, Rows, TrainingSet
from sentikit.features.settings import (
    FEATURE_OPTIONS,
    TEXT_OPTIONS,
    FeatureSettings,
    feature_settings,
)
from sentikit.learners.folds import with_few_labels
from sentikit.learners.spec import ModelSpec, plain
from sentikit.model.model import Model
from sentikit.model.pipeline import Pipeline

SHARED_SETTINGS = (*FEATURE_OPTIONS, "labelled", "start_from")


@dataclass(frozen=True, eq=False)
class Learner:
    """The base of all that can be evaluated or trained. A subclass needs only `learn`."""

    spec: ModelSpec

    @property
    def traits(self) -> Traits:
        """What it reads, and how callers are to treat it."""
        return Traits()

    @property
    def trained_models(self) -> dict[str, Model]:
        """The saved or built-in models that it uses, by name."""
        return {}

    def learn(self, train: TrainingSet) -> Pipeline:
        """Fit a pipeline to `train`, and to nothing else."""
        raise NotImplementedError

    def describe(self, n_classes: int) -> list[Description]:
        """Return its paragraph in the report, and then one for each method that it draws on."""
        return [Description(self.spec.name, "is fitted and tested as the other models are")]

    def defaults(self) -> dict[str, Any]:
        """Return the model's own settings, with their default values."""
        return {}

    @property
    def features(self) -> FeatureSettings:
        """The feature options, with their defaults."""
        return feature_settings(self.spec.options)

    @property
    def own_settings(self) -> dict[str, Any]:
        """The model's own settings, with their defaults."""
        return {**self.defaults(), **self.spec.settings}

    def fit(self, train: TrainingSet) -> Pipeline:
        """Hide the labels that --labelled hides, then learn."""
        return self.learn(with_few_labels(train, self.spec.labelled, self.spec.seed))

    def takes(self, setting: str) -> bool:
        """Whether `setting` means something to it."""
        shared = SHARED_SETTINGS if self.traits.learns else ()
        if setting == "encoder" and self.traits.needs_terms:
            return False
        return setting in shared or setting in self.defaults()

    def where(self, **changes: Any) -> Self:
        """Return a copy with other settings or feature options."""
        return replace(self, spec=self.spec.where(**changes))

    def settings(self) -> dict[str, Any]:
        """Return the model's settings and the feature options in use, as JSON can hold them."""
        features = asdict(self.features) if self.traits.uses_features else {}
        if features.get("encoder"):
            features = {name: value for name, value in features.items() if name not in TEXT_OPTIONS}
        if features and self.spec.transformer is not None:
            features = {**self.spec.options, "features": self.spec.transformer}
        settings: dict[str, Any] = plain(self.own_settings | features)
        return settings | {"labelled": self.spec.labelled}

    def check_settings(self) -> None:
        """Refuse a wrong value, before any data is read."""
        check_settings(**self.own_settings)
        check_features(self.spec.options)

    def check(self, data: DataSummary, n_rows: int) -> None:
        """Refuse what cannot work on `n_rows` of `data`, before anything is fitted."""
        spec = self.spec
        check_features_suit(spec, data)
        if spec.labelled is not None and spec.labelled < len(data.classes):
            raise InputError(
                f"--labelled {spec.labelled} is too few for {len(data.classes)} classes.",
                fix="Keep at least one label for each class.",
            )
        if self.traits.reads == "counts" and spec.transformer is None:
            causes = {
                "--reduce gives": self.features.reduce is not None,
                "--scale gives": self.features.scale and not data.sparse,
                f"{data.name} has": data.has_negative_values,
            }
            for cause in (cause for cause, holds in causes.items() if holds):
                raise InputError(
                    f"{spec.name} needs counts, but {cause} negative values.",
                    fix="Use gaussian-nb, logistic or svm.",
                )

    def accuracy_by_epoch(self, train: TrainingSet, tested: Rows, **chosen: Any) -> list[float]:
        """Fit again, with any settings that it had `chosen`, and score `tested` in each epoch."""
        return []

    def for_data(self, labels: list[str], examples: Dataset | None) -> Self:
        """Adapt the learner to data with these `labels`. `examples` are some of that data."""
        return self

    def own_classes(self, labels: list[str]) -> list[str]:
        """Return a trained model's classes, spelt as in `labels`. Other learners have none."""
        return []

    def for_task(self, merged: Mapping[str, str], multilabel: bool) -> Self:
        """Adapt the learner to a task. `merged` maps the data's classes to the task's."""
        return self

    def bags_of_words(self) -> list[FeatureSettings]:
        """Return the settings with which it will count terms, as far as they are known ahead."""
        counts = self.traits.uses_features and self.spec.transformer is None
        return [self.features] if counts and self.features.encoder is None else []


def count_ahead(learners: Sequence[Learner], corpus: Corpus) -> None:
    """Count the texts now, on every core and widest n-grams first, so that the folds need not."""
    if [column.kind for column in corpus.columns] == ["text"]:
        wanted = [settings for learner in learners for settings in learner.bags_of_words()]
        for settings in sorted(wanted, key=lambda each: each.ngrams[0] - each.ngrams[1]):
            corpus.counts(settings.tokeniser, settings.ngrams, None)


def check_features(options: Mapping[str, Any]) -> FeatureSettings:
    """Refuse feature options that are wrong whatever the data. Return them with their defaults."""
    settings = feature_settings(options)
    if "select" in options and "keep" not in options:
        raise InputError(
            f"--select {settings.select} does not say how many features to keep.",
            fix="Add --keep, as in --keep 1000.",
        )
    return settings


def check_features_suit(spec: ModelSpec, data: DataSummary) -> None:
    """Refuse feature options that would be ignored on `data`."""
    own_features = spec.transformer is not None
    for_text = [name for name in TEXT_OPTIONS if name in spec.options]
    if for_text and (own_features or not data.has_text):
        cause = "features= makes its own features" if data.has_text else f"{data.name} has none"
        raise InputError(f"{some(for_text)} can shape only text, and {cause}.", fix="Leave it out.")
    if spec.options.get("encoder") and (own_features or data.kind != "text"):
        raise InputError(
            "--encoder takes one column of texts, and no other features.",
            fix="Name that column with --text-column, or leave out --encoder.",
        )
    if spec.options.get("scale") and (own_features or data.kind == "text"):
        raise InputError(
            "--scale standardises a table's numeric columns, and none are used here.",
            fix="For text, --weight tfidf scales each row.",
        )


@contextmanager
def reproducibly() -> Iterator[None]:
    """Run BLAS on one thread, so that results repeat. Hide warnings that we check ourselves."""
    import scipy.linalg  # noqa: F401  # The limit reaches only the BLAS libraries that are loaded.
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*(converge|terminated early|distinct clusters)")
        yield
