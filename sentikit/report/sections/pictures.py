"""For data whose rows are images, the most confident mistakes as images."""

import numpy as np

from sentikit.report.blocks import Blocks, Figure
from sentikit.report.panels import Panels
from sentikit.report.subject import Subject


def section(subject: Subject) -> Blocks:
    results, shape = subject.results, subject.results.data.image_shape
    erring = [outcome for outcome in subject.featured if outcome.mistakes]
    if results.corpus is None or shape is None or not erring:
        return
    height, width = shape
    step, most = width * 1.25, max(len(outcome.mistakes) for outcome in erring)
    sheet = Panels(len(erring), 2, shape=height / (most * step), left=0.12, below=0.38)
    for outcome in erring:
        axes = sheet.panel(outcome.id)
        words = []
        for number, mistake in enumerate(outcome.mistakes):
            pixels = results.corpus.samples[results.split.tested[mistake.place]]
            x, y = number * step + np.arange(width + 1), -np.arange(height + 1)
            axes.pcolormesh(x, y, pixels.reshape(shape), cmap="Greys")
            sides = [
                subject.label(each, mistake.place) for each in (results.truth, outcome.predicted)
            ]
            true, said = sheet.lettering.fit_all(sides, 7)
            words.append(f"{true} → {said}" if len(true + said) <= 5 else f"{true}\n→ {said}")
        axes.set_xticks(np.arange(len(words)) * step + width / 2, words)
        axes.set(xlim=(-width / 8, most * step - width / 8), yticks=[], frame_on=False)
        axes.tick_params(length=0)
    caption = "Each model's most confident mistakes: true class → predicted class."
    yield Figure("mistakes", caption, caption, sheet)
