"""Measure `--topic` against people's labels.

    python benchmarks/categories.py found [test|train]
    python benchmarks/categories.py opinions english-without-restaurants.sentikit

Each category of ROAST and MAMS is given one or two words, and the reviews found are scored by F1.
Catch-all categories, such as "hotel general" and "miscellaneous", and the rarest are left out.
"""

import csv
import sys
from ast import literal_eval
from xml.etree import ElementTree

import numpy as np

import sentikit
from corpora import unpacked

WORDS = {
    "mams": {
        "food": "food", "staff": "staff,waiter", "service": "service", "price": "price",
        "menu": "menu", "ambience": "ambience,atmosphere", "place": "place",
    },
    "hotels": {
        "rooms": "room", "service": "service,staff", "location": "location",
        "food_drinks": "food,drinks", "facilities": "facilities", "room_amenities": "amenities",
        "prices": "price", "cleanliness": "cleanliness",
    },
    "phones_eng": {
        "battery": "battery", "camera": "camera", "display": "display", "software": "software",
        "hardware": "hardware", "cpu": "processor", "price": "price",
    },
    "coursera": {
        "faculty": "faculty,teacher", "assignments": "assignments", "material": "material",
        "presentation": "presentation,video", "grades": "grades", "platform": "platform",
    },
    "amazon_ff": {
        "shipment": "shipment,delivery", "prices": "price", "availability": "availability",
        "quality": "quality,taste",
    },
}  # fmt: skip


def labelled(name: str, part: str) -> list[tuple[str, set[str]]]:
    """Return each text with its categories. ROAST's "rooms cleanliness" counts for both words."""
    folder = unpacked("aspects") / "aspects"
    if name == "mams":
        sentences = ElementTree.parse(folder / f"mams/{part}.xml").iter("sentence")
        return [
            (each.findtext("text"), {mark.get("category") for mark in each.iter("aspectCategory")})
            for each in sentences
        ]
    lines = (folder / f"roast/{name}/{part}.txt").read_text("utf-8").strip().split("\n")
    return [
        (text, {word for mark in literal_eval(marks) for word in mark[1].split()})
        for text, marks in (line.rsplit("####", 1) for line in lines)
    ]


def mean_f1(name: str, part: str) -> float:
    texts, categories = zip(*labelled(name, part), strict=True)
    scores = []
    for topic in sentikit.summarise(list(texts), topics=WORDS[name]).topics:
        found = {int(id) - 1 for id in topic.ids}
        true = {row for row, own in enumerate(categories) if topic.name in own}
        scores.append(200 * len(found & true) / (len(found) + len(true)))
    return np.mean(scores)


def opinions(model: str) -> None:
    """Compare topics' labels with people's, where CEBaB's opinions of food and service differ.

    The clause rules were chosen on the even-numbered groups. A neutral label counts as wrong.
    """
    with (unpacked("modern") / "modern/restaurants.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if int(row["group"]) % 2]
    rows = [row for row in rows if {row["food"], row["service"]} == {"negative", "positive"}]
    summary = sentikit.summarise([row["text"] for row in rows], model, topics=["food", "service"])
    right = [
        [
            rows[int(id) - 1][topic.name][:3] == own
            for own in (label, summary.answers.labels[int(id) - 1])
        ]
        for topic in summary.topics
        for id, label in zip(topic.ids, topic.labels, strict=True)
    ]
    by_clause, by_review = np.mean(right, axis=0)
    print(f"{len(right):,} mentions: by clause {by_clause:.1%}, by whole review {by_review:.1%}")


def categories(part: str = "test") -> None:
    results = {name: mean_f1(name, part) for name in WORDS}
    for name, score in {**results, "mean": np.mean(list(results.values()))}.items():
        print(f"{name:12}{score:.1f}")


if __name__ == "__main__":
    {"found": categories, "opinions": opinions}[sys.argv[1]](*sys.argv[2:])
