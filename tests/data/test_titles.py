import pandas as pd
import pytest

import sentikit

REVIEWS = {
    "Review Title": ["Awful", "Slow to pay and ...", "Wonderful service", "No complaints", ""],
    "Review": ["It came on Monday", "Slow to pay and rude", "", "Good food and kind staff", "n/a"],
}
JOINED = [
    "Awful\nIt came on Monday",
    "Slow to pay and rude",
    "Wonderful service",
    "No complaints\nGood food and kind staff",
    "n/a",
]


def test_a_built_in_model_reads_the_title_once_with_the_body():
    answers = sentikit.predict(pd.DataFrame(REVIEWS))

    assert answers.inputs.samples == JOINED
    assert answers.labels == ["neg", "neg", "pos", "pos", None]
    assert answers.no_label_because[-1] == "no answer"


def test_a_named_text_column_is_read_alone():
    assert sentikit.predict(REVIEWS, text_column="Review").inputs.samples == REVIEWS["Review"]


def test_a_model_of_your_own_reads_what_it_was_trained_on():
    model = sentikit.train(["good", "bad"] * 3, ["pos", "neg"] * 3, model="logistic")

    assert sentikit.predict(REVIEWS, model).inputs.samples == REVIEWS["Review"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("product_title", ["A kettle", "A toaster", "An iron", "A lamp", "A fan"]),
        ("title", ["Horrible Bosses"] * 3 + ["The Good Shepherd"] * 2),
    ],
)
def test_the_title_of_a_product_is_no_part_of_its_review(name, cells):
    table = {name: cells, "Review": REVIEWS["Review"]}

    assert sentikit.predict(table).inputs.samples == REVIEWS["Review"]
