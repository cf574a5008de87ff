"""Train on millions of generated reviews with Dask, each worker held to 1.5 GB.

python benchmarks/dask_scale.py [REVIEWS] [FOLDER]

A review is eleven sentences from IMDB's training part, a quarter of them from the other class, and
two invented words from an endless Zipf distribution, so that the vocabulary keeps growing. Each
JSON Lines shard holds one class. Shards already in FOLDER are used again. Accuracy is on IMDB's
real test part.

The targets: time in proportion to the data, and two workers 1.5 times as fast as one.
"""

import json
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import sentikit
from corpora import imdb_folder, scratch
from sentikit.distributed.connecting import local_cluster

SHARDS, SENTENCES, CONTRARY, ZIPF = 16, 11, 0.25, 1.15
WORKER_BYTES = 1_500_000_000
MODELS = ("multinomial-nb", "logistic")
RUNS = ((4, 2), (8, 2), (16, 2), (8, 1))  # How many shards, and how many workers.
LETTERS = str.maketrans("0123456789", "ghijklmnop")


@dataclass(frozen=True)
class Run:
    seconds: float
    peak: int  # The most memory that any worker held.
    model: sentikit.Model


def generate(imdb: sentikit.Dataset, reviews: int, folder: Path) -> list[Path]:
    """Write the shards that are missing."""
    sentences: dict[str, list[str]] = {"neg": [], "pos": []}
    for text, label in zip(imdb.samples, imdb.labels, strict=True):
        sentences[label] += re.split(r"(?<=[.!?]) ", text)
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number:02}.jsonl" for number in range(SHARDS)]
    for number, path in enumerate(paths):
        if path.exists():
            continue
        label, other = ("neg", "pos") if number % 2 else ("pos", "neg")
        pool, own = sentences[label] + sentences[other], len(sentences[label])
        rng, shape = np.random.default_rng(number), (reviews // SHARDS, SENTENCES)
        contrary = rng.random(shape) < CONTRARY
        picks = np.where(contrary, rng.integers(own, len(pool), shape), rng.integers(0, own, shape))
        invented = rng.zipf(ZIPF, (len(picks), 2))
        with (partial := folder / f".{path.name}").open("w", encoding="utf-8") as file:
            for row, words in zip(picks.tolist(), invented.tolist(), strict=True):
                new = [f"zq{word:x}".translate(LETTERS) for word in words]
                text = " ".join([pool[pick] for pick in row] + new)
                file.write(json.dumps({"text": text, "label": label}) + "\n")
        partial.rename(path)
    return paths


def peak_memory() -> int:
    """Return the most that this process has held, as Linux counts it."""
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def train(pattern: str, model: str, workers: int) -> Run:
    """Time one training on a fresh cluster, whose workers have already loaded the package."""
    with local_cluster(workers, WORKER_BYTES) as client:
        before = client.run(lambda: __import__("sentikit.distributed.shard_fitting").__version__)
        start = time.perf_counter()
        trained = sentikit.train(pattern, model, client=client)
        seconds = time.perf_counter() - start
        peaks = client.run(peak_memory)
    if peaks.keys() != before.keys():
        raise SystemExit("A worker died, so it did not keep within its memory.")
    return Run(seconds, max(peaks.values()), trained)


def main() -> None:
    reviews = int(sys.argv[1]) if sys.argv[1:] else 2_000_000
    folder = Path(sys.argv[2]) if sys.argv[2:] else scratch()
    imdb = sentikit.load(imdb_folder())
    paths = generate(imdb, reviews, folder / f"reviews-{reviews}")
    print("| Model | Reviews | GB | Terms | Workers | Seconds | Reviews/s | Peak GB | Accuracy |")
    print("|---|" + "--:|" * 8)
    verdicts = []
    for model in MODELS:
        seconds = {}
        for shards, workers in RUNS:
            glob = f"0[0-{shards - 1}].jsonl" if shards < SHARDS else "*.jsonl"
            run = train(str(paths[0].with_name(glob)), model, workers)
            seconds[shards, workers], rows = run.seconds, run.model.about["trained_on"]["instances"]
            size = sum(path.stat().st_size for path in paths[:shards])
            terms = run.model._pipeline.members[0].features.encoder.width
            right = np.equal(run.model.predict(imdb.test.samples), imdb.test.labels).mean()
            print(
                f"| {model} | {rows:,} | {size / 1e9:.2f} | {terms:,} | {workers} "
                f"| {run.seconds:.1f} | {rows / run.seconds:,.0f} | {run.peak / 1e9:.2f} "
                f"| {right:.1%} |",
                flush=True,
            )
        verdicts.append(
            f"{model}: four times the data takes {seconds[16, 2] / seconds[4, 2]:.2f} times as "
            f"long; two workers are {seconds[8, 1] / seconds[8, 2]:.2f} times as fast as one."
        )
    print("", *verdicts, sep="\n")


if __name__ == "__main__":
    main()
