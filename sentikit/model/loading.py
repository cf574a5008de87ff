"""Open a saved model, or a built-in one."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import cast

import numpy as np

from sentikit._types import Samples
from sentikit.data.options import Source
from sentikit.errors import InputError, some
from sentikit.model.file import read_model
from sentikit.model.labels import sentiment_of
from sentikit.model.language import note_other_languages
from sentikit.model.model import Model
from sentikit.training.names import BUILT_IN_MODELS


def load_model(path: str | PathLike[str] | None = None, *, neutral: bool = False) -> Model:
    """Open a saved model, or the built-in "english" (the default) or "english-large".

    A built-in model answers "neg" or "pos"; with `neutral`, also "neutral".
    """
    if path is None or is_built_in(path):
        model = _open_built_in("english" if path is None else str(path))
        return model if neutral else model._without("neutral")
    model = Model(**read_model(Path(path)))
    if neutral and "neutral" not in map(sentiment_of, model.labels):
        raise InputError(
            f"{path} has no neutral class: its labels are {some(model.labels)}.",
            fix="Leave out --neutral, which is for the built-in models. --abstain withholds "
            "uncertain labels.",
        )
    return model


def is_built_in(name: object) -> bool:
    """Whether `name` is that of a built-in model. A user's own file of that name comes first."""
    return str(name) in BUILT_IN_MODELS and not Path(str(name)).is_file()


def built_in_file(name: str) -> Path:
    """Return where the built-in model `name` is kept."""
    return Path(__file__).with_name(f"{name}.sentikit")


class _EnglishModel(Model):
    """A built-in model, which says when it is given another language."""

    def _read(self, given: Source) -> tuple[Samples, object]:
        texts, index = super()._read(given)
        note_other_languages(self._pipeline, cast(list[str], texts))
        return texts, index


def _open_built_in(name: str) -> Model:
    """A text with no known term is neutral with probability ½, and otherwise neg or pos alike."""
    model = _EnglishModel(**read_model(built_in_file(name)))
    odds = [2.0 if label == "neutral" else 1.0 for label in model.labels]
    fallback = (model._pipeline.temperature or 1.0) * np.log(odds)
    return replace(model, _pipeline=replace(model._pipeline, fallback=fallback))
