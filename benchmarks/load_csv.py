"""Time `sentikit.load` against `pandas.read_csv` on a large CSV of short reviews.

python benchmarks/load_csv.py [ROWS]

Each figure is the best of three runs.
pandas 3 keeps texts in Arrow arrays; with dtype=object it makes Python strings, as sentikit does.
"""

import csv
import random
import sys
import tempfile
import time
from collections.abc import Callable, Sized
from functools import partial
from pathlib import Path

import pandas as pd

import sentikit

READERS: dict[str, Callable[[Path], Sized]] = {
    "sentikit.load": sentikit.load,
    "pandas.read_csv": pd.read_csv,
    "pandas.read_csv(dtype=object)": partial(pd.read_csv, dtype=object),
}


def write_reviews(path: Path, rows: int) -> None:
    """Write reviews of 5 to 25 words, drawn from the sample's, with its commas and quotes."""
    words = " ".join(sentikit.load("sample").samples).split()
    rng = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["text", "label"])
        for _ in range(rows):
            text = " ".join(rng.choices(words, k=rng.randint(5, 25)))
            writer.writerow([text, rng.choice(["neg", "pos"])])


def seconds(read: Callable[[Path], Sized], path: Path, rows: int) -> float:
    """Time one reading, and check that it lost no rows."""
    start = time.perf_counter()
    found = read(path)
    elapsed = time.perf_counter() - start
    if len(found) != rows:
        raise SystemExit(f"{read} read {len(found):,} of {rows:,} rows.")
    return elapsed


def main() -> None:
    rows = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        write_reviews(path, rows)
        print(f"{rows:,} rows, {path.stat().st_size / 1e6:.0f} MB")
        runs = [[seconds(read, path, rows) for read in READERS.values()] for _ in range(3)]
    best = dict(zip(READERS, map(min, zip(*runs, strict=True)), strict=True))
    ours = best.pop("sentikit.load")
    print(f"{'sentikit.load':30} {ours:.2f} s")
    for name, theirs in best.items():
        print(f"{name:30} {theirs:.2f} s; sentikit takes {ours / theirs:.1f} times as long")


if __name__ == "__main__":
    main()
