"""Open a saved model, or a built-in one."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from sentikit._support.model_signature import BUILT_IN_MODELS
from sentikit.errors import InputError, some
from sentikit.model.declining import REASONS
from sentikit.model.file import read_model
from sentikit.model.model import Model
from sentikit.model.sentiments import sentiment_of


def load_model(path: str | PathLike[str] | None = None, *, neutral: bool | None = None) -> Model:
    """Open a saved model, or the built-in "english" (default), "english-large" or "multilingual".

    A built-in model answers "neg", "neutral" or "pos"; with `neutral=False`, "neg" or "pos".
    """
    if path is None or is_built_in(path):
        model = _open_built_in("english" if path is None else str(path))
        return model._without("neutral") if neutral is False else model
    model = Model(**read_model(Path(path)))
    if neutral and not has_neutral(model):
        raise InputError(
            f"{path} has no neutral class: its labels are {some(map(str, model.labels))}.",
            fix="Leave out --neutral, which is for the built-in models. --abstain withholds "
            "uncertain labels.",
        )
    if neutral is False and has_neutral(model):
        raise InputError(
            f"{path} has a neutral class, and --no-neutral is for the built-in models.",
            fix="Leave it out, or train a model without that class.",
        )
    return model


def has_neutral(model: Model) -> bool:
    """Whether one of the model's labels is a word for neutral."""
    return any(sentiment_of(str(label)) == "neutral" for label in model.labels)


def is_built_in(name: object) -> bool:
    """Whether `name` is that of a built-in model. A user's own file of that name comes first."""
    return str(name) in BUILT_IN_MODELS and not Path(str(name)).is_file()


def built_in_file(name: str) -> Path:
    """Return where the built-in model `name` is kept."""
    return Path(__file__).with_name(f"{name}.sentikit")


def _open_built_in(name: str) -> Model:
    """A text with no known term is neutral with probability ½, and otherwise neg or pos alike."""
    declines = frozenset(REASONS) - (set() if name.startswith("english") else {"other language"})
    model = Model(**read_model(built_in_file(name)), _declines=declines)
    odds = [2.0 if label == "neutral" else 1.0 for label in model.labels]
    fallback = (model._pipeline.temperature or 1.0) * np.log(odds)
    columns = (replace(model.columns[0], titled=True),)
    return replace(model, columns=columns, _pipeline=replace(model._pipeline, fallback=fallback))
