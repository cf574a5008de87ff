"""What a model records of its training: some facts, and fingerprints in place of the texts.

A model keeps 44 bits of each training text's hash. In the file they take about 3.5 bytes a text.
With 300,000 of them, an unrelated text matches about once in 60 million.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import numpy as np

from sentikit._support.display import TextTable, percent
from sentikit._support.types import Array, Column, Ints
from sentikit.errors import some
from sentikit.text.copies import distinctive, text_hashes

_DROPPED_BITS = np.uint64(64 - 44)
# Data overlaps the training data if this share of its distinctive texts match,
_OVERLAP = 0.02
_NEARLY_ALL, _FEWEST_TEXTS = 0.95, 20  # or if it has this many texts and nearly all match.
_SAMPLE_SIZE, _SAMPLE_SHORTEST = 2_048, 30  # Format 2's number of hashes, and of characters.
_MOST_LISTED = 30
_SHARES = ("accuracy", "baseline", "recall", "precision", "asked")
_NAMES = {
    "baseline": "baseline (always the commonest class)",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "mae": "mean absolute error",
}


def _no_hashes() -> Ints:
    return np.empty(0, np.uint64)


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """What a model remembers of its training texts, and of those of a model it started from."""

    hashes: Ints = field(default_factory=_no_hashes)  # Sorted.
    samples: Ints = field(default_factory=_no_hashes)  # From format 2: see `_in_samples`.

    @classmethod
    def of(cls, hashes: Ints) -> "Fingerprints":
        """Return the fingerprints of the texts that have these `text_hashes`."""
        return cls(np.unique(hashes >> _DROPPED_BITS))

    def __or__(self, other: "Fingerprints") -> "Fingerprints":
        samples = np.append(self.samples, other.samples)
        return Fingerprints(np.union1d(self.hashes, other.hashes), samples)

    def match(self, texts: Sequence[str]) -> Array:
        """Say of each text whether it was trained on.

        A short text such as "Great" counts only if the other texts show that the data overlaps.
        """
        hashes, long = text_hashes(texts) >> _DROPPED_BITS, distinctive(texts)
        found = np.isin(hashes, self.hashes)
        different = found[np.unique(hashes, return_index=True)[1]]
        bodies = [text.partition("\n")[2] for text in texts]  # A title may have been put in front.
        found |= distinctive(bodies) & np.isin(text_hashes(bodies) >> _DROPPED_BITS, self.hashes)
        overlaps = (found & long).sum() > _OVERLAP * long.sum() or (
            len(different) >= _FEWEST_TEXTS and different.mean() >= _NEARLY_ALL
        )
        return np.asarray((found & (long | overlaps)) | _in_samples(self.samples, texts))

    def packed(self) -> Array:
        """Return the gaps between `hashes`, a row for each byte of them, which deflates well."""
        gaps = np.diff(self.hashes, prepend=np.uint64(0)).astype("<u8")
        return gaps.view(np.uint8).reshape(-1, 8).T

    @classmethod
    def unpacked(cls, packed: Array | None, samples: Ints | None) -> "Fingerprints":
        """Undo `packed`. Older files lack one array or both."""
        gaps = _no_hashes() if packed is None else np.frombuffer(packed.T.tobytes(), "<u8")
        return cls(np.cumsum(gaps), _no_hashes() if samples is None else samples)


def text_fingerprints(texts: Sequence[str]) -> Fingerprints:
    """Return the fingerprints of a model that was trained on `texts`."""
    return Fingerprints.of(text_hashes(texts))


def _in_samples(samples: Ints, texts: Sequence[str]) -> Array:
    """Format 2 kept only the lowest hashes of its longer texts, in a rising run for each model.

    A run settles the texts whose hashes are as low. If those overlap, the rest count as seen.
    """
    seen = np.zeros(len(texts), np.bool_)
    if not len(samples):
        return seen
    starts = ("".join(text[:300].lower().split())[:100].encode(errors="replace") for text in texts)
    hashes = np.frombuffer(b"".join(blake2b(s, digest_size=8).digest() for s in starts), "<u8")
    long = np.array([len(text) >= _SAMPLE_SHORTEST for text in texts], np.bool_)
    for run in np.split(samples, np.flatnonzero(samples[1:] <= samples[:-1]) + 1):
        settled = long & (hashes <= run[-1]) if len(run) >= _SAMPLE_SIZE else long
        found = settled & np.isin(hashes, run)
        seen |= found | (~settled & (found.sum() > _OVERLAP * settled.sum()))
    return seen


def summary(
    labels: Sequence[object], columns: Sequence[Column], about: Mapping[str, Any],
    temperature: float | None,
) -> TextTable:  # fmt: skip
    """Give each fact of `about` a row. Any of them may be missing from a model's file."""
    rows = [["labels", some(labels, _MOST_LISTED)]]
    rows += [["columns", some(column.name for column in columns)]]
    for topic, facts in about.items():
        lines = _lines(topic, facts)
        title = "when held out" if topic == "held_out" else topic.replace("_", " ")
        titles = [title, *[""] * len(lines)]
        rows += map(list, zip(titles, lines, strict=False))
    rows += [["temperature", f"{temperature:.4g}"]]
    return TextTable(["Model", ""], rows, "ll")


def _lines(topic: str, facts: Any) -> list[str]:
    if not isinstance(facts, Mapping):
        return [] if facts is None else [_worded(topic, facts)]
    if facts.get("optimistic"):  # Format 2 marked scores that had made the choice.
        return []
    if isinstance(blend := facts.get("blend"), str):
        return blend.replace(",", ", ").replace(" + ", " +\n").split("\n")
    shown = {
        name: _worded(name, value)
        for name, value in facts.items()
        if value not in (None, []) and name != "optimistic" and not name.endswith("_before")
    }
    for name in shown:
        if f"{name}_before" in facts:
            shown[name] += f" ({_worded(name, facts[f'{name}_before'])} without the threshold)"
    if topic == "settings":
        return [", ".join(f"{name}={value}" for name, value in shown.items())] if shown else []
    return [f"{_NAMES.get(name, name)}: {value}" for name, value in shown.items()]


def _worded(name: str, value: Any) -> str:
    if isinstance(value, Mapping):
        value = [f"{key} ({_worded(name, inner)})" for key, inner in value.items()]
    if isinstance(value, list):
        listed = [_worded("", item) for item in value[:_MOST_LISTED]]
        if len(value) > len(listed):
            listed.append("…")
        return ("-" if name == "ngrams" else ", ").join(listed)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return percent(value) if name in _SHARES else f"{value:.4g}"
    return f"{value:.16}…" if name == "sha256" and isinstance(value, str) else str(value)
