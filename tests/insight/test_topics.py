"""Clauses, and the topics that are found in them."""

import random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import sentikit
from sentikit.data.dataset import Dataset
from sentikit.insight.rating_column import Rated
from sentikit.insight.reviews import Reviews
from sentikit.insight.topics.clauses import split_clauses
from sentikit.insight.topics.listing import find_topics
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

    assert not (summary.complaints or summary.praise)
    assert summary.topics[0].shares["spam"].count == 2


def found(texts, model, sentiment=None, ratings=None, tracked=None, ignored=()):
    """Find the topics of `texts`, each of which has a `sentiment` of −1, 0 or 1."""
    answers, rows = model.answer(texts), np.arange(len(texts))
    given = answers.probabilities.argmax(axis=1) if sentiment is None else np.add(sentiment, 1)
    reviews = Reviews(
        inputs=Dataset(texts, [""] * len(texts), list(map(str, rows))),
        answers=answers,
        rows=rows,
        written=len(texts),
        classes=model.labels,
        given=given,
        sides={"neg": -1, "neutral": 0, "pos": 1},
        rated=Rated("stars", given - 1, ratings),
    )
    return SimpleNamespace(**find_topics(reviews, model, tracked or {}, ignored, None))


HAPPY = ["The flight was smooth", "Lovely flight, and my bag came quickly", "Great crew"] * 8


@pytest.mark.parametrize(
    ("name", "ways", "others"),
    [
        ("flight cancelled", ["Our flight was cancelled"] * 2 + ["They cancel flights"],
         ["I will cancel"]),
        ("lost luggage", ["They lost my luggage"] * 2 + ["My bag was lost", "Lost suitcases"],
         ["They never lost my bag"]),
        ("stopped working", ["It stopped working"] * 2 + ["It doesn't work", "No longer works"],
         ["It works", "It doesn't work for me"]),
        ("crashes", ["It crashes"] * 3 + ["A glitch again", "So buggy"], ["It never crashes"]),
        ("can't delete account", ["There is no way to delete my account"] * 2, ["Nice account"]),
        ("lost bag", ["They lost my bag"] * 2 + ["My luggage is missing"], ["I missed lunch"]),
        ("no refunds", ["They don't give refunds"] * 2, ["They gave refunds"]),
        ("bad service", ["The service is a joke"] * 2, ["The service is new"]),
        ("long waits", ["I had to wait for weeks"] * 2, ["It fell in the waiting period"]),
        ("gets stuck", ["The drawer is stuck"] + ["It is stuck"] * 9, ["My dog hates the sticks"]),
        ("too small", ["It is too small"] * 2 + ["It is tiny"], ["It is too large"]),
    ],
)  # fmt: skip
def test_a_complaint_is_a_problem_in_any_of_its_wordings(model, name, ways, others):
    texts = ways * 3 + others + HAPPY
    sentiment = [-1] * (len(texts) - len(HAPPY)) + [1] * len(HAPPY)

    first = found(texts, model, sentiment).complaints[0]

    assert (first.name, first.rows.tolist()) == (name, list(range(3 * len(ways))))
    assert set(first.labels) == {"neg"}
    assert all(text in texts[int(id)] for id, text in first.quotes)


def test_a_problem_that_is_often_written_with_a_capital_is_no_brand(model):
    texts = ["my flight was Cancelled again by Zenair"] * 6 + HAPPY

    assert names(found(texts, model).complaints) == ["flight cancelled"]


def test_ratings_say_which_plain_statements_are_complaints(model):
    texts = ["They changed our seats"] * 8 + HAPPY

    unhappy, happy = (found(texts, model, [side] * 8 + [1] * 24).complaints for side in (-1, 1))

    assert (names(unhappy), names(happy)) == (["changed seats"], [])


def test_a_review_with_the_best_rating_makes_no_complaint(model):
    texts, stars = ["The surgery was horribly expensive"] * 9, np.repeat([1.0, 2, 5], 3)

    (topic,) = found(texts, model, np.sign(stars - 3).astype(int), stars).complaints

    assert topic.rows.tolist() == list(range(6))


def test_a_users_topic_is_no_complaint_in_a_review_with_the_best_rating(model):
    texts, stars = ["The surgery was horribly expensive"] * 9, np.repeat([1.0, 2, 5], 3)

    lists = found(texts, model, np.sign(stars - 3).astype(int), stars, {"vets": ["surgery"]})

    assert lists.topics[0].shares["neg"].count == 9
    assert {t.name: t.mentions for t in lists.complaints}["vets"] == 6


def test_a_cost_allows_for_the_other_complaints(model):
    """A leak costs 2 stars and noise 1, though noise mostly comes with a leak."""
    leaks, noisy = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [10, 10, 8, 30], axis=1)
    texts = [
        f"Hello. {'It leaks. ' * a}{'It is noisy.' * b}" for a, b in zip(leaks, noisy, strict=True)
    ]
    stars = 5.0 - 2 * leaks - noisy
    stars[-1] = np.nan

    complaints = found(texts, model, np.where(leaks | noisy, -1, 1), stars).complaints

    assert {t.name: t.rating_cost for t in complaints} == pytest.approx({"leaks": 2, "noisy": 1})


def test_requests_are_a_list_of_their_own_and_never_praise(model):
    asking = ["Please add a dark mode", "Dark mode would be great", "I wish it had a dark mode"]

    lists = found(asking * 2 + HAPPY, model, [1] * 30)

    assert [(topic.name, topic.mentions) for topic in lists.requests] == [("dark mode", 6)]
    assert all(topic.rows.min() >= 6 for topic in lists.praise)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I wish it had pockets", ["pockets"]),
        ("Needs more legroom", ["more legroom"]),
        ("I wish the picture was there", []),
        ("Then you add your water", []),
        ("It would be good for a beach", []),
    ],
)
def test_a_request_names_what_is_wanted(model, text, expected):
    assert names(found([text] * 4 + HAPPY, model, [1] * 28).requests) == expected


def test_a_short_list_is_not_filled_with_weak_complaints(model):
    weak = ["A sad warning"] * 4 + ["It is hard"] * 20 + ["I got size small"] * 20
    texts = ["The lid leaks"] * 5 + weak

    lists = found(texts + HAPPY * 20, model, [-1] * len(texts) + [1] * 480)

    assert names(lists.complaints) == ["lid leaks"]


def test_a_users_topic_takes_no_everyday_verb_or_distant_word(model):
    texts = ["A fair price", "The cost is low", "I bought it", "They sold out", "Thin fabric"]
    texts += ["Nice clothes", "Soft cotton", "Pretty dress"]

    lists = found(texts, model, tracked={"price": ["price"], "fabric": ["fabric"]})

    assert {t.name: t.rows.tolist() for t in lists.topics} == {
        "price": [0, 1],
        "fabric": [4, 5, 6],
    }


def test_a_users_topic_is_found_by_meaning_and_ranked_with_the_rest(model):
    texts = ["My bag was ruined", "Awful suitcase handling", "Great luggage care", "Rude staff"]

    lists = found([*texts, "Rude staff"], model, tracked={"luggage": ["luggage"]})

    (topic,) = lists.topics
    assert (topic.rows.tolist(), topic.labels) == ([0, 1, 2], ("neg", "neg", "pos"))
    assert set(topic.terms) == {"luggage", "bag", "suitcase"}
    assert {t.name: t.rows.tolist() for t in lists.complaints} == {
        "luggage": [0, 1],
        "rude staff": [3, 4],
    }
    (without,) = found(texts, model, tracked={"luggage": ["luggage"]}, ignored=["bags"]).topics
    assert without.rows.tolist() == [1, 2]


def test_a_users_topic_replaces_a_vague_complaint_but_not_a_specific_one(model):
    texts = ["The delivery was awful"] * 3 + ["The delivery was late"] * 3 + HAPPY

    lists = found(texts, model, [-1] * 6 + [1] * 24, tracked={"post": ["delivery"]})

    assert names(lists.complaints) == ["post", "late delivery"]


def test_other_languages_get_only_the_users_own_words(model):
    texts = ["Die Lieferung war leider viel zu langsam", "Der Akku ist schon kaputt"] * 5

    lists = found(texts, model, [-1] * 10, tracked={"Akku": ["Akku"]})

    assert (lists.complaints, lists.praise, lists.requests) == ([], [], [])
    assert lists.topics[0].rows.tolist() == [1, 3, 5, 7, 9]


@pytest.mark.parametrize("seed", range(25))
def test_any_jumble_of_words_gives_topics_that_agree_with_their_rows(model, seed):
    draw = random.Random(seed)
    bits = "not no good bad this lid leaks too up me to log in wish it please add . , but 好 I n't"
    size = draw.choice([1, 2, 5, 60])
    texts = [" ".join(draw.choices(bits.split(), k=draw.randrange(9))) for _ in range(size)]
    stars = np.array(draw.choices([1, 3, 5, np.nan], k=size))

    lists = found(texts, model, draw.choices([-1, 0, 1], k=size), stars, {"lid": ["lid", "log in"]})

    for topic in (*lists.complaints, *lists.praise, *lists.requests, *lists.topics):
        assert sum(share.count for share in topic.shares.values()) == len(set(topic.ids))
        assert {id for id, _ in topic.quotes} <= set(topic.ids)
