"""Run each command at the usual size and at ten times that: python scaling.py [SHAPE]..."""

import csv
import random
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measuring import run, sentikit

from corpora import corpus, scratch

Rows = Iterator[tuple[str, str]]


def reviews(times: int) -> Rows:
    """IMDB's training reviews; each further copy has some new words, so the vocabulary grows."""
    data, rng = corpus("IMDB"), random.Random(0)
    for copy in range(times):
        for text, label in zip(data.samples, data.labels, strict=True):
            words = text.split()
            for place in rng.sample(range(len(words)), len(words) // 20 if copy else 0):
                words[place] += str(copy)
            yield " ".join(words), label


def short_rows(times: int) -> Rows:
    """Runs of twelve words, cut from IMDB's reviews."""
    data, rng = corpus("IMDB"), random.Random(0)
    split = [text.split() for text in data.samples]
    for row in rng.choices(range(len(split)), k=100_000 * times):
        start = rng.randrange(max(len(split[row]) - 12, 1))
        yield " ".join(split[row][start : start + 12]), data.labels[row]


def classes(times: int) -> Rows:
    """20,000 short rows in 10 or 100 classes, each with a few words of its own."""
    rng = random.Random(0)
    for (text, _), _ in zip(short_rows(1), range(20_000), strict=False):
        label = rng.randrange(10 * times)
        yield f"{text} w{label + rng.randrange(3)} v{label + rng.randrange(3)}", f"c{label}"


def write(file: Path, make: Callable[[int], Rows], times: int) -> None:
    with file.with_suffix(".part").open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("text", "label"), *make(times)])
    file.with_suffix(".part").rename(file)


def main(shapes: list[str]) -> None:
    for make in (reviews, short_rows, classes):
        if shapes and make.__name__ not in shapes:
            continue
        files = [scratch() / f"{make.__name__}-{times}.csv" for times in (1, 10)]
        for file, times in zip(files, (1, 10), strict=True):
            if not file.exists():  # Apart, since a command's peak memory starts from ours.
                with ProcessPoolExecutor(1) as apart:
                    apart.submit(write, file, make, times).result()
        model = scratch() / "scaling.sentikit"
        for name, *options in (
            ["inspect"], ["rank"], ["evaluate", "--folds", 3], ["train", "-o", model],
            ["predict", "-m", model], ["cluster", "--clusters", 2],
        ):  # fmt: skip
            usual, large = (run(sentikit(name, file, *options)) for file in files)
            growth = large.seconds / usual.seconds, large.megabytes / usual.megabytes
            print(
                f"{make.__name__} {name}: {usual} → {large}: ×{growth[0]:.1f}, ×{growth[1]:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
