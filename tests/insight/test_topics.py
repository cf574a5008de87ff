"""Clauses, and the topics that are found in them."""

import random

import numpy as np
import pandas as pd
import pytest

import sentikit
from sentikit.insight.topics.clauses import split_clauses
from sentikit.insight.topics.words import family_of


@pytest.fixture(scope="module")
def model():
    return sentikit.load_model(neutral=True)


def names(topics):
    return [topic.name for topic in topics]


@pytest.mark.parametrize(
    "clauses",
    [
        "Great food|, |rude staff",
        "The soup was good| but |the wait was long",
        "The soup was good| and |service was slow",
        "The food and the wine were superb",
        "The soup was cold, bland and greasy",
        "The food, however, was terrible",
        "Great food and service|. |Dr. Li paid 1,000.50 at 8:30",
        "Lovely view|\n|Awful beds",
    ],
)
def test_reviews_are_cut_between_opinions(clauses):
    cut = split_clauses([clauses.replace("|", "")])

    assert cut.texts(np.arange(len(cut.starts))) == clauses.split("|")[::2]


def test_a_clause_is_always_part_of_its_own_review():
    draw = random.Random(0)
    bits = [*".,!\n\0-()😀İ", " ", " and ", " but ", "food", "was", "bad", "@a", "http://x.y"]
    reviews = ["".join(draw.choices(bits, k=draw.randrange(12))) for _ in range(500)]

    cut = split_clauses(reviews)

    assert set(cut.review.tolist()) == set(range(500))
    for review, text in zip(cut.review, cut.texts(np.arange(len(cut.starts))), strict=True):
        assert text in reviews[review].replace("\0", " ")


@pytest.mark.parametrize(
    "pair",
    ["battery batteries", "dish dishes", "movie movies", "quiche quiches", "dress dresses",
     "shoe shoes", "tomato tomatoes", "menu menus", "ad ads", "knife knives", "crash crashing"],
)  # fmt: skip
def test_a_word_and_its_plural_are_one(pair):
    assert len(set(map(family_of, pair.split()))) == 1


def test_one_review_praises_one_thing_and_blames_another(model):
    summary = sentikit.summarise(["Great food, rude staff", "Rude staff but lovely food"], model)

    assert (names(summary.complaints), names(summary.praise)) == (["rude staff"], ["great food"])


def test_plurals_and_overlapping_phrases_are_one_topic_counted_by_review(model):
    reviews = [
        "The battery life is terrible", "Awful battery life", "Battery life is poor",
        "The batteries are useless. Horrible battery life.", "The battery is bad",
    ]  # fmt: skip

    (topic,) = sentikit.summarise(reviews, model).complaints

    assert (topic.name, topic.mentions) == ("terrible battery life", 5)
    assert all(text in reviews[int(id) - 1] for id, text in topic.quotes)


def test_brands_handles_products_and_opinions_are_not_topics(model):
    reviews = [
        "@AcmeHelp the seats are terrible http://t.co/seat", "I think Acme is a travesty, honestly",
        "The kettle is awful and zenco is the worst", "What a waste. This gizmo is horrible",
    ]  # fmt: skip
    table = pd.DataFrame({"review": reviews * 4, "Brand": "Zenco Ltd", "Product": "Steel kettle"})
    table["id"] = range(len(table))

    assert names(sentikit.summarise(table, model).complaints) == ["terrible seats"]
    assert sentikit.summarise(table, model, ignore_topics=["Seat"]).complaints == []


def test_tracked_topics_match_whole_words_plurals_and_phrases(model):
    reviews = [
        "Awful couriers",
        "Next-day was great",
        "next, day off",
        "A courierless day",
        "I love check-in",
    ]
    topics = ["post=Courier, next day", "desk=check in", "absent"]

    found = sentikit.summarise(reviews, model, topics=topics).topics

    assert [(topic.name, topic.mentions) for topic in found] == [
        ("post", 2),
        ("desk", 1),
        ("absent", 0),
    ]
    assert [share.count for share in found[0].shares.values()] == [1, 0, 1]
    assert sorted(found[0].quotes) == [("1", "Awful couriers"), ("2", "Next-day was great")]


@pytest.mark.parametrize(
    "labels", [("0", "1"), ("1", "0"), ("Negative", "Positive"), ("1", "5"), ("1 star", "5 stars")]
)
def test_a_users_labels_say_which_side_is_which(labels):
    own = sentikit.train(sentikit.load(["rude", "great"] * 6, list(labels) * 6), "logistic")

    summary = sentikit.summarise(["Great food, rude staff", "So rude", "Just great"] * 10, own)

    assert (names(summary.complaints), names(summary.praise)) == (["rude staff"], ["great food"])


def test_classes_that_are_not_sentiments_have_shares_but_no_complaints():
    own = sentikit.train(sentikit.load(["rude", "great"] * 6, ["spam", "ham"] * 6), "logistic")

    summary = sentikit.summarise(["Great food, rude staff"] * 2, own, topics=["staff"])

    assert (summary.complaints, summary.praise) == ((), ())
    assert summary.topics[0].shares["spam"].count == 2
