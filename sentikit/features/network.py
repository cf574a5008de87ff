"""Run a pretrained model on texts, each text once. Only this file imports PyTorch."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from sentikit._io.progress import tell, track
from sentikit._threads import cores
from sentikit._types import Floats
from sentikit.errors import InputError
from sentikit.features.checkpoint import Checkpoint
from sentikit.features.corpus import Corpus, Rows

_BATCH = 32
_MOST_CHARACTERS = 200_000  # Far past any window. Tokenising the rest would only cost time.
_lock = RLock()  # One thread encodes at a time, on every core, while the other folds wait.


class Network:
    """A loaded model, and the vectors that it has given for each corpus still in use."""

    def __init__(self, checkpoint: Checkpoint, prefix: str) -> None:
        self._name, self._prefix = checkpoint.name, prefix
        self._model = _load(checkpoint.folder(), checkpoint.name)
        self._known: WeakKeyDictionary[Corpus, dict[str, Floats]] = WeakKeyDictionary()
        self.width: int = self._model.get_embedding_dimension()

    def require_width(self, width: int) -> None:
        """Refuse a saved model that was made for vectors of another length."""
        if width != self.width:
            raise InputError(
                f"This model takes vectors of {width} numbers; {self._name} gives {self.width}.",
                fix="Copy the model again, or train again.",
            )

    def vectors(self, rows: Rows) -> Floats:
        """Return a unit vector for each of `rows`, none of which is blank."""
        corpus, texts = rows.corpus, rows.samples()
        # If most of the corpus is wanted now, another fold will want the rest. Encoding it all at
        # once keeps the batches, and so the rounding, the same whichever fold comes first.
        wanted = corpus.samples if 2 * len(rows) > len(corpus) else texts
        with _lock:
            known = self._known.setdefault(corpus, {})
            if not all(text in known for text in texts):
                new = [text for text in dict.fromkeys(wanted) if text not in known and text.strip()]
                new.sort(key=len, reverse=True)  # Texts of like length need little padding.
                encoded = track(self._encode(new, corpus.jobs), "Encoding texts", len(new))
                known.update(zip(new, encoded, strict=True))
            return np.array([known[text] for text in texts])

    def _encode(self, texts: list[str], jobs: int | None) -> Iterator[Floats]:
        import torch

        before = torch.get_num_threads()
        torch.set_num_threads(jobs or cores())  # Training has limited each library to one.
        try:
            for start in range(0, len(texts), _BATCH):
                batch = [self._prepare(text) for text in texts[start : start + _BATCH]]
                self._note_if_cut(batch)
                yield from self._model.encode(
                    batch, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
                )
        finally:
            torch.set_num_threads(before)

    def _prepare(self, text: str) -> str:
        """The tokeniser refuses half of a surrogate pair, as in an emoji that was cut in two."""
        return self._prefix + text[:_MOST_CHARACTERS].encode(errors="replace").decode()

    def _note_if_cut(self, batch: list[str]) -> None:
        window = self._model.max_seq_length
        long = [text for text in batch if window and len(text) > window]
        if long and max(map(len, self._model.tokenizer(long, verbose=False).input_ids)) > window:
            cut = f"Some texts are longer than the {window} tokens that {self._name} can read."
            tell([f"{cut} It reads their start, and ignores the rest."])


def open_network(checkpoint: Checkpoint, prefix: str) -> Network:
    """Return the model of `checkpoint`, loading it the first time."""
    with _lock:
        return _opened(checkpoint, prefix)


_opened = lru_cache(maxsize=8)(Network)


def _load(folder: Path, name: str) -> Any:
    """Load the model, on a GPU if there is one."""
    weights = {file.parent for file in folder.glob("**/*.safetensors")}
    if not weights or {file.parent for file in folder.glob("**/pytorch_model*.bin")} - weights:
        raise InputError(
            f"The encoder {name} has no weights in the safetensors format.",
            fix="Choose another, or save it to a folder with sentence-transformers. Pickled "
            "weights are never opened, since they can run code.",
        )
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        return SentenceTransformer(
            str(folder), trust_remote_code=False, local_files_only=True,
            model_kwargs={"use_safetensors": True},
        )  # fmt: skip
    except Exception as error:  # Each part of a model fails in its own way.
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"Cannot load the encoder {name}: {cause:.300}",
            fix="Choose a sentence-transformers model that needs no code of its own.",
        ) from error
