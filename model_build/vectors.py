"""Encode texts with e5-small-v2. The vectors are kept in the scratch folder for later runs."""

import pickle
from functools import cache

import numpy as np

from model_build.archives import scratch
from sentikit.features.pretrained import Pretrained

ENCODER = Pretrained(
    "intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", "query: ", np.zeros(384)
)


def vectors(texts: list[str]) -> np.ndarray:
    """Return a unit vector for each text."""
    known = _known()
    if new := sorted(set(texts) - set(known)):
        from sentence_transformers import SentenceTransformer

        network = SentenceTransformer(ENCODER.name, revision=ENCODER.revision)
        found = network.encode([f"query: {text}" for text in new], normalize_embeddings=True)
        known.update(zip(new, found, strict=True))
        (scratch() / "e5.pickle").write_bytes(pickle.dumps(known))
    return np.array([known[text] for text in texts])


@cache
def _known() -> dict[str, np.ndarray]:
    file = scratch() / "e5.pickle"
    return pickle.loads(file.read_bytes()) if file.exists() else {}
