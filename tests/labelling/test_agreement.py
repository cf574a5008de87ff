"""Fleiss' and Cohen's κ, and the tables that they are read from."""

import numpy as np
import pandas
import pytest
from sklearn.metrics import cohen_kappa_score

import sentikit
from sentikit import InputError

# They agree on 3 of 4. Cohen's chance is ½ · ¼ + ½ · ¾ = ½, and Fleiss' is (3² + 5²) / 8².
VOTES = {"Ann": ["pos", "pos", "neg", "neg"], "Bo": ["pos", "neg", "neg", "neg"]}
EXPECTED = pytest.approx([4, 2, 3 / 4, 7 / 15, 1 / 2])


def figures(result):
    return list(result.to_dict().values())[:5]


@pytest.mark.parametrize(
    "saved",
    [
        "Ann,Bo\npos,pos\npos,neg\nneg,neg\nneg,neg\n",
        "pos,pos\npos,neg\nneg,neg\nneg,neg\n",
        "\ufeffRater 1;Rater 2\r\nPos;pos \r\npos;NEG\r\nneg;neg\r\nneg;neg\r\n",
        "id\ttext\tA\tB\n7\tFine\t1\t1.0\n8\tOdd\t1\t0\n9\tBad\t0\t0\n10\tDull\t0\t0\n",
        "Product,Stars,Ann,Bo\nPan,1,1,1\nPan,5,1,0\nPan,1,0,0\nPot,1,0,0\n",
        "Review 1,Review 2,Review 3,Review 4\n+,+,-,-\n+,-,-,-\n",
        "Annotator,Up,It,Us,Her\nAnn,+,+,-,-\nBo,+,-,-,-\n",
        "Essay,1,2\n1,2,2\n2,2,1\n3,1,1\n4,1,1\n",
        "Essay,A,B\n1,2,2\n2,2,1\n3,1,1\n4,1,1\n",
        ",A,B\n0,1,1\n1,1,0\n2,0,0\n3,0,0\n",
        "Film,A,B,C\nUp,+,+,\nIt,+,-,\nUs,-,-,\nHer,-,-,\nBig,NA,+,\nElf,,,-\n",
        "item,rater,label\n1,1,1\n1,2,1\n2,1,1\n2,2,2\n3,1,2\n3,2,2\n4,1,2\n4,2,2\n",
        "id,annotator_id,text,sentiment,seconds\n1,A,Up,+,3\n2,A,It,+,3\n3,A,Us,-,4\n4,A,Her,-,9\n"
        "5,B,Her,-,2\n6,B,Us,-,3\n7,B,It,-,8\n8,B,Up,+,3\n",
    ],
)
def test_a_table_gives_the_hand_calculation_however_it_was_saved(saved, tmp_path):
    (tmp_path / "votes.csv").write_bytes(saved.encode())

    assert figures(sentikit.agreement(tmp_path / "votes.csv")) == EXPECTED


def test_python_objects_give_the_hand_calculation():
    frame = pandas.DataFrame(VOTES)
    numbers = np.vstack([frame == "pos", [np.nan, 1]])

    for table in (VOTES, frame, frame.to_numpy().tolist(), numbers, pandas.DataFrame(numbers)):
        assert figures(sentikit.agreement(table)) == EXPECTED
    assert figures(sentikit.agreement(frame.T, "rows")) == EXPECTED


def test_reading_options_choose_the_columns_and_merge_labels():
    votes = VOTES | {"Bo": ["good", "neg", "neg", "neg"], "Cy": ["neg", "pos", "neg", "pos"]}

    for options in ({"ignore_columns": ["Cy"]}, {"feature_columns": [1, 2]}, {"id_column": "Cy"}):
        assert figures(sentikit.agreement(votes, relabel=["good=pos"], **options)) == EXPECTED


@pytest.mark.parametrize("header", ["", "1,2,3,4,5\n", "awful,poor,fair,good,great\n"])
def test_a_table_of_counts_gives_the_published_kappa_and_is_never_read_as_labels(header, tmp_path):
    """The worked example of Wikipedia's article on Fleiss' kappa: 14 raters and κ = 0.210."""
    rows = "0,0,0,0,14 0,2,6,4,2 0,0,3,5,6 0,3,9,2,0 2,2,8,1,1 7,7,0,0,0 3,2,6,3,0 2,5,3,2,2 "
    rows += "6,5,2,1,0 0,2,2,3,7"
    (path := tmp_path / "counts.csv").write_text(header + rows.replace(" ", "\n"))

    result = sentikit.agreement(path, "counts")

    assert figures(result) == pytest.approx([10, 14, 0.378, 0.210, None], abs=5e-4)
    with pytest.raises(InputError, match="raters='counts'"):
        sentikit.agreement(path)


def test_counts_leave_out_ids_and_totals_and_give_no_cohens_kappa():
    counts = {"Film": [1, 2, 3, 4], "yes": [2, 1, None, 0], "no": [0, 1, 2, 2], "Total": [2] * 4}

    result = sentikit.agreement(counts, "counts")

    assert figures(result) == pytest.approx([4, 2, 3 / 4, 7 / 15, None])
    assert "Cohen" not in repr(result)


def test_ratings_that_look_like_counts_are_read_once_their_columns_are_named():
    opposed = {"A": [1, 2, 1, 2], "B": [2, 1, 2, 1]}

    assert sentikit.agreement(opposed, feature_columns=["A", "B"]).cohen_kappa == -1


def test_cohens_kappa_is_scikit_learns():
    ratings = np.random.default_rng(0).choice(4, (200, 2), p=[0.6, 0.2, 0.1, 0.1])

    assert sentikit.agreement(ratings).cohen_kappa == pytest.approx(cohen_kappa_score(*ratings.T))


def test_an_item_with_a_missing_rating_counts_the_pairs_that_it_has():
    """Items agree in 1 of 3 pairs and in 1 of 1. Chance is (4² + 1²) / 5²."""
    result = sentikit.agreement([["a", "a", "b"], ["a", None, "a"]])

    assert figures(result) == pytest.approx([2, 3, 2 / 3, -1 / 24, None])
    assert result.to_frame().to_numpy().tolist() == [[2, 1, 1 / 3], [2, 0, 1]]


def test_kappa_is_undefined_when_every_rating_is_the_same():
    result = sentikit.agreement([["a", "a"], ["a", "a"]])

    assert figures(result) == [2, 2, 1, None, None]
    assert "undefined" in repr(result)


def test_the_working_shows_each_step_and_keeps_labels_as_text():
    assert "Cohen's κ = (0.7500 − 0.5000) / (1 − 0.5000) = 0.5000" in repr(
        sentikit.agreement(VOTES)
    )
    assert "<b>" not in sentikit.agreement([["<b>", "<b>"], ["a", "<b>"]])._repr_html_()


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ({"Ann": ["pos", "neg"]}, "No item has ratings from two"),
        (["pos", "neg"], "not a table of ratings"),
        ({"A": list("abab"), "B": list("xyxx")}, "label in common"),
        ({"item": [1, 1, 1], "rater": list("aba"), "label": list("xyx")}, "'a' rates '1' again"),
        (VOTES | {"Shop": ["Leeds", "Leeds", "York", "Leeds"]}, "'Shop' and the other"),
        (VOTES | {"Paid": list("yyny"), "Sent": list("ynny")}, "label in common"),
        ([list("aabb")] * 5 + [list("abbb")], "columns or its rows"),
        ({"Q1": list("aabb"), "Q2": list("aabb")}, "columns or its rows"),
        ({"pos": [3, 0], "neg": [1, 2]}, "raters='counts'"),
    ],
)
def test_a_table_of_another_shape_is_refused(table, problem):
    with pytest.raises(InputError, match=problem):
        sentikit.agreement(table)


def test_a_table_with_no_ratings_is_refused_whichever_way_it_is_read():
    with pytest.raises(InputError, match="No item has ratings from two"):
        sentikit.agreement({"id": [1, 2, 3], "text": ["Fine", "Odd", "Bad"]}, "rows")


@pytest.mark.parametrize(
    ("reviews", "kappa"), [([], 0.645402), ([1, 2], 0.327546), ([3, 4], 0.906219)]
)
def test_a_classs_votes_give_the_kappa_of_statsmodels(reviews, kappa, shared):
    path = shared / "wild" / "class_predictions.csv"

    result = sentikit.agreement(path, feature_columns=reviews)

    assert (result.raters, result.fleiss_kappa) == (105, pytest.approx(kappa, abs=1e-6))
