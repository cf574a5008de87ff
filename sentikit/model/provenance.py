"""Tell which texts a model was trained on, without keeping them.

A model keeps 44 bits of each training text's hash. In the file they take about 3.5 bytes a text.
With 300,000 of them, an unrelated text matches about once in 60 million.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np

from sentikit._support.types import Array, Ints
from sentikit.text.copies import distinctive, text_hashes

_DROPPED_BITS = np.uint64(64 - 44)
_OVERLAP = 0.02  # If this share of the distinctive texts match, the data is partly the model's own.
_NEARLY_ALL, _FEWEST_TEXTS = 0.95, 20  # So it is if nearly all of many different texts match.
_SAMPLE_SIZE, _SAMPLE_SHORTEST = 2_048, 30  # Format 2's number of hashes, and of characters.


def _no_hashes() -> Ints:
    return np.empty(0, np.uint64)


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """What a model remembers of its training texts, and of those of a model it started from."""

    hashes: Ints = field(default_factory=_no_hashes)  # Sorted.
    samples: Ints = field(default_factory=_no_hashes)  # From format 2: see `_in_samples`.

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
    return Fingerprints(np.unique(text_hashes(texts) >> _DROPPED_BITS))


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
