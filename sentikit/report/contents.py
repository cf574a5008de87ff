"""The bytes of every file of a report."""

import json
from collections.abc import Iterator
from pathlib import Path

from sentikit._io.rows import Block
from sentikit.evaluation.evaluation import Evaluation
from sentikit.report.page import csv_file, write_page
from sentikit.report.sections import compose
from sentikit.report.subject import Subject
from sentikit.training.learner import reproducibly


def write(subject: Subject, folder: Path) -> Path:
    results = json.dumps(subject.results.to_dict(), indent=2, allow_nan=False) + "\n"
    files = {
        "results.json": results.encode(),
        "predictions.csv": csv_file(_predictions(subject.results), header=True),
    }
    with reproducibly():
        return write_page(
            folder,
            f"Classification report: {subject.results.data.name}",
            compose(subject),
            files=files,
        )


def _predictions(results: Evaluation) -> Iterator[Block]:
    size, truth = len(results.ids), results._named(results.truth)
    shared: Block = {
        "id": results.ids,
        "fold": (results.split.fold + 1).tolist(),
        "truth": truth,
    }
    for outcome in results.models.values():
        scores = outcome.scores
        yield {
            **shared,
            "model": [outcome.id] * size,
            "prediction": results._named(outcome.predicted),
            **{
                f"score:{label}": [None] * size if scores is None else scores[:, c].tolist()
                for c, label in enumerate(results.labels)
            },
        }
