"""Open a saved model, or a built-in one."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from sentikit._support.model_signature import BUILT_IN_MODELS
from sentikit.errors import InputError, some
from sentikit.features.terms import Terms
from sentikit.model.declining import Screen
from sentikit.model.file import read_model
from sentikit.model.model import Model
from sentikit.model.sentiments import sentiment_of


def load_model(
    path: str | PathLike[str] | Model | None = None, *, neutral: bool | None = None
) -> Model:
    """Open a saved model, or the built-in "english" (default), "english-large" or "multilingual".

    A built-in model answers "neg", "neutral" or "pos"; with `neutral=False`, "neg" or "pos".
    """
    if path is None or (not isinstance(path, Model) and is_built_in(path)):
        model = _open_built_in("english" if path is None else str(path))
        return model._without("neutral") if neutral is False else model
    model = path if isinstance(path, Model) else Model(**read_model(Path(path)))
    has_neutral = any(sentiment_of(str(label)) == "neutral" for label in model.labels)
    if neutral is not None and neutral != has_neutral:
        raise InputError(
            f"The model has {'a' if has_neutral else 'no'} neutral class: its labels are "
            f"{some(map(str, model.labels))}.",
            fix=f"Leave out {'--neutral' if neutral else '--no-neutral'}, which is for a built-in "
            "model that is not already open. --abstain withholds uncertain labels.",
        )
    return model


def is_built_in(name: object) -> bool:
    """Whether `name` is that of a built-in model. A user's own file of that name comes first."""
    return str(name) in BUILT_IN_MODELS and not Path(str(name)).is_file()


def built_in_file(name: str) -> Path:
    """Return where the built-in model `name` is kept."""
    return Path(__file__).with_name(f"{name}.sentikit")


def _open_built_in(name: str) -> Model:
    """A text with no known term is neutral with probability ½, and otherwise neg or pos alike."""
    model = Model(**read_model(built_in_file(name)))
    pipeline, first = model._pipeline, model._pipeline.encoders[0]  # The English ones have words.
    odds = [2.0 if label == "neutral" else 1.0 for label in model.labels]
    return replace(
        model,
        columns=(replace(model.columns[0], titled=True),),
        _pipeline=replace(pipeline, fallback=(pipeline.temperature or 1.0) * np.log(odds)),
        _screen=Screen(True, first.vocabulary if isinstance(first, Terms) else None),
    )
