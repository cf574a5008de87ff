"""The page of `inspect --words --report`: Zipf's and Heaps' laws, with their plots."""

import json
from pathlib import Path

import numpy as np

from sentikit._support.types import Ints
from sentikit.data.dataset import Dataset
from sentikit.explore.word_counts import PowerLaw, WordCounts
from sentikit.pages.blocks import Blocks, Figure, Formula, Heading, Table, Text, table
from sentikit.pages.page import write_page
from sentikit.pages.panels import COLOURS, Panels, draw_line
from sentikit.pages.paths import without_folders

_WORDS_LISTED, _WORDS_SHOWN = 10_000, 10
_POINTS = 400  # Ranks in a plot, evenly spaced on its log scale.
_SOURCE = (
    "Manning, Raghavan and Schütze (2008). Introduction to Information Retrieval, section 5.1. "
    "Cambridge University Press."
)


def write_word_counts(folder: Path, words: WordCounts, data: Dataset) -> Path:
    """Write the page into `folder`, and return the path of its report.md."""
    results = json.dumps({"words": words.to_dict()}, indent=2).encode()
    title = f"Word counts of {without_folders(data.name)}"
    return write_page(folder, title, _blocks(words, data), files={"results.json": results})


def _blocks(words: WordCounts, data: Dataset) -> Blocks:
    yield Text(
        f"{words.sizes()} A token is one occurrence of a word or punctuation mark, and a type is "
        f"a distinct one. The texts were put in lower case and split by the “{words.split_by}” "
        "tokeniser."
    )
    caption = "The commonest types, with the counts that Zipf's law predicts."
    yield Table("words", caption, words.commonest(_WORDS_LISTED), shown=_WORDS_SHOWN)
    if words.zipf:
        yield from _zipf(words, words.zipf)
    if words.heaps:
        yield from _heaps(words, words.heaps)
    yield Heading("References")
    yield from (Text(source) for source in (_SOURCE, data.citation) if source)


def _zipf(words: WordCounts, law: PowerLaw) -> Blocks:
    yield Heading("Zipf's law")
    yield Text("A word's frequency f falls as a power of its rank r:")
    yield Formula(r"f = k / r^{\alpha}")
    yield Text(
        f"A least-squares line through log f against log r, for the first {law.last:,} ranks, "
        f"gives k = {law.k:,.0f} and α = {abs(law.exponent):.3f}. Each squared error is weighted "
        "by f, so that the many rare words do not decide the line."
    )
    ranks = np.unique(np.geomspace(1, words.types, _POINTS).round().astype(np.int64))
    yield Figure(
        "zipf",
        "Frequency against rank, on log scales, with Zipf's law over the ranks it was fitted to.",
        f"Frequency falls from {words.frequencies[0]:,} at rank 1 to {words.frequencies[-1]:,} at "
        f"rank {words.types:,}. The fitted line has slope {law.exponent:.2f}.",
        _plot(ranks, words.frequencies[ranks - 1], law, "Rank", "Frequency"),
    )


def _heaps(words: WordCounts, law: PowerLaw) -> Blocks:
    yield Heading("Heaps' law")
    yield Text("The number of types V grows as a power of the number of tokens N:")
    yield Formula(r"V = k N^{\beta}")
    yield Text(
        "The texts were read in order, and the types were counted each time that N doubled, and "
        f"at the end. A least-squares line through log V against log N, from N = {law.first:,}, "
        f"gives k = {law.k:.2f} and β = {law.exponent:.3f}."
    )
    yield Figure(
        "heaps",
        "Types against tokens, on log scales, with Heaps' law over the range it was fitted to.",
        f"The types rise to {words.types:,} after {words.tokens:,} tokens. The fitted line has "
        f"slope {law.exponent:.2f}.",
        _plot(words.tokens_read, words.types_seen, law, "Tokens", "Types"),
    )
    rows = [[f"{n:,}", f"{v:,}"] for n, v in zip(words.tokens_read, words.types_seen, strict=True)]
    yield Table("heaps", "The points of the plot.", table(["Tokens", "Types"], rows, words=0))


def _plot(x: Ints, y: Ints, law: PowerLaw, x_label: str, y_label: str) -> Panels:
    panels = Panels(1, shape=0.6, widest=5.0, left=0.7)
    axes = panels.panel("", x_label, y_label)
    axes.loglog(x, y, "o", color=COLOURS[0], markersize=2.5, label="Counted")
    ends = np.array([law.first, law.last])
    draw_line(axes, ends, law(ends), "Fitted", 1, marker="")
    for axis, values in ((axes.xaxis, x), (axes.yaxis, y)):
        ticks = [10**power for power in range(len(str(values.max())))]
        axis.set_ticks(ticks, [f"{tick:,}" for tick in ticks])
        axis.set_ticks([], minor=True)
    return panels
