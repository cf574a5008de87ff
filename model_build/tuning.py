"""Train a low-rank adapter and a head for a pretrained encoder, in one pass over the texts.

The encoder's own weights stay fixed, in bfloat16. The loss is that of `loss.py`.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from hashlib import sha256

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from torch import nn

from model_build.archives import scratch
from model_build.corpus_readers import NEUTRAL
from model_build.examples import Examples
from model_build.held_out import Scored
from model_build.loss import TO_CLASSES
from sentikit.classifiers.scorers import Linear
from sentikit.features.chain import Features
from sentikit.features.checkpoint import Checkpoint
from sentikit.features.corpus import Corpus, Rows
from sentikit.features.network import Adapter
from sentikit.features.pretrained import Pretrained, cleaned
from sentikit.model.pipeline import Member, Pipeline

WINDOW, BATCH = 256, 32
LEARNING_RATE, WARM_UP = 6e-4, 0.05  # The rate rises for this share of the steps, then falls to 0.
ALPHA = 32  # An adapter's output is scaled by this over its rank, as in Hu et al. (2022).
HEAD_SCALE = 20  # Brings the entries of a unit vector to about 1.
SAVE_EVERY = 250  # Steps.


class LowRank(nn.Module):
    """A fixed linear layer, plus up · down."""

    def __init__(self, fixed: nn.Linear, rank: int) -> None:
        super().__init__()
        self.fixed, self.scale = fixed, ALPHA / rank
        self.down = nn.Linear(fixed.in_features, rank, bias=False).weight
        self.up = nn.Parameter(torch.zeros(fixed.out_features, rank))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        down, up = self.down.to(x.dtype), (self.scale * self.up).to(x.dtype)
        return self.fixed(x) + x @ down.T @ up.T


class Tuned(nn.Module):
    """An encoder with an adapter on each linear layer of its blocks, and a head."""

    def __init__(self, encoder: Pretrained, rank: int) -> None:
        super().__init__()
        folder = Checkpoint(encoder.name, encoder.revision).folder()
        options = {"dtype": torch.bfloat16, "attn_implementation": "eager"}
        loaded = SentenceTransformer(str(folder), device="cpu", model_kwargs=options)
        self.encoder, self.tokenise = encoder, loaded.tokenizer
        self.tokenise.truncation_side = "left"  # Verdicts often come last.
        self.body = loaded.transformers_model.requires_grad_(False).eval()
        self.adapters = {
            name: LowRank(layer, rank)
            for name, layer in self.body.encoder.named_modules(prefix="encoder")
            if isinstance(layer, nn.Linear)
        }
        for name, layer in self.adapters.items():
            self.body.set_submodule(name, layer)
        self.head = nn.Linear(encoder.width, 2)
        nn.init.zeros_(self.head.weight)

    def tokens(self, texts: list[str]) -> list[list[int]]:
        prepared = [self.encoder.prefix + cleaned(text) for text in texts]
        return self.tokenise(prepared, truncation=True, max_length=WINDOW).input_ids

    def forward(self, tokens: list[list[int]]) -> torch.Tensor:
        """Return the classes' scores, from the mean of the tokens' vectors."""
        batch = self.tokenise.pad({"input_ids": tokens}, return_tensors="pt")
        states = self.body(**batch).last_hidden_state.float()
        vectors = nn.functional.normalize((states * batch.attention_mask[..., None]).sum(dim=1))
        return self.head(HEAD_SCALE * vectors) @ torch.from_numpy(TO_CLASSES).T

    def member(self) -> Member:
        """Return what has been learned, with the adapter rounded to halve its file."""

        def rounded(weights: torch.Tensor) -> np.ndarray:
            return weights.detach().bfloat16().float().numpy()

        adapter = Adapter(
            [f"{name}.weight" for name in self.adapters],
            tuple(rounded(layer.scale * layer.up) for layer in self.adapters.values()),
            tuple(rounded(layer.down) for layer in self.adapters.values()),
            WINDOW,
        )
        W, bias = (TO_CLASSES @ each.detach().numpy() for each in self.head.parameters())
        return Member(
            Features(replace(self.encoder, adapter=adapter)), Linear(HEAD_SCALE * W, bias)
        )


def tune(encoder: Pretrained, data: Examples, rank: int) -> Member:
    """Train on `data`. A run that was stopped resumes from its file in the scratch folder."""
    torch.manual_seed(0)
    model = Tuned(encoder, rank)
    learned = {name: each for name, each in model.named_parameters() if each.requires_grad}
    optimiser = torch.optim.AdamW(learned.values(), fused=True)
    tokens, labels = model.tokens(data.texts), torch.from_numpy(data.labels)
    ruled_out = torch.zeros(len(tokens), 3)
    ruled_out[~data.could_be_neutral, NEUTRAL] = -torch.inf
    batches = list(_batches(np.array([len(each) for each in tokens])))

    run = repr((encoder.name, tokens, data.labels.tolist(), rank, BATCH, LEARNING_RATE))
    file, done, losses = scratch() / f"{sha256(run.encode()).hexdigest()[:16]}.pt", 0, []
    if file.exists():
        done, weights, moments = torch.load(file)
        model.load_state_dict(weights, strict=False)
        optimiser.load_state_dict(moments)
    for step, rows in enumerate(batches[done:], done + 1):
        progress = (step - 0.5) / len(batches)
        rate = LEARNING_RATE * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        optimiser.param_groups[0]["lr"] = rate
        scores = model([tokens[row] for row in rows]) + ruled_out[rows]
        loss = nn.functional.cross_entropy(scores, labels[rows])
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(learned.values(), 1)
        optimiser.step()
        losses.append(loss.item())
        if step % SAVE_EVERY == 0 or step == len(batches):
            torch.save((step, learned, optimiser.state_dict()), file.with_suffix(".part"))
            file.with_suffix(".part").replace(file)
            recent, minutes = np.mean(losses[-SAVE_EVERY:]), time.process_time() / 60
            print(
                f"Step {step} of {len(batches)}: loss {recent:.3f}, {minutes:.1f} min", flush=True
            )
    return model.member()


def scored(pipeline: Pipeline, data: Examples) -> dict[str, Scored]:
    """Score each corpus of `data`. In bfloat16, that takes less than half the time."""
    parts = {name: data.only({name}) for name in dict.fromkeys(data.corpora)}
    with torch.autocast("cpu", torch.bfloat16):
        return {
            name: (pipeline.scores(_rows(tuple(part.texts))), part.labels)
            for name, part in parts.items()
        }


@cache
def _rows(texts: tuple[str, ...]) -> Rows:
    """Keep the rows, since their vectors are remembered for as long as they are."""
    return Corpus(list(texts), predicting=True).everything()


def _batches(lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Yield batches in random order, each of texts of like length, which need little padding."""
    rng = np.random.default_rng(0)
    order = np.argsort(lengths + rng.random(len(lengths)))
    for start in rng.permutation(range(0, len(order), BATCH)):
        yield order[start : start + BATCH]
