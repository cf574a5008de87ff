"""The learner protocol: a training set to a fitted pipeline."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self, TypeAlias

from sentikit._support.types import Ints
from sentikit._support.validation import check_settings
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError, some
from sentikit.features.corpus import Corpus, TrainingSet
from sentikit.features.settings import (
    FEATURE_OPTIONS,
    TEXT_OPTIONS,
    FeatureSettings,
    feature_settings,
)
from sentikit.learners.folds import with_few_labels
from sentikit.learners.spec import ModelSpec, plain
from sentikit.model.pipeline import Pipeline

# "counts" is a feature matrix with no negative values, and "rows" is any feature matrix.
Reads: TypeAlias = Literal["texts", "counts", "rows", "nothing"]
Role: TypeAlias = Literal["model", "baseline", "saved", "file"]


@dataclass(frozen=True, eq=False)
class Learner:
    """The base of all that can be evaluated or trained. A subclass needs `reads` and `learn`."""

    spec: ModelSpec

    @property
    def reads(self) -> Reads:
        """What it learns from. The feature options apply to "counts" and "rows"."""
        return "rows"

    def learn(self, train: TrainingSet) -> Pipeline:
        """Fit a pipeline to `train`, and to nothing else."""
        raise NotImplementedError

    def learn_from_sizes(self, classes: Sequence[str], sizes: Ints) -> Pipeline:
        """For a learner that reads nothing, fit a pipeline to the sizes of the classes."""
        raise NotImplementedError

    def defaults(self) -> dict[str, Any]:
        """Return the model's own settings, with their default values."""
        return {}

    @property
    def role(self) -> Role:
        """Its part in a comparison."""
        return "model"

    @property
    def uses_unlabelled(self) -> bool:
        """Whether it also learns from unlabelled samples."""
        return False

    @property
    def needs_terms(self) -> bool:
        """Whether it works on the terms of a text, and so cannot use an encoder."""
        return self.reads in ("counts", "texts")

    @property
    def chooses(self) -> bool:
        """Whether it chooses between candidates by cross-validation."""
        return False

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
        shared = (*FEATURE_OPTIONS, "labelled", "start_from") if self.reads != "nothing" else ()
        if setting == "encoder" and self.needs_terms:
            return False
        return setting in shared or setting in self.defaults()

    def where(self, **changes: Any) -> Self:
        """Return a copy with other settings or feature options."""
        return replace(self, spec=self.spec.where(**changes))

    def settings(self) -> dict[str, Any]:
        """Return the model's settings and the feature options in use, as JSON can hold them."""
        features = asdict(self.features) if self.reads in ("counts", "rows") else {}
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
        if self.reads == "counts" and spec.transformer is None:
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

    def bags_of_words(self) -> list[FeatureSettings]:
        """Return the settings with which it will count terms, as far as they are known ahead."""
        counts = self.reads in ("counts", "rows") and self.spec.transformer is None
        return [self.features] if counts and self.features.encoder is None else []


@dataclass(frozen=True, eq=False)
class Chooser(Learner):
    """Wraps `inner`, and makes some choice about it by cross-validation."""

    inner: Learner

    @property
    def reads(self) -> Reads:
        return self.inner.reads

    @property
    def uses_unlabelled(self) -> bool:
        return self.inner.uses_unlabelled

    @property
    def chooses(self) -> bool:
        return True

    @property
    def features(self) -> FeatureSettings:
        return self.inner.features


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
    """Keep sums in one order whatever the cores, and leave non-convergence to our own checks."""
    import scipy.linalg  # noqa: F401  # The limit reaches only the BLAS libraries that are loaded.
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*(converge|terminated early|distinct clusters)")
        yield
