"""A file of somebody's own predictions, as one more model."""

import pytest

import sentikit

DATA = sentikit.load(list("abcd"), ["neg", "neg", "pos", "pos"])


@pytest.fixture
def submit(tmp_path):
    def submit(rows, data=DATA, **options):
        path = tmp_path / "mine.csv"
        header = "id,prediction" + ",score" * (rows.split()[0].count(",") == 2)
        path.write_text("\n".join([header, *rows.split()]), encoding="utf-8")
        result = sentikit.evaluate(data, "bernoulli-nb", folds=2, predictions=path, **options)
        return result.to_dict()

    return submit


def test_rows_are_matched_by_id_and_compared_like_any_model(submit):
    found = submit("4,POS,0.9 1,neg,0.1 3,neg,0.3 2,neg,0.4")

    mine = found["models"][1]
    assert (mine["confusion"], mine["roc_auc"]) == ([[2, 0], [1, 1]], 3 / 4)
    assert [model["name"] for model in found["models"]][::2] == ["bernoulli-nb", "majority"]
    assert len(found["comparisons"]) == 3


@pytest.mark.parametrize(("positive", "auc", "status"), [("pos", 0, "warn"), ("neg", 1, "pass")])
def test_a_score_speaks_for_the_positive_class(submit, positive, auc, status):
    found = submit("1,neg,5 2,neg,4 3,pos,-1 4,pos,-2", positive=positive)

    assert found["models"][1]["roc_auc"] == auc
    assert {c["name"]: c["status"] for c in found["checks"]}["submitted-scores"] == status


def test_against_the_rest_any_other_class_means_the_rest(submit):
    data = sentikit.load(list("abcd"), list("xxyz"))

    assert submit("1,x 2,y 3,z 4,y", data, positive="x")["models"][1]["accuracy"] == 3 / 4


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,neg 2,neg 3,pos 9,pos", "no prediction for '4', and has the unknown id '9'"),
        ("1,neg 2,neg 3,pos 3,pos", "repeats the ids '3'"),
        ("1,neg 2,neg 3,pos 4,good", "'good', which is not a class"),
        ("1,neg,1 2,neg, 3,pos,2 4,pos,3", "no score for '2'"),
    ],
)
def test_faulty_rows_are_named(submit, rows, message):
    with pytest.raises(sentikit.InputError, match=message):
        submit(rows)


def test_data_with_several_labels_takes_no_file(submit, tagged):
    with pytest.raises(sentikit.InputError, match="`positive`"):
        submit("1,joy", tagged)
