from dataclasses import replace

import numpy as np
import pytest

import sentikit

WORDS = {"superb": "pos", "dreadful": "neg"}


@pytest.fixture(scope="module")
def blend():
    return sentikit.train("sample")


def test_auto_is_the_default_and_says_what_it_chose(blend):
    parts = blend.about["chosen"]["blend"].split(" + ")

    assert blend.about["model"] == "auto"
    assert sum(float(part.split(" × ")[0]) for part in parts) == pytest.approx(1, abs=0.02)


def test_what_auto_chose_can_be_typed_as_a_model(blend):
    typed = [part.split(" × ")[1] for part in blend.about["chosen"]["blend"].split(" + ")]

    result = sentikit.evaluate("sample", typed, folds=2)

    assert all(result[name]["accuracy"] > 0.6 for name in typed)


def test_a_blend_s_explanation_sums_to_its_log_odds_and_names_words(blend):
    text = "Wonderfull acting, a dull plot"
    why, (neg, pos) = blend.explain(text), blend.predict_proba([text])[0]

    assert why.score / blend._pipeline.temperature == pytest.approx(abs(np.log(pos / neg)))
    assert dict(why.terms)["wonderfull"] != 0  # Known only by its letters.
    assert not any("␣" in term for term, _ in why.terms)


def test_options_that_are_given_are_kept_in_every_member():
    model = sentikit.train("sample", ngrams=1, weight="count", negation=False)

    for member in model._pipeline.members:
        terms = member.features.encoder
        assert (terms.ngrams, terms.weight, terms.tokeniser.negation) == ((1, 1), "count", False)
        assert terms.tokeniser.tokens == "words"


@pytest.mark.parametrize("copies", [1, 2, 5])
def test_auto_learns_from_tiny_data_in_three_classes(copies):
    texts, labels = ["superb", "dull", "so so"], ["pos", "neg", "neutral"]

    assert sentikit.train(sentikit.load(texts * copies, labels * copies)).predict(texts) == labels


def test_auto_scores_at_chance_on_shuffled_labels():
    data = sentikit.load("sample")
    shuffled = sentikit.load(data.samples, np.random.default_rng(0).permutation(data.labels))

    assert 0.38 < sentikit.evaluate(shuffled, "auto", folds=3)["auto"]["accuracy"] < 0.62


def test_a_kernel_is_chosen_only_where_no_line_will_do():
    X = np.random.default_rng(0).normal(size=(200, 2))
    xor = sentikit.load(X, X[:, 0] * X[:, 1] > 0)

    assert "kernel=rbf" in sentikit.train(xor).about["chosen"]["model"]
    assert "kernel" not in sentikit.train("iris").about["chosen"]["model"]


def with_noisy_dev_part(dev_rows):
    """Only a kernel fits the training part, but the dev part's labels are noise."""
    rng = np.random.default_rng(0)
    X, others = rng.normal(size=(100, 2)), rng.normal(size=(dev_rows, 2))
    data = sentikit.load(X, X[:, 0] * X[:, 1] > 0)
    dev, test = sentikit.load(others, rng.random(dev_rows) > 0.5), sentikit.load(-X, data.labels)
    return replace(data, dev=dev, test=test)


@pytest.mark.parametrize(("dev_rows", "by_kernel"), [(499, True), (500, False)])
def test_a_large_dev_part_picks_the_model(dev_rows, by_kernel):
    model = sentikit.train(with_noisy_dev_part(dev_rows))

    assert ("kernel" in model.about["chosen"]["model"]) == by_kernel
    assert model.about["held_out"]["instances"] == 100


def test_a_dev_part_that_would_score_the_saved_model_makes_no_choice():
    model = sentikit.train(replace(with_noisy_dev_part(500), test=None))

    assert "kernel" in model.about["chosen"]["model"]


def test_a_limit_on_the_labels_keeps_those_of_the_dev_part_out():
    result = sentikit.evaluate(with_noisy_dev_part(500), "auto", labelled=99)

    assert "kernel" in result["auto"]["chosen"][0]["model"]


def test_a_large_dev_part_weighs_the_blend():
    """Words suffice in training, but the dev part's are known only by their letters."""

    def texts(endings, n):
        rows = [f"{word}{ending} {k}" for k in range(n) for ending in endings for word in WORDS]
        return sentikit.load(rows, list(WORDS.values()) * (len(rows) // 2))

    def share_of_letters(data):
        parts = sentikit.train(data).about["chosen"]["blend"].split(" + ")
        return sum(float(part.split(" × ")[0]) for part in parts if "characters" in part)

    train = replace(texts([""], 30), test=texts(["!"], 1))

    assert share_of_letters(train) < 0.3
    assert share_of_letters(replace(train, dev=texts(["ly", "ness"], 125))) > 0.5


def test_auto_gives_several_labels():
    texts = ["funny", "sad", "funny and sad", "plain"] * 6
    labels = [["fun"], ["sad"], ["fun", "sad"], ["none"]] * 6

    assert sentikit.train(sentikit.load(texts, labels)).predict(["funny and sad"]) == [
        ("fun", "sad")
    ]


def test_large_text_gets_word_trigrams_in_place_of_letters(monkeypatch):
    monkeypatch.setattr("sentikit.learners.auto._LARGE_CHARACTERS", 0)
    texts = [f"{text} , {n}" for n in range(15) for text in ("a x b , c x d", "a x d , c x b")]
    data = sentikit.load(texts, ["one", "two"] * 15)

    assert sentikit.train(data).predict(["a x b", "a x d"]) == ["one", "two"]


def test_auto_is_within_reach_of_the_published_nbsvm_on_polarity(polarity_folder):
    result = sentikit.evaluate(polarity_folder, "auto", split="published")

    assert result["auto"]["accuracy"] >= 0.8945 - 0.007  # Wang and Manning (2012).
