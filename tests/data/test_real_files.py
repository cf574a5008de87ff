"""The awkward inputs and the real files that are kept outside the repository."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_svmlight_file

from sentikit._support.types import Column
from sentikit.data.loading import load, read_inputs
from sentikit.errors import InputError

IRIS = {"Iris-setosa": 50, "Iris-versicolor": 50, "Iris-virginica": 50}
DIGITS = dict(zip("0123456789", [178, 182, 177, 183, 181, 182, 181, 179, 174, 180], strict=True))
# The classes, the number of feature columns, and the number of unlabelled instances.
READINGS = {
    "inputs/unsup-folder": ({"neg": 2, "pos": 2}, 1, 1),
    "inputs/hidden-files": ({"neg": 2, "pos": 2}, 1, 0),
    "inputs/stray-quote.tsv": ({"neg": 2, "pos": 3}, 1, 0),
    "inputs/quoted-tsv.tsv": ({"neg": 4, "pos": 3}, 1, 0),
    "inputs/reviews-nohdr.tsv": ({"neg": 3, "pos": 3}, 1, 0),
    "inputs/title.csv": ({"neg": 3, "pos": 3}, 1, 0),
    "inputs/sep-line.csv": ({"neg": 3, "pos": 3}, 1, 0),
    "inputs/blank-rows.csv": ({"neg": 3, "pos": 3}, 1, 0),
    "inputs/backslash.csv": ({"neg": 6, "pos": 3}, 1, 0),
    "inputs/na-words.csv": ({"None": 1, "neg": 4}, 1, 0),
    "inputs/decimal-comma.csv": ({"a": 2, "b": 1}, 2, 0),
    "inputs/headerless.data": ({"kind-a": 2, "kind-b": 2}, 4, 0),
    "inputs/unicode-line-breaks.jsonl": ({"neg": 1, "pos": 1}, 1, 0),
    "inputs/one-column-commas.csv": ({}, 1, 6),
    "inputs/id-as-label.csv": ({"neg": 15, "pos": 15}, 1, 0),
    "inputs/one-class.csv": ({"pos": 2}, 1, 0),
    "inputs/rare-class.csv": ({"neg": 5, "pos": 6}, 1, 0),
    "wild/iris.data": (IRIS, 4, 0),
    "wild/iris_kaggle_padded.csv": (IRIS, 4, 0),
    "wild/iris_r_rownames.csv": ({"setosa": 50, "versicolor": 50, "virginica": 50}, 4, 0),
    "wild/iris.arff": (IRIS, 4, 0),
    "wild/optdigits.tes": (DIGITS, 64, 0),
    "wild/heart_scale": ({"+1": 120, "-1": 150}, 13, 0),
    "wild/sst_dev_fasttext.txt": ({"1": 139, "2": 289, "3": 229, "4": 279, "5": 165}, 1, 0),
    "wild/imdb_labelled.txt": ({"0": 500, "1": 500}, 1, 0),
    "wild/amazon_cells_labelled.txt": ({"0": 500, "1": 500}, 1, 0),
    "wild/financial_latin1.csv": ({"negative": 604, "neutral": 2879, "positive": 1363}, 1, 0),
    "wild/tr_semicolon_bom.csv": ({"Olumlu": 839, "Olumsuz": 760}, 1, 4374),
    "wild/waimai_10k.csv": ({"0": 7987, "1": 4000}, 1, 0),
    "wild/reviews_mirto.xlsx": ({"negative": 1000, "positive": 1000}, 1, 0),
    "wild/mlrd.tar.gz": ({"NEG": 900, "POS": 900}, 1, 0),
    "corpora/review_polarity.tar.gz": ({"neg": 1000, "pos": 1000}, 1, 0),
}


@pytest.mark.parametrize("file", READINGS)
def test_a_file_has_its_right_reading(shared, file):
    data = load(shared / file)

    assert (data.classes, len(data.columns), data.unlabelled.count) == READINGS[file]


@pytest.mark.parametrize(
    ("file", "row", "part", "note"),
    [
        ("cp1252-table.csv", 0, "café scene didn’t", "Windows-1252"),
        ("cp1252-table.csv", 1, "£9", "--encoding"),
        ("empty-review.csv", 2, "weak plot", "line 3"),
        ("stray-quote.tsv", 0, '"Best', "quote marks"),
        ("quoted-tsv.tsv", 6, 'start.\n\nThen "meh"', ""),
        ("backslash.csv", 8, "so bad :\\", ""),
        ("rare-class.csv", 10, "nice again", "'Pos ' as 'pos'"),
    ],
)
def test_an_awkward_text_is_intact_and_the_assumption_is_noted(shared, file, row, part, note):
    data = load(shared / "inputs" / file)

    assert part in data.samples[row]
    assert note in " ".join(data.notes)


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("inputs/unquoted-comma.csv", {}, "line 2 has 3 fields, but the header has 2"),
        ("inputs/truncated.csv", {}, "the quote opened on line 8 never closes"),
        ("inputs/id-as-label.csv", {"label_column": "id"}, "30 labels in 30 rows"),
        ("wild/labeledTrainData_truncated.tsv", {}, "line 1556 never closes"),
        ("wild/restaurant_unquoted_commas.csv", {}, "line 23 has 3 fields"),
    ],
)
def test_a_broken_file_is_refused_with_its_place(shared, file, options, cause):
    with pytest.raises(InputError, match=cause):
        load(shared / file, **options)


def test_the_truncated_table_reads_whole_without_its_last_line(shared, read):
    data = read((shared / "wild/labeledTrainData_truncated.tsv").read_bytes().rpartition(b"\n")[0])

    assert len(data) == 1554
    assert not any('\\"' in text for text in data.samples)


def test_a_review_of_several_lines_is_one_input(shared):
    inputs = read_inputs(shared / "inputs/multiline-predict.csv", (Column("text", "text"),))

    assert inputs.ids == ["1", "2"]


def test_numbers_agree_with_scikit_learn(shared):
    digits, heart = load(shared / "wild/optdigits.tes"), load(shared / "wild/heart_scale")

    assert digits._image_shape == (8, 8)
    np.testing.assert_array_equal(digits.samples, load_digits().data)
    assert (heart.samples != load_svmlight_file(shared / "wild/heart_scale")[0]).nnz == 0


def test_the_polarity_archive_is_cited_and_has_its_folds(shared):
    data = load(shared / "corpora/review_polarity.tar.gz")

    assert "Pang" in data.citation
    assert np.bincount(data._published_folds).tolist() == [200] * 10


def test_goemotions_has_several_labels_and_its_own_test_part(shared):
    data = load(shared / "corpora/goemotions.tar.gz", label_separator=",")

    assert (len(data), len(data.test), len(data.classes)) == (43410, 5427, 28)
