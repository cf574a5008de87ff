"""Where each file of --predictions departs from the model of ours that is most like it."""

import numpy as np

from sentikit._io.tables import percent
from sentikit.evaluation.predictions import Predictions
from sentikit.report.blocks import Blocks, Table, Text, table
from sentikit.report.subject import Subject

_INSTANCES = 10


def section(subject: Subject) -> Blocks:
    ours = [outcome for outcome in subject.models if outcome.role != "file"]
    files = [outcome for outcome in subject.models if outcome.role == "file"]
    for number, file in enumerate(files, 1):
        yield from _departures(
            subject,
            file,
            ours or [subject.results.models[subject.results.standings.baseline]],
            number,
        )


def _departures(
    subject: Subject, file: Predictions, ours: list[Predictions], number: int
) -> Blocks:
    results = subject.results
    nearest = min(ours, key=lambda outcome: np.count_nonzero(outcome.predicted != file.predicted))
    places = np.flatnonzero(nearest.predicted != file.predicted)
    if not len(places):
        yield Text(f"{file.id} agrees with {nearest.id} on every instance.")
        return
    wins, losses = (int(each.correct(results.truth)[places].sum()) for each in (file, nearest))
    yield Text(
        f"{file.id} is most like {nearest.id}. They differ on {len(places):,} of "
        f"{len(results.ids):,} instances ({percent(len(places) / len(results.ids))}); of those, "
        f"the file is right on {wins:,} and {nearest.id} on {losses:,}."
    )
    answers = results.truth, file.predicted, nearest.predicted
    rows = [
        [results.ids[i], *(subject.label(each, i) for each in answers)] for i in places.tolist()
    ]
    listed = subject.with_texts(table(["Instance", "True", file.id, nearest.id], rows, 4), places)
    caption = f"Where {file.id} departs from {nearest.id}."
    yield Table(f"departures-{number}", caption, listed, _INSTANCES)
