"""Which column is which, and what the labels mean."""

import json

import numpy as np
import pandas as pd
import pytest

from sentikit._support.types import Column
from sentikit.data.labels import label_key
from sentikit.data.loading import load, load_like, read_inputs
from sentikit.errors import InputError


def rows(header, row, count=30):
    """Fill in a row's {n} with its number, {c} with 0 or 1, and {w} with neg or pos."""
    filled = (row.format(n=n, c=n % 2, w=("neg", "pos")[n % 2], s=n % 5 + 1) for n in range(count))
    return "\n".join([header, *filled]).lstrip()


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,text,label", "r{n},a film of {n} parts,{w}"),
        ("duygu;veri", "{w};a film of {n} parts"),
        ("title,body,stars,sentiment", "no {n},a film of {n} parts,{s},{w}"),
        ("Kopf,Meinung,Urteil", "Titel {n},a film of {n} parts,{w}"),
        ("PhraseId,SentenceId,Phrase,Sentiment", "{n},{s},a film of {n} parts,{w}"),
        ("tweet_id,airline_sentiment,airline,text", "{n}7,{w},air{s},a film of {n} parts"),
        ("text,label,label_text", "a film of {n} parts,{c},{w}"),
        ("content,essay,label", "k{s},a film of {n} parts,{w}"),
        ("text,score", "a film of {n} parts,{c}.000e+00"),
        ("text,label_id", "a film of {n} parts,{c}"),
        ("review,reviewText,class", "{s},a film of {n} parts,{w}"),
        ("", "a film of {n} parts\t{w}\tx{n}z"),
        ("", "{n},{w},a film of {n} parts"),
    ],
)
def test_the_text_and_the_label_are_found(read, header, row):
    data = read(rows(header, row))

    assert data.kind == "text"
    assert data.samples[:2] == ["a film of 0 parts", "a film of 1 parts"]
    assert data.labels[:2] in (["neg", "pos"], ["0", "1"])
    assert len(data) == 30


@pytest.mark.parametrize(
    ("header", "row", "features"),
    [
        ("row,a,b,kind", "{n},{n}.5,{s},{w}", ["a", "b"]),
        ("k,a,b,kind", "{n},{n}.5,{s},{c}", ["a", "b"]),
        ("a,species,target", "{n}.5,{w},{c}", ["a"]),
        ("x,y,group", "{n}.5,{s},{c}", ["x", "y"]),
        ("", "{c},{n}.5,{n}.25", ["column 2", "column 3"]),
        ("Survived,Name,Sex,Age", "{c},Mr John No{n},m{c},{n}.5", ["Sex", "Age"]),
    ],
)
def test_neither_an_id_nor_the_label_is_a_feature(read, header, row, features):
    data = read(rows(header, row))

    assert [column.name for column in data.columns] == features
    assert list(data.classes.values()) == [15, 15]


@pytest.mark.parametrize(
    ("header", "row", "option"),
    [
        ("pros,cons,label", "it has {n} parts,it lacks {n} parts,{w}", "text_column"),
        ("text,ann,bob", "a film {n},{w},k{s}", "label_column"),
        ("text,label,sentiment", "a film {n},{w},{s}", "label_column"),
        ("", "{c},{n}.5,{s}", "label_column"),
        ("sex,age,ill", "k{s},{n}.5,{c}", "label_column"),
    ],
)
def test_two_plausible_readings_are_refused_with_the_option(read, header, row, option):
    with pytest.raises(InputError, match=option):
        read(rows(header, row))


def test_columns_are_chosen_by_name_in_any_case_or_by_position(read):
    contents = rows("pros,cons,ann,bob", "has {n} parts,lacks {n} parts,{w},{s}")

    data = read(contents, text_column="CONS", label_column="4")

    assert (data.samples[0], data.labels[0]) == ("lacks 0 parts", "1")
    with pytest.raises(InputError, match="Did you mean 'cons'"):
        read(contents, text_column="conz")
    with pytest.raises(InputError, match="from 1 to 4"):
        read(contents, text_column=5)
    with pytest.raises(InputError, match="both the label and a feature"):
        read(contents, text_column=1, label_column="pros")


def test_a_review_table_uses_other_columns_only_when_asked(read):
    contents = "text,price,shop,label\nfine film,2.5,north,pos\ndull film,,,neg\n"

    data = read(contents, feature_columns=["price", "shop"])

    assert read(contents).kind == "text"
    assert [column.kind for column in data.columns] == ["text", "number", "category"]
    assert data.samples[0].tolist() == ["fine film", 2.5, "north"]
    assert np.isnan(data.samples[1, 1]) and data.samples[1, 2] == ""


def test_an_ignored_column_is_no_feature(read):
    data = read(rows("a,b,label", "{n}.5,{s},{w}"), ignore_columns=["a"])

    assert data.columns == (Column("b", "number"),)


def test_ids_are_the_id_column_only_if_it_is_unique(read):
    assert read("id,text,label\nb,x y,p\na,y z,n\n").ids == ["b", "a"]
    assert read("id,text,label\na,x y,p\na,y z,n\n").ids == ["1", "2"]


def test_a_named_id_column_must_be_unique_and_is_no_feature(read):
    data = read("code,a,label\n7,1.5,x\n3,2.5,y\n", id_column="code")

    assert (data.ids, data.columns) == (["7", "3"], (Column("a", "number"),))
    with pytest.raises(InputError, match="line 2: the id '7' occurs more than once"):
        read("code,a,label\n7,1.5,x\n7,2.5,y\n", id_column="code")


def test_groups_follow_the_labelled_rows_and_are_neither_feature_nor_label(read):
    contents = "a,label,shop\n1.5,x,north\n2.5,,south\n3.5,y,north\n4.5,y,\n"

    data = read(contents, group_column="shop")

    assert (data.groups, data.labels) == (["north", "north", "(only 4)"], ["x", "y", "y"])
    assert (data.kind, read(contents).groups) == ("numeric", None)
    with pytest.raises(InputError, match="both the group and the label"):
        read(contents, group_column="shop", label_column=3)


def test_a_pandas_index_follows_the_rows_that_are_kept():
    frame = pd.DataFrame(
        {"text": ["a b", "c d", "e f"], "label": ["x", None, "y"]}, index=[7, 5, 3]
    )

    assert load(frame).index.tolist() == [7, 3]
    assert read_inputs(frame["text"], (Column("text", "text"),)).index.tolist() == [7, 5, 3]
    assert load(["a"], ["x"]).index is None


def test_the_settled_options_are_json_and_read_the_data_the_same_way(read):
    contents = rows("title,body,stars", "no {n},a film of {n} parts,{s}")
    data = read(contents, relabel=["..2=neg", "3=", "4..=pos"])

    again = read(contents, **json.loads(json.dumps(data.reading)))

    assert data.reading == {
        "text_column": ["body"],
        "label_column": "stars",
        "relabel": {"..2": "neg", "3": "", "4..": "pos"},
    }
    assert (again.samples, again.labels) == (data.samples, data.labels)


def test_several_text_columns_are_one_text_and_are_found_again(read, write):
    data = read("head,body,label\nWow,a joy,pos\n,so dull,neg\n", text_column=["head", "body"])

    assert (data.kind, data.samples) == ("text", ["Wow\na joy", "so dull"])
    assert read_inputs(write("Body,Head\nb c,a\n"), data.columns).samples == ["a\nb c"]
    assert read_inputs(write("body\nb c\n"), data.columns, text_column="body").samples == ["b c"]
    with pytest.raises(InputError, match="has only 'body'"):
        read_inputs(write("body\nb c\n"), data.columns)


def test_spellings_of_one_label_are_merged_with_a_note():
    data = load(["t"] * 7, ["pos", "Pos ", "pos", "POS.", 1, "1.0", "None"])

    assert data.classes == {"1": 2, "None": 1, "pos": 4}
    assert "'Pos ' as 'pos'" in data.notes[0]


def test_different_labels_have_different_keys():
    labels = ["1", "-1", "10", "1.5", "A", "A+", "+", "-", "12345678901234567", "12345678901234568"]

    assert len(set(map(label_key, labels))) == len(labels)


def test_a_blank_label_is_an_unlabelled_instance(read):
    data = read("text,label\nfine film,pos\nwho knows, \ndull film,neg\n")

    assert (data.ids, data.unlabelled.read()) == (["1", "3"], (["who knows"], ["2"]))


@pytest.mark.parametrize(
    "relabel", [["1..2=neg", "3=", "3.5..5=pos"], {"..2": "neg", 3: None, "3..": "pos"}]
)
def test_relabelling_groups_scores_and_drops_rows(relabel):
    data = load(list("abcde"), [1, "2.0", 3, "4,5", 5], relabel=relabel)

    assert (data.samples, data.labels) == (list("abde"), ["neg", "neg", "pos", "pos"])
    assert data.unlabelled.count == 0
    assert any("dropped 1 row" in note for note in data.notes)


def test_relabelling_can_swap_labels():
    assert load(["a", "b"], ["x", "y"], relabel=["X=y", "y=x"]).labels == ["y", "x"]


@pytest.mark.parametrize(("rule", "cause"), [("5..1=x", "Write 1..5"), ("pso=x", "'neg', 'pos'")])
def test_a_rule_that_can_do_nothing_is_refused(rule, cause):
    with pytest.raises(InputError, match=cause):
        load(["a", "b"], ["pos", "neg"], relabel=[rule])


def test_a_continuous_score_needs_relabelling(read):
    contents = rows("text,score", "a film of {n} parts,0.{n:02}")

    with pytest.raises(InputError, match=r"(?s)30 labels in 30 rows.*limit.*relabel"):
        read(contents)
    assert read(contents, relabel=["0..0.09=lo", "0..1=hi"]).classes == {"hi": 20, "lo": 10}


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["joy|Love", "love", "love|"], "|"),
        ([["love", "joy"], ["love"], ("love",)], None),
        (["['joy', 'love']", '["love"]', "[love]"], None),
    ],
)
def test_an_instance_may_carry_several_labels(cells, separator):
    data = load(["a", "b", "c"], cells, label_separator=separator)

    assert data.labels == [("joy", "love"), ("love",), ("love",)]


def test_an_empty_list_is_labelled_but_a_missing_one_is_not():
    data = load(["a", "b", "c"], [['é"x'], [], None])

    assert (data.labels, data.unlabelled.count) == ([('é"x',), ()], 1)


def test_a_label_that_lists_other_labels_is_refused_but_half_stars_are_not():
    with pytest.raises(InputError, match="'4,27', which may be one class or several"):
        load(list("abc"), ["4", "27", "4,27"])
    assert len(load(list("abcde"), ["4", "5", "4,5", "C", "C#"]).classes) == 5


LIKE = (Column("size", "number"), Column("code", "category"))


def test_test_data_gets_the_columns_and_kinds_of_the_training_data(write):
    data = load_like(write("Code,other,label,size\n1,9,a,2.5\n2,9,b,3\n"), LIKE)

    assert (data.samples.tolist(), data.labels) == ([[2.5, "1"], [3.0, "2"]], ["a", "b"])
    with pytest.raises(InputError, match="needs: 'size'"):
        load_like(write("code,width,label\n1,2,a\n"), LIKE)


def test_a_loaded_dataset_is_matched_by_name_too():
    data = load({"code": ["x", "y"], "size": [1, 2]}, ["a", "b"], feature_columns=["code", "size"])

    assert load(data) is data
    assert load_like(data, LIKE).samples.tolist() == [[1.0, "x"], [2.0, "y"]]
    with pytest.raises(InputError, match="needs: 'text'"):
        load_like(data, (Column("text", "text"),))


def test_na_among_ratings_is_no_label_rather_than_a_class(read):
    data = read("text,label\ngood,5\nbad,1\nfine,N/A\nawful,1\nso so,-\n")

    assert data.classes == {"1": 2, "5": 1} and data.unlabelled.count == 2


def test_a_few_short_reviews_are_still_the_text_beside_a_shops_long_name():
    reviews = ["it is good", "it is bad", "not so good", "not so bad"] * 10
    shops = ["the little shop on the corner of the street", "B"] * 20

    data = load({"review": reviews, "stars": [5, 1, 2, 4] * 10, "shop": shops})

    assert data.samples == reviews
