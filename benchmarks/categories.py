"""Measure `--topic` against people's labels: python benchmarks/categories.py [test|train]

Each category of ROAST and MAMS is given one or two words, and the reviews found are scored by F1.
Catch-all categories, such as "hotel general" and "miscellaneous", and the rarest are left out.
"""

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


if __name__ == "__main__":
    results = {name: mean_f1(name, sys.argv[1] if sys.argv[1:] else "test") for name in WORDS}
    for name, score in {**results, "mean": np.mean(list(results.values()))}.items():
        print(f"{name:12}{score:.1f}")
