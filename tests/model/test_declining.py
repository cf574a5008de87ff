import numpy as np
import pytest

import sentikit

UNJUDGED = {
    "": "blank",
    " \n": "blank",
    "No comment": "no answer",
    "非常好": "other language",
    "iPhone 非常好": "other language",
    "Ужасно": "other language",
    "O produto chegou partido e ninguém responde": "other language",
    "Das Gerät ist nach zwei Tagen kaputt\x00gegangen \ud83d": "other language",
    "zzxqv": "no known terms",
}


@pytest.fixture(scope="module")
def english():
    return sentikit.load_model()


def test_a_built_in_model_declines_what_it_cannot_judge(english):
    answers = english.answer([*UNJUDGED, "Superb"], explain=True)

    assert answers.no_label_because == [*UNJUDGED.values(), None]
    assert answers.labels == [None] * len(UNJUDGED) + ["pos"]
    assert np.isnan(answers.confidence[:-1]).all() and not any(answers.explanations[:-1])
    assert answers.to_frame().probability_pos.count() == 1


def test_abstain_0_answers_every_row_and_a_higher_one_adds_unsure_rows(english):
    assert None not in english.predict(list(UNJUDGED), abstain=0)

    answers = english.answer(["", "It is all right"], abstain=0.999)

    assert answers.no_label_because == ["blank", "unsure"] and answers.confidence[1] < 0.999


@pytest.mark.parametrize(
    "text", ["Muy bueno", "Sehr gut!", "Très bien", "Molto buono", "Excelente"]
)
def test_a_short_review_in_another_language_is_declined(english, text):
    assert english.answer([text]).no_label_because == ["other language"]


def test_a_terminals_colour_codes_change_no_answer(english):
    texts = ["not bad at all", "awful", "N/A"]
    plain, coloured = (
        english.answer(texts),
        english.answer([f"\x1b[1;31m{t}\x1b[0m" for t in texts]),
    )

    assert coloured.labels == plain.labels and coloured.no_label_because == plain.no_label_because
    assert coloured.confidence[:2] == plain.confidence[:2]


def test_a_model_of_your_own_declines_only_blanks():
    model = sentikit.train(["good fun", "bad dull"] * 3, ["pos", "neg"] * 3, model="logistic")

    assert model.answer(list(UNJUDGED)).no_label_because == ["blank"] * 2 + [None] * 7


@pytest.mark.parametrize(
    "text",
    ["N/A", "#N/A", "n.a.", "-", "...", "none", "NIL", "No", "Nothing to add, thanks.", "xxx",
     "None at this time", "No further comments", "not applicable", "I don’t know", "[deleted]",
     "Nothing that I can think of", "No, thank you", "(blank)", "Prefer not to say"],
)  # fmt: skip
def test_a_surveys_non_answers_are_declined(english, text):
    assert english.answer([text]).no_label_because == ["no answer"]


@pytest.mark.parametrize(
    "text",
    ["Nothing, everything was perfect", "No complaints", "Nothing special", "Not good", ":(",
     "None of it worked", "No 😡", "Fast response to my claim", "Lovely crème brûlée", "👍",
     "No reply from support", "Great ramen at Ichiran 一蘭"],
)  # fmt: skip
def test_short_opinions_are_answered(english, text):
    assert english.answer([text]).no_label_because == [None]
