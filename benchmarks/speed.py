"""Time sentikit beside its peers: python benchmarks/speed.py [--rounds N] [PART]..."""

import argparse
import compileall
import csv
import os
import sys
import tempfile
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

from measuring import Command, in_turn, job, run, sentikit

from corpora import imdb_folder, polarity_folder, scratch, unpacked

Race = tuple[str, dict[str, Command]]  # Its first command is the one that the rest are held to.


def vectoriser() -> list[Race]:
    folder = imdb_folder() / "train"
    return [
        (
            f"fit_transform, 1-{n}-grams",
            {"sentikit": job("vectorise", "ours", folder, n)}
            | {"CountVectorizer": job("vectorise", "theirs", folder, n)},
        )
        for n in (1, 2, 3)
    ]


def polarity() -> list[Race]:
    ours = sentikit("evaluate", polarity_folder(), "--json")
    reported = [*ours, "--report", scratch() / "report"]
    theirs = job("four_pipelines", polarity_folder())
    return [
        ("evaluate polarity", {"sentikit": ours, "with a report": reported, "scikit-learn": theirs})
    ]


def imdb() -> list[Race]:
    ours = sentikit("evaluate", imdb_folder(), "-m", "nbsvm", "--ngrams", "1-2", "--json")
    peers = {
        "fastText": "fasttext_train",
        "LinearSVC": "linear_svc",
        "Vowpal Wabbit": "vowpal_wabbit",
    }
    theirs = {name: job(function, imdb_folder()) for name, function in peers.items()}
    return [("evaluate IMDB", {"sentikit": ours, **theirs})]


def predict() -> list[Race]:
    test, theirs = imdb_folder() / "test", scratch() / "fasttext.bin"
    bigrams, auto = scratch() / "bigrams.sentikit", scratch() / "auto.sentikit"
    run(job("fasttext_train", imdb_folder(), theirs))
    run(sentikit("train", imdb_folder(), "-m", "nbsvm", "--ngrams", "1-2", "-o", bigrams))
    run(sentikit("train", imdb_folder(), "-o", auto))
    commands = {
        "fastText": job("fasttext_predict", theirs, test),
        "sentikit, built-in": sentikit("predict", test),
        "sentikit, nbsvm 1-2": sentikit("predict", test, "-m", bigrams),
        "sentikit, auto": sentikit("predict", test, "-m", auto),
    }
    return [("predict 25,000 reviews", commands)]


def explain() -> list[Race]:
    rows = scratch() / "explain.csv"
    with (unpacked("modern") / "modern" / "clothing.csv").open(encoding="utf-8") as file:
        reviews = [row["text"] for row in csv.DictReader(file)]
    with rows.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text"], *([text] for text in islice(cycle(reviews), 50_000))])
    plain = sentikit("predict", rows, "-o", scratch() / "explained.csv")
    return [("predict 50,000 rows", {"plain": plain, "--explain": [*plain, "--explain"]})]


def start_up() -> list[Race]:
    blob = "from textblob import TextBlob; print(TextBlob('not bad at all').sentiment)"
    one = sentikit("predict", "-t", "not bad at all")
    return [
        (
            "help",
            {
                "import typer": [sys.executable, "-c", "import typer"],
                "sentikit": sentikit("--help"),
            },
        ),
        (
            "one sentence",
            {"import numpy": [sys.executable, "-c", "import numpy"], "sentikit": one}
            | {"TextBlob": [sys.executable, "-c", blob]},
        ),
    ]


def first_run() -> list[Race]:
    command = sentikit("evaluate", polarity_folder())
    with tempfile.TemporaryDirectory() as empty:
        first, second = (run(["env", f"NUMBA_CACHE_DIR={empty}", *command]) for _ in range(2))
    print(f"compiling adds {first.seconds - second.seconds:.1f} s to the first run")
    return []


def main() -> None:
    every = vectoriser, polarity, imdb, predict, explain, start_up, first_run
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    compileall.compile_dir(Path(find_spec("sentikit").origin).parent, quiet=1)
    print(f"{os.cpu_count()} cores; the median of {given.rounds} runs in turn")
    for part in given.parts or parts:
        for title, commands in parts[part]():
            runs = in_turn(commands, given.rounds)
            first = next(iter(runs.values()))
            print(title)
            for name, own in runs.items():
                ratios = f"time ×{own.seconds / first.seconds:.2f}"
                ratios += f", memory ×{own.megabytes / first.megabytes:.2f}"
                print(f"  {name:20} {own!s:32} {ratios}", flush=True)


if __name__ == "__main__":
    main()
