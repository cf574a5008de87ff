"""Measure `summarise`: its topics' labels, its corrected intervals and its time.

    python benchmarks/summarise.py topics MODERN MODEL     a model that never saw restaurants.csv
    python benchmarks/summarise.py coverage MODERN MODEL   one that never saw the files in SAMPLED
    python benchmarks/summarise.py time MODERN

MODERN is the folder that holds restaurants.csv, clothing.csv and the tweets.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import sentikit
from sentikit.explore.correction import Correction
from sentikit.explore.polarity import sides_of
from sentikit.explore.shares import wilson
from sentikit.explore.topics.clauses import split_clauses
from sentikit.explore.topics.listing import TopicFinder

SIDES = {"negative": -1, "neutral": 0, "positive": 1}
ASPECTS = {"food": ["food"], "service": ["service"]}
WIDER = {
    "food": ["food", "meal", "dish", "entree", "appetizer", "dessert"],
    "service": ["service", "staff", "waiter", "waitress", "server"],
}
SAMPLED = ("restaurants", "finance-tweets")
CHECKED, DRAWS = 200, 4000


def read(folder: str, name: str) -> pd.DataFrame:
    return pd.read_csv(Path(folder, f"{name}.csv"), keep_default_na=False)


def topics(folder: str, model_file: str, half: str = "odd") -> None:
    """Compare topics' labels with people's, where the opinions of food and service differ.

    The clause rules were chosen on the even-numbered groups. A neutral label counts as wrong.
    """
    model, data = sentikit.load_model(model_file), read(folder, "restaurants")
    food, service = data.food.map(SIDES), data.service.map(SIDES)
    data = data[(food * service == -1) & (data.group % 2 == (half == "odd"))]
    texts, sides = data.text.tolist(), sides_of(model.labels)
    whole = model.predict_proba(texts)
    finder = TopicFinder(split_clauses(texts), [], model, whole)
    for name, words in (("The two words", ASPECTS), ("With synonyms", WIDER)):
        by_clause, by_review = [], []
        for mentions in finder.judged(words):
            truth = data[mentions.subject.name].map(SIDES).to_numpy()[mentions.reviews]
            by_clause += list(sides[mentions.labels] == truth)
            by_review += list(sides[whole.argmax(axis=1)[mentions.reviews]] == truth)
        print(
            f"{name}: {len(by_clause):,} mentions; by clause {np.mean(by_clause):.1%}, "
            f"by whole review {np.mean(by_review):.1%}"
        )


def coverage(folder: str, model_file: str) -> None:
    """Draw the checked rows many times, and count the intervals that hold the file's true share."""
    model, random = sentikit.load_model(model_file), np.random.default_rng(0)
    places = {side: place for place, side in enumerate(sides_of(model.labels).tolist())}
    print("Data, class: true share, counted share, coverage, width, width from the checks alone")
    for name in SAMPLED:
        data = read(folder, name)
        truth = data.label.map(SIDES).map(lambda side: places.get(side, len(places))).to_numpy()
        f = np.pad(model.predict_proba(data.text.tolist()), ((0, 0), (0, 3 - len(places))))
        others = np.flatnonzero(truth != places[-1])
        rare = np.append(others, np.flatnonzero(truth == places[-1])[: len(others) * 8 // 92])
        for title, rows in ((name, slice(None)), (f"{name}, 8% negative", rare)):
            _draw(title, f[rows], truth[rows], [*model.labels, "neutral"], random)


def _draw(title, f, truth, labels, random) -> None:
    true = np.bincount(truth, minlength=3) / len(truth)
    counted = np.bincount(f.argmax(axis=1), minlength=3) / len(truth)
    results = []
    for _ in range(DRAWS):
        rows, checked = random.choice(len(truth), CHECKED, replace=False), np.full(len(truth), -1)
        checked[rows] = truth[rows]
        _, low, high = Correction(f, checked).shares(np.zeros(len(truth), np.int64), 1)
        alone = wilson(np.bincount(truth[rows], minlength=3) / CHECKED, np.array(CHECKED))
        results.append([(low[0] <= true) & (true <= high[0]), (high - low)[0], alone[1] - alone[0]])
    for label, *figures in zip(labels, true, counted, *np.mean(results, axis=0), strict=False):
        print(f"{title}, {label}:", *(f"{figure:.1%}" for figure in figures))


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
    {"topics": topics, "coverage": coverage, "time": time}[sys.argv[1]](*sys.argv[2:])
