"""Measure `summarise`: its corrected intervals and its time.

    python benchmarks/summarise.py coverage MODERN MODELS
    python benchmarks/summarise.py time MODERN

MODERN is the folder that holds restaurants.csv, clothing.csv and everyday-tweets.csv. MODELS
holds the builds of the built-in model that each leave one corpus out, which
`python -m model_build.english` keeps in its scratch folder.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import sentikit
from sentikit.insight.shares import corrected_shares
from sentikit.learners.metrics import wilson

SIDES = {"negative": -1, "neutral": 0, "positive": 1}
SAMPLED = ("clothing", "restaurants", "everyday-tweets")
CHECKED, DRAWS = 200, 2000


def read(folder: str, name: str) -> pd.DataFrame:
    return pd.read_csv(Path(folder, f"{name}.csv"), keep_default_na=False)


def left_out(models: str, name: str) -> sentikit.Model:
    return sentikit.load_model(Path(models, f"english-without-{name}.sentikit"))


def coverage(folder: str, models: str) -> None:
    """Draw the checked rows many times, and count the intervals that hold the file's true share."""
    print("Data, class: true share, counted share, coverage, width, width from the checks alone")
    for name in SAMPLED:
        model, data = left_out(models, name), read(folder, name)
        truth = data.label.map(SIDES).to_numpy() + 1  # The model's order is neg, neutral, pos.
        names = np.array(model.labels)[truth]
        f, others = model.predict_proba(data.text.tolist()), np.flatnonzero(truth > 0)
        print(
            f"{name}: accuracy {np.mean(np.array(model.predict(data.text.tolist())) == names):.1%}"
        )
        rare = np.append(others, np.flatnonzero(truth == 0)[: len(others) * 8 // 92])
        for title, rows in ((name, slice(None)), (f"{name} at 8% negative", rare)):
            counted = np.bincount(f[rows].argmax(axis=1), minlength=3) / len(f[rows])
            true, *drawn = draw(f[rows], truth[rows], np.zeros(len(f[rows]), np.int64))
            columns = (true[0], counted, *(each[0] for each in drawn))
            for label, *figures in zip(SIDES, *columns, strict=True):
                print(f"{title}, {label}:", *(f"{figure:.1%}" for figure in figures))
        if "product" in data:
            covered = draw(f, truth, pd.factorize(data["product"])[0])[1]
            print(
                f"{name} by product: mean coverage {covered.mean():.1%}, least {covered.min():.1%}"
            )


def draw(f: np.ndarray, truth: np.ndarray, group: np.ndarray) -> list[np.ndarray]:
    """Return the true shares, the coverage and both mean widths, for each group and class."""
    random, groups, results = np.random.default_rng(0), group.max() + 1, []

    def shares(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        counts = np.bincount(group[rows] * 3 + truth[rows], minlength=groups * 3).reshape(-1, 3)
        sizes = counts.sum(axis=1, keepdims=True)
        return counts / np.maximum(sizes, 1), sizes

    true, _ = shares(np.arange(len(truth)))
    for _ in range(DRAWS):
        rows, checked = random.choice(len(truth), CHECKED, replace=False), np.full(len(truth), -1)
        checked[rows] = truth[rows]
        _, low, high = corrected_shares(f, checked, group)
        alone = wilson(*shares(rows))
        results.append([(low <= true) & (true <= high), high - low, alone[1] - alone[0]])
    return [true, *np.mean(results, axis=0)]


def time(folder: str) -> None:
    """Time both commands on 100,000 short reviews: the least processor time of three runs."""
    random = np.random.default_rng(0)
    data = read(folder, "restaurants").sample(100_000, replace=True, random_state=0)[["text"]]
    data["branch"] = random.choice(list("ABCDEFGH"), len(data))
    seconds = pd.to_timedelta(random.integers(0, 365 * 86400, len(data)), "s")
    data["date"] = pd.Timestamp("2025-01-01") + seconds
    with tempfile.TemporaryDirectory() as place:
        data.to_csv(Path(place, "reviews.csv"), index=False)
        for command in (
            "predict reviews.csv",
            "summarise reviews.csv",
            "summarise reviews.csv --by branch --by date:month --topic food=food,dish",
        ):
            print(f"{min(_seconds(command, place) for _ in range(3)):.2f} s  {command}")


def _seconds(command: str, place: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    words = [sys.executable, "-m", "sentikit", *command.split()]
    subprocess.run(words, cwd=place, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    {"coverage": coverage, "time": time}[sys.argv[1]](*sys.argv[2:])
