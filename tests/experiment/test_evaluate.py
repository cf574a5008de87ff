import json
from dataclasses import replace

import numpy as np
import pandas
import pytest

import sentikit
from sentikit import InputError
from sentikit.features.corpus import Cache

EASY = sentikit.load([f"{word} {n}" for n in range(10) for word in "ab"], ["neg", "pos"] * 10)
NB = "multinomial-nb"


def ids(*given, **options):
    found = sentikit.evaluate(*given, **{"folds": 2, **options}).to_dict()
    return [model["id"] for model in json.loads(json.dumps(found, allow_nan=False))["models"]]


def test_the_default_models_suit_the_data(shop):
    numbers, linear = sentikit.load(np.eye(4), list("abab")), ["logistic", "perceptron", "majority"]

    assert ids(EASY) == [NB, "bernoulli-nb", *linear]
    assert ids(numbers) == ids(EASY, reduce=2) == ["gaussian-nb", *linear]
    assert ids(shop) == linear


def test_ids_are_unique_and_in_the_order_typed():
    assert ids(EASY, ["majority", "svm", "svm"]) == ["majority", "svm", "svm #2"]


def test_a_grid_varies_each_setting_for_the_models_that_have_it():
    found = ids(EASY, ["svm", NB], vary={"C": np.logspace(-1, 0, 2)}, seed=np.int64(1))

    assert found == ["svm[C=0.1]", "svm[C=1.0]", NB, "majority"]
    assert ids(EASY, vary={"reduce": np.array([1, 2])})[0] == "gaussian-nb[reduce=1]"


def test_a_grids_best_cell_is_called_optimistic():
    result = sentikit.evaluate(EASY, NB, folds=2, vary={"labelled": [2, 99], "alpha": [1, 2]})

    assert "optimistic" in result.summary()
    assert "larger --labelled keeps them all" in result.to_dict()["data"]["notes"][-1]


def test_tuning_reports_each_folds_choice():
    data = sentikit.load(["dog bites man", "man bites dog"] * 8, ["dull", "news"] * 8)

    result = sentikit.evaluate(data, NB, folds=2, tune={"ngrams": [1, 2, 3]})

    assert (result[NB]["chosen"], result[NB]["accuracy"]) == ([{"ngrams": 2}] * 2, 1)
    assert f"{NB} chose ngrams=2 (in 2 of 2)." in result.summary().splitlines()


@pytest.mark.parametrize("significance", ["mcnemar", "permutation"])
def test_a_winner_is_named_only_if_it_beats_every_other(significance):
    options = {"folds": 2, "significance": significance}

    assert sentikit.evaluate(EASY, NB, **options).winner == NB
    assert sentikit.evaluate(EASY, [NB, "svm"], **options).winner is None
    assert sentikit.evaluate(EASY, "majority", **options).winner is None


def test_a_lead_on_three_instances_names_no_winner():
    result = sentikit.evaluate(sentikit.load(EASY.samples[:6], EASY.labels[:6]), NB, folds=3)

    assert (result[NB]["accuracy"], result.winner) == (1, None)


def test_the_baseline_has_an_auc_of_a_half_though_its_priors_differ_by_fold():
    data = sentikit.load(list("abcdefg"), ["neg"] * 3 + ["pos"] * 4)

    entry = sentikit.evaluate(data, "majority", folds=2)["majority"]

    assert entry["roc_auc"] == 0.5


def test_the_baseline_answers_with_the_training_parts_commonest_class():
    train, test = sentikit.load(list("abc"), list("xyy")), sentikit.load(list("abc"), list("xxy"))

    assert set(sentikit.evaluate(train, NB, test=test).predictions("majority").values()) == {"y"}


def test_a_lead_must_survive_the_adjustment_for_every_pair():
    data = sentikit.load(EASY.samples[:12], EASY.labels[:12])  # Six wins: p = 2 / 64.

    def beats_the_baseline(*models):
        return sentikit.evaluate(data, models, folds=2).standings.beats(NB, "majority")

    assert beats_the_baseline(NB) and not beats_the_baseline(NB, "svm")


@pytest.mark.parametrize(
    ("labels", "typed", "positive"),
    [(["Yes", "nope"], None, "Yes"), ([10, 9], None, "10"), (["neg", "pos"], "NEG", "neg")],
)
def test_the_positive_class_is_as_typed_or_named_like_one_or_the_last(labels, typed, positive):
    result = sentikit.evaluate(sentikit.load(EASY.samples, labels * 10), NB, positive=typed)

    assert result.to_dict()["positive"] == positive


def test_round_robin_deals_each_class_in_turn():
    data = sentikit.load(list("abcdefg"), list("xxxyyxy"))

    split = sentikit.evaluate(data, NB, folds=3, split="round-robin").split

    assert split.fold.tolist() == [0, 1, 2, 0, 1, 0, 2]


def test_published_folds_are_kept_unless_they_cannot_work(tagged):
    data = replace(EASY, _published_folds=[3] * 8 + [7] * 12)
    several = replace(tagged, _published_folds=[row % 3 for row in range(len(tagged))])

    split = sentikit.evaluate(data, NB, split="published").split

    assert split.fold.tolist() == [0] * 8 + [1] * 12
    assert len(sentikit.evaluate(several, NB, split="published")[NB]["folds"]) == 3
    with pytest.raises(InputError, match="2 published folds, not 5"):
        sentikit.evaluate(data, split="published", folds=5)
    with pytest.raises(InputError, match="Fold 1 leaves no instance of the class 'neg'"):
        sentikit.evaluate(replace(EASY, _published_folds=[0, 1] * 10), split="published")


def test_a_test_part_takes_the_training_parts_spelling():
    test = sentikit.load(["a", "b", "b"], ["NEG", "POS", "NEG"])

    result = sentikit.evaluate(EASY, NB, test=test)

    assert result[NB]["confusion"] == [[1, 1], [0, 1]]
    assert result.predictions(NB) == {"1": "neg", "2": "pos", "3": "pos"}


@pytest.mark.parametrize("model", ["logistic", "bernoulli-nb", "nbsvm:normalise=true"])
def test_the_most_confident_mistakes_come_first_with_reasons_that_sum_to_them(reviews, model):
    results = sentikit.evaluate(reviews, model, folds=3)
    outcome = results.models[model]
    leads = abs(outcome.scores[:, 1]) * (outcome.predicted != results.truth)

    worst = [i for c in (0, 1) for i in np.argsort(-leads * (results.truth == c))[:3]]
    assert [mistake.place for mistake in outcome.mistakes] == sorted(worst, key=lambda i: -leads[i])
    for mistake in outcome.mistakes:
        assert mistake.reasons.score == pytest.approx(leads[mistake.place], abs=1e-6)


def test_a_mixed_table_learns_from_its_numbers(shop):
    assert sentikit.evaluate(shop, "logistic", folds=3)["logistic"]["accuracy"] >= 39 / 40


def test_several_labels_are_learned_one_by_one(tagged):
    result = sentikit.evaluate(tagged, "svm", folds=3, f_beta=2)

    assert list(result.predictions("svm").values()) == [sorted(own) for own in tagged.labels]
    assert (result["svm"]["hamming_loss"], result["svm"]["confusion"]) == (0, None)
    assert all(title in result._repr_html_() for title in ("Subset accuracy", "Micro-F1", "F2"))
    assert sentikit.evaluate(tagged, NB, folds=3, positive="fear").labels == ["fear", "not fear"]


def test_single_labels_can_be_tested_against_several_and_the_reverse(tagged):
    single = sentikit.load(["joy", "anger", "fear"], ["joy", "anger", "fear"])

    assert sentikit.evaluate(tagged, "svm", test=single)["svm"]["accuracy"] == 1
    assert sentikit.evaluate(single, "svm", test=tagged)["svm"]["micro"]["precision"] == 1


def test_a_saved_model_is_scored_as_it_stands():
    model = {"it": sentikit.train(EASY, NB)}
    only_pos = sentikit.load(["a", "b", "b", "b"], ["POS"] * 4)
    with_test_part = replace(only_pos, test=sentikit.load(["a", "a"], ["neg", "pos"]))

    assert sentikit.evaluate(only_pos, model)["it"]["confusion"] == [[0, 0], [1, 3]]
    assert sentikit.evaluate(with_test_part, model)["it"]["confusion"] == [[1, 0], [1, 0]]
    with pytest.raises(InputError, match="tells apart 'neg', 'pos'"):
        sentikit.evaluate(sentikit.load(list("abcd"), list("xyxy")), {**model, "new": NB})


def test_class_weights_go_by_the_labels_names():
    data = sentikit.load(np.zeros((8, 1)), [9, 10] * 4)

    for label in (9, 10):
        result = sentikit.evaluate(data, sentikit.SVM(class_weight={label: 5}), folds=2)
        assert set(result.predictions("svm").values()) == {label}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"vary": {"C": 1.0}}, "no list of values"),
        ({"vary": {"C": range(1, 1002)}}, "limit of 1,000"),
        ({"ngram": 2}, "Did you mean 'ngrams'"),
        ({"encoding": "utf-8"}, "already read"),
        ({"models": sentikit.SVM(class_weight={"poss": 2})}, "Did you mean 'pos'"),
        ({"test": sentikit.load(["a", "b"], ["pos", "meh"])}, "'meh' to test on"),
        ({"test": sentikit.load(["a"], [None])}, "no labelled instances to test on"),
        ({"data": sentikit.Dataset(list("abcd"), [9, 10] * 2, list("1234"))}, "must be strings"),
        ({"data": sentikit.load(list("ab"), [["x", "y"], ["x"]]), "positive": "x"}, "only class"),
        ({"data": sentikit.load(list("ab"), [["x", "y"], ["x"]])}, "too few for 10 folds"),
        (
            {"data": sentikit.load(list("abcd"), list("xxyy")), "folds": 2, "tune": {"C": [1]}},
            "too few training instances",
        ),
    ],
)
def test_what_cannot_be_evaluated_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        sentikit.evaluate(**{"data": EASY, **given})


def test_reading_options_are_refused_for_a_dataset_but_still_serve_a_test_file(tmp_path):
    (test := tmp_path / "test.csv").write_text("text,label\na,bad\nb,pos\n")

    with pytest.raises(InputError, match="already read"):
        sentikit.load(EASY, relabel=["neg=bad"])
    assert sentikit.load(EASY) is EASY
    assert sentikit.evaluate(EASY, NB, test=test, relabel=["bad=neg"])[NB]["accuracy"] == 1


@pytest.mark.parametrize("tested", [("neg/1.txt", "pos/0.txt"), ("0.txt", "1.txt")])
def test_the_label_file_serves_a_test_folder_only_if_that_has_no_classes(tmp_path, tested):
    names = ["old/0.txt", "old/1.txt", *(f"new/{name}" for name in tested)]
    for name, text in zip(names, "abab", strict=True):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    (labels := tmp_path / "labels.csv").write_text("file,label\n0.txt,neg\n1.txt,pos\n")

    found = sentikit.evaluate(tmp_path / "old", NB, test=tmp_path / "new", label_file=labels)

    assert found[NB]["accuracy"] == 1


def test_too_many_scores_are_refused(monkeypatch):
    monkeypatch.setattr("sentikit.limits.DENSE_NUMBERS", 39)

    with pytest.raises(InputError, match="scores would hold 20 × 2"):
        sentikit.evaluate(EASY, NB)


def test_a_large_grid_is_compared_only_with_the_leader_and_the_baseline():
    def pairs(cells):
        result = sentikit.evaluate(EASY, NB, folds=2, vary={"alpha": range(1, cells + 1)})
        return [{pair["a"], pair["b"]} for pair in result.to_dict()["comparisons"]]

    many = pairs(28)

    assert (len(pairs(27)), len(many)) == (28 * 27 // 2, 28 + 27)
    assert all(pair & {f"{NB}[alpha=1]", "majority"} for pair in many)


def test_a_grid_that_outgrows_what_a_fold_remembers_gives_the_same_results(monkeypatch):
    vary = {"weight": ["presence", "count", "tfidf"], "min_df": [1, 2], "keep": [20, 200]}
    remembered = sentikit.evaluate("sample", ["multinomial-nb", "svm"], vary=vary, folds=2)
    held, get = [], Cache.get
    monkeypatch.setattr("sentikit.features.corpus._MOST_BYTES", 0)
    monkeypatch.setattr(Cache, "get", lambda c, *a: (get(c, *a), held.append(len(c)))[0])

    forgotten = sentikit.evaluate("sample", ["multinomial-nb", "svm"], vary=vary, folds=2)

    assert forgotten.to_dict() == remembered.to_dict()
    assert max(held) == 8


def test_stop_words_may_come_from_a_generator(reviews):
    model = sentikit.train(reviews, "multinomial-nb", stop_words=iter(["the"]))

    assert model.about["settings"]["stop_words"] == ["the"]


def test_labels_and_models_are_told_apart_in_second_place(tmp_path):
    frame = {"text": ["fast car", "late goal"] * 4, "label": ["auto", "sport"] * 4}
    model = sentikit.train(frame["text"], frame["label"])
    model.save(file := str(tmp_path / "topics.model"))

    result = sentikit.evaluate(pandas.DataFrame(frame)[:6], [file, file])

    assert model.labels == ("auto", "sport")
    assert result[file]["accuracy"] == 1
