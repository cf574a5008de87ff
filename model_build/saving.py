"""Write a built-in model's file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import sentikit
from model_build.corpus_readers import LABELS
from sentikit._support.types import Column
from sentikit.model.pipeline import Pipeline
from sentikit.model.privacy import text_fingerprints

CREDIT = "public reviews, tweets and word lists, credited in LICENSE, and model-written phrases"


def save(pipeline: Pipeline, settings: Mapping, texts: Sequence[str], file: Path) -> None:
    """Save `pipeline` with the fingerprints of `texts`, which it was trained on."""
    trained_on = {"name": CREDIT, "instances": len(texts)}
    sentikit.Model(
        labels=LABELS,
        columns=(Column("text", "text"),),
        about={"model": "logistic", "settings": dict(settings), "trained_on": trained_on},
        _pipeline=pipeline,
        _fingerprints=text_fingerprints(texts),
    ).save(file)
