"""Refuse a combination that cannot work, before anything is fitted."""

import numpy as np
from scipy.sparse import issparse

from sentikit import limits
from sentikit._settings import check_settings
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.nbsvm import NBSVM
from sentikit.data.dataset import Dataset
from sentikit.errors import InputError, some
from sentikit.features.settings import TEXT_OPTIONS
from sentikit.training.foreign import reads_text
from sentikit.training.spec import ModelSpec, grid


def require_classes(data: Dataset) -> None:
    """Refuse data from which no classifier can be learned."""
    classes = data.classes
    if not classes:
        raise InputError(
            f"{data.name} has no labelled instances.",
            fix="Name the labels with --label-column or --label-file, or try `sentikit cluster`.",
        )
    if not all(isinstance(label, str) for label in classes):
        raise InputError(
            f"A Dataset's labels must be strings, but {data.name} has {some(classes)}.",
            fix="Make it with `sentikit.load(samples, labels)`.",
        )
    if len(classes) == 1:
        raise InputError(
            f"The only class in {data.name} is {some(classes)}.",
            fix="A classifier needs examples of at least two classes.",
        )


def vet(spec: ModelSpec, data: Dataset, training_rows: int) -> None:
    """Refuse `spec`, or any setting of it that tuning would try, if it cannot fit `data`."""
    if data.multilabel and reads_text(spec.estimator):
        raise InputError(
            "With several labels, the models for all of them share one vectoriser.",
            fix="Give the vectoriser as features=, and the classifier as the model.",
        )
    for cell in grid(spec.tune):
        tried = spec.where(**cell)
        vet_options(tried, data)
        if tried.labelled is not None and tried.labelled < len(data.classes):
            raise InputError(
                f"--labelled {tried.labelled} is too few for {len(data.classes)} classes.",
                fix="Keep at least one label for each class.",
            )
        if isinstance(tried.estimator, Classifier):
            _vet_model(tried, data, min(training_rows, tried.labelled or training_rows))


def vet_options(spec: ModelSpec, data: Dataset) -> None:
    """Refuse feature options that are wrong, or that would be ignored."""
    settings, has_text = spec.features, any(column.kind == "text" for column in data.columns)
    for_text = [name for name in TEXT_OPTIONS if name in spec.options]
    if for_text and (spec.transformer is not None or not has_text):
        cause = f"{data.name} has none" if not has_text else "features= makes its own features"
        raise InputError(f"{some(for_text)} can shape only text, and {cause}.", fix="Leave it out.")
    if spec.options.get("scale") and (data.kind == "text" or spec.transformer is not None):
        raise InputError(
            "--scale standardises a table's numeric columns, and none are used here.",
            fix="For text, --weight tfidf scales each row.",
        )
    if "select" in spec.options and "keep" not in spec.options:
        raise InputError(
            f"--select {settings.select} does not say how many features to keep.",
            fix="Add --keep, as in --keep 1000.",
        )


def _vet_model(spec: ModelSpec, data: Dataset, rows: int) -> None:
    model, settings = spec.estimator, spec.features
    check_settings(**model.get_params())
    if getattr(model, "kernel", "linear") != "linear":
        limits.check_kernel_rows(rows)
    if model._uses_unlabelled and data.multilabel:
        raise InputError(
            f"{spec.name} cannot give an instance several labels.",
            fix="Use svm, logistic or nbsvm.",
        )
    if (model._needs_counts or isinstance(model, NBSVM)) and spec.transformer is None:
        causes = {
            "--reduce gives": settings.reduce is not None,
            "--scale gives": settings.scale and not issparse(data.samples),
            f"{data.name} has": _has_negatives(data),
        }
        for cause in (cause for cause, holds in causes.items() if holds):
            raise InputError(
                f"{spec.name} needs counts, but {cause} negative values.",
                fix="Use gaussian-nb, logistic or svm.",
            )


def _has_negatives(data: Dataset) -> bool:
    numeric = [place for place, column in enumerate(data.columns) if column.kind == "number"]
    if not numeric:
        return False
    values = data.samples.data if issparse(data.samples) else data.samples[:, numeric]
    return bool((values.astype(np.float64) < 0).any())
