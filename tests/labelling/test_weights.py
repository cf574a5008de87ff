"""`weights`, against example 13.1 of Manning, Raghavan and Schütze (2008)."""

import json
from math import log

import pytest
from typer.testing import CliRunner

import sentikit
from sentikit.cli.commands import app

TEXTS = [
    "Chinese Beijing Chinese",
    "Chinese Chinese Shanghai",
    "Chinese Macao",
    "Tokyo Japan Chinese",
]
LABELS = ["china", "china", "china", "other"]


def by_class(china, other):
    return pytest.approx({"china": china, "other": other})


@pytest.fixture(scope="module")
def textbook(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "textbook.sentikit"
    sentikit.train(TEXTS, LABELS, "multinomial-nb", weight="count").save(path)
    return str(path)


def test_multinomial_naive_bayes_shows_the_books_fractions(textbook):
    line = ["weights", textbook, "--term", "Chinese", "--term", "tokyo", "--json"]

    chinese, tokyo = json.loads(CliRunner().invoke(app, line).stdout)["terms"]

    assert (chinese["term"], chinese["count"]) == ("chinese", {"china": 5, "other": 1})
    assert chinese["likelihood"] == by_class(3 / 7, 2 / 9)
    assert chinese["weight"] == by_class(log(27 / 14), log(14 / 27))
    assert chinese["posterior"] == by_class(81 / 95, 14 / 95)  # 3/4 · 3/7 against 1/4 · 2/9.
    assert (tokyo["count"], tokyo["likelihood"]) == (by_class(0, 1), by_class(1 / 14, 2 / 9))


@pytest.mark.parametrize(("alpha", "china", "other"), [(1, 1 / 5, 2 / 3), (0, 0, 1)])
def test_bernoulli_naive_bayes_counts_documents(alpha, china, other):
    model = sentikit.train(TEXTS, LABELS, f"bernoulli-nb:alpha={alpha}")

    japan, chinese = sentikit.weights(model, terms=["Japan", "Chinese"]).to_dict()["terms"]

    assert (chinese["count"], japan["count"]) == (by_class(3, 1), by_class(0, 1))
    assert japan["likelihood"] == by_class(china, other)
    assert japan["posterior"]["china"] == pytest.approx(3 * china / (3 * china + other))


def test_the_command_lists_each_classs_top_terms(textbook):
    printed = CliRunner().invoke(app, ["weights", textbook, "--top", "1"]).stdout

    assert [line.split() for line in printed.splitlines()[2:4]] == [
        ["china", "chinese", "+0.657", "5", "0.4286", "0.8526"],
        ["other", "japan", "+1.135", "1", "0.2222", "0.5091"],
    ]


def test_a_hidden_term_is_not_listed_but_is_answered():
    texts = [*TEXTS, "not Chinese at all", "Kyoto Japan"]
    model = sentikit.train(texts, [*LABELS, "other", "other"])

    [macao, negated] = sentikit.weights(model, terms=["Macao", "not Chinese"]).to_dict()["terms"]

    assert set(sentikit.weights(model).terms) == {"chinese", "japan"}
    assert (macao.keys(), negated["term"]) == ({"term", "weight"}, "not chinese_NEG")
    assert macao["weight"]["china"] > 0 > negated["weight"]["china"]


def test_a_numeric_feature_is_found_by_its_name(iris):
    model = sentikit.train(iris, "logistic")
    name = model.columns[2].name

    assert model.weights(terms=name).to_frame().equals(model.weights().to_frame().loc[[name]])


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"terms": ["Paris", " "]}, "no term 'Paris'"),
        ({"terms": ["Chinese Macao"]}, "no term 'Chinese Macao'"),
        ({"terms": ["Tokyo"], "top": 3}, "not both"),
        ({"top": 0}, "top"),
    ],
)
def test_what_cannot_be_shown_is_refused(textbook, options, problem):
    with pytest.raises(sentikit.InputError, match=problem):
        sentikit.weights(textbook, **options)
