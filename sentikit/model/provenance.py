"""Tell whether a model has seen some texts, without keeping them.

A model keeps the lowest hashes of its training texts, which are a random sample of them. A tested
text whose hash is as low would be in that sample if it had been trained on.
"""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from sentikit._types import Ints

_KEPT = 2_048
_SHORTEST = 30  # Characters. Different people write the same short text.
_START = 300  # Characters. The start of a text identifies it.


def text_fingerprints(texts: Iterable[str], kept: int | None = _KEPT) -> Ints:
    """Return the `kept` lowest hashes of `texts`, in rising order."""
    starts = ("".join(text[:_START].lower().split()) for text in texts if len(text) >= _SHORTEST)
    hashes = (blake2b(s[:100].encode(errors="replace"), digest_size=8).digest() for s in starts)
    return np.unique(np.frombuffer(b"".join(hashes), "<u8"))[:kept].astype(np.uint64)


def share_seen(fingerprints: Ints, texts: Iterable[str]) -> float:
    """Estimate the share of `texts` that are among those which gave `fingerprints`.

    A model that started from another holds its own sample and then that model's, each rising.
    """
    if not len(fingerprints):
        return 0.0
    hashes, shares = text_fingerprints(texts, None), [0.0]
    for sample in np.split(fingerprints, np.flatnonzero(fingerprints[1:] <= fingerprints[:-1]) + 1):
        tested = hashes[hashes <= sample[-1]] if len(sample) >= _KEPT else hashes
        shares += [float(np.isin(tested, sample).mean())] if len(tested) else []
    return max(shares)
