"""Run a pretrained model on texts, each text once. Only this file imports PyTorch."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import chain, pairwise
from math import ceil
from pathlib import Path
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from sentikit._support.progress import tell, track
from sentikit._support.threads import workers_for
from sentikit._support.types import Floats
from sentikit._support.validation import are_floats, require
from sentikit.errors import InputError
from sentikit.features.checkpoint import Checkpoint
from sentikit.features.corpus import Corpus, Rows

_ByText = dict[str, Floats]
_BATCH_TOKENS = 1024
_lock = RLock()  # One thread encodes at a time, on every core, while the other folds wait.


@dataclass(frozen=True, eq=False)
class Adapter:
    """A low-rank change to a pretrained model's weights (Hu et al. 2022): W' = W + up · down.

    The built-in models have one. It is added when the model is loaded, so it costs no time after
    that. Equal adapters compare equal, so that models that have the same one share one network.
    """

    weights: list[str]  # The name of each W in the model.
    up: tuple[Floats, ...]  # For each W, (outputs, rank).
    down: tuple[Floats, ...]  # For each W, (rank, inputs).
    window: int  # A text of more tokens is read in equal pieces, whose vectors are averaged.

    def validate(self) -> None:
        """Check an adapter that was read from a file. Loading checks that it fits the model."""
        require(isinstance(self.weights, list) and type(self.window) is int, "adapter")
        require(2 <= self.window <= 400, "adapter's window")
        for _, up, down in zip(self.weights, self.up, self.down, strict=True):
            require(up.ndim == down.ndim == 2 and up.dtype.kind == "f", "adapter")
            require(are_floats((up.shape[1], down.shape[1]), down), "adapter")

    @cached_property
    def _digest(self) -> bytes:
        arrays = (array.tobytes() for array in (*self.up, *self.down))
        return sha256(repr((self.weights, self.window)).encode() + b"".join(arrays)).digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Adapter) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)


class Network:
    """A loaded model, and the vectors that it has given for each prefix and corpus in use."""

    def __init__(self, checkpoint: Checkpoint, adapter: Adapter | None) -> None:
        self._name = checkpoint.name
        self._model = _load(checkpoint.folder(), checkpoint.name)
        self._known: WeakKeyDictionary[Corpus, dict[str, _ByText]] = WeakKeyDictionary()
        self.width: int = self._model.get_embedding_dimension()
        self.has_prompt = bool(self._model.prompts.get(self._model.default_prompt_name))
        self._window = adapter.window if adapter else None
        if adapter:
            self._merge(adapter)

    def _merge(self, adapter: Adapter) -> None:
        import torch

        weights = self._model.transformers_model.state_dict()
        for name, up, down in zip(adapter.weights, adapter.up, adapter.down, strict=True):
            if name not in weights or weights[name].shape != (len(up), down.shape[1]):
                raise InputError(
                    f"This model's adapter does not fit the encoder {self._name}.",
                    fix="Copy the model again, or train again.",
                )
            weights[name] += torch.from_numpy(up @ down).to(weights[name])
        self._model.max_seq_length = self._model.config.max_position_embeddings
        # Adapters are trained in bfloat16. It is over twice as fast on a processor made for it,
        # and far slower on any other.
        if self._model.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
            self._model.to(torch.bfloat16)
            self._model.transformers_model.set_attn_implementation("eager")  # Quicker there.

    def require_width(self, width: int) -> None:
        """Refuse a saved model that was made for vectors of another length."""
        if width != self.width:
            raise InputError(
                f"This model takes vectors of {width} numbers; {self._name} gives {self.width}.",
                fix="Copy the model again, or train again.",
            )

    def vectors(self, rows: Rows, prepare: Callable[[str], str], prefix: str) -> Floats:
        """Return a vector for each of `rows`, none of which `prepare` makes empty."""
        corpus, texts = rows.corpus, list(map(prepare, rows.samples()))
        # If most of the corpus is wanted now, another fold will want the rest. Encoding it all at
        # once keeps the batches, and so the rounding, the same whichever fold comes first.
        whole = 2 * len(rows) > len(corpus) and not corpus.predicting
        wanted = map(prepare, corpus.samples) if whole else texts
        with _lock:
            known = self._known.setdefault(corpus, {}).setdefault(prefix, {})
            if not all(text in known for text in texts):
                new = [text for text in dict.fromkeys(wanted) if text and text not in known]
                pieces = {text: [prefix + piece for piece in self._pieces(text)] for text in new}
                read = list(dict.fromkeys(chain.from_iterable(pieces.values())))
                found = dict(track(self._encode(read, corpus.jobs), "Encoding texts", len(read)))
                for text, own in pieces.items():
                    known[text] = np.mean([found[piece] for piece in own], axis=0)
            return np.array([known[text] for text in texts])

    def _pieces(self, text: str) -> list[str]:
        """Cut `text` into the fewest equal pieces that fit the adapter's window."""
        if not self._window:
            return [text]
        tokens = self._model.tokenizer(text, add_special_tokens=False, verbose=False)
        length = len(tokens.input_ids)
        n = ceil(length / self._window)
        cuts = [tokens.token_to_chars(length * piece // n).start for piece in range(1, n)]
        return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]

    def _encode(self, texts: list[str], jobs: int | None) -> Iterator[tuple[str, Floats]]:
        import torch

        lengths = {text: self._length(text) for text in texts}
        waiting = sorted(texts, key=lengths.__getitem__)  # Like lengths need little padding.
        before = torch.get_num_threads()
        torch.set_num_threads(workers_for(jobs))  # Training has limited each library to one.
        try:
            while waiting:
                size = min(ceil(_BATCH_TOKENS / max(lengths[waiting[-1]], 1)), len(waiting))
                batch = [waiting.pop() for _ in range(size)]
                vectors = self._model.encode(
                    batch, batch_size=size, normalize_embeddings=True, show_progress_bar=False
                )
                yield from zip(batch, vectors, strict=True)
        finally:
            torch.set_num_threads(before)

    def _length(self, text: str) -> int:
        """Count the tokens of `text`, and say if the model cannot read them all."""
        tokenise, most = self._model.tokenizer, self._model.max_seq_length
        length = len(tokenise(text, verbose=False).input_ids) if callable(tokenise) else len(text)
        if most and length > most:
            cut = f"Some texts are longer than the {most} tokens that {self._name} can read."
            tell([f"{cut} It reads their start, and ignores the rest."])
        return length


def open_network(checkpoint: Checkpoint, adapter: Adapter | None = None) -> Network:
    """Return the model of `checkpoint`, loading it the first time."""
    with _lock:
        return _opened(checkpoint, adapter)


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
    safe: dict[str, Any] = {"trust_remote_code": False, "model_kwargs": {"use_safetensors": True}}
    try:
        return SentenceTransformer(str(folder), local_files_only=True, **safe)
    except Exception as error:  # Each part of a model fails in its own way.
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"Cannot load the encoder {name}: {cause:.300}",
            fix="Choose a sentence-transformers model that needs no code of its own.",
        ) from error
