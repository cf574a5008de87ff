"""`rank`, `separable` and `cluster`."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

import sentikit

FILMS = sentikit.load(["film superb"] * 2 + ["film"] * 5 + ["dull"] * 5, ["pos"] * 6 + ["neg"] * 6)


def test_a_term_stands_only_under_the_class_that_it_goes_with():
    found = [(t.term, t.label, t.cells, round(t.chi2, 3)) for t in sentikit.rank(FILMS)]

    assert found == [
        ("dull", "neg", (5, 0, 1, 6), 8.571),
        ("film", "pos", (6, 1, 0, 5), 8.571),
        ("superb", "pos", (2, 0, 4, 6), 2.4),
    ]
    assert len(sentikit.rank(FILMS, "mi", top=1)) == 2


def test_showing_a_term_works_the_formula_through():
    working = sentikit.rank(FILMS, show="Superb")[0].working()

    assert "= 12 · (2 · 6 − 4 · 0)² / (6 · 6 · 2 · 10)\n   = 2.400000" in working
    assert "2/12 · log₂(12 · 2 / (2 · 6))" in working


def test_a_numeric_feature_is_ranked_by_a_cut_whose_cells_are_true(iris):
    names, labels = [column.name for column in iris.columns], np.array(iris.labels)
    ranking = sentikit.rank(iris, top=2)

    for term in ranking.to_dict()["terms"]:
        has = (iris.samples[:, names.index(term["term"])] > term["cut"]) == (term["side"] == ">")
        own = labels == term["class"]
        assert term["cells"] == [(h & o).sum() for h in (has, ~has) for o in (own, ~own)]
    assert ranking[0].wording.startswith("petal length (cm) ≤") and len(ranking) == 6


@pytest.mark.parametrize("options", [{}, {"keep": 3}])
def test_a_number_beside_a_text_is_cut_though_its_terms_are_not(shop, options):
    ranking = sentikit.rank(shop, **options)

    assert [term.term for term in ranking if term.cut is not None] == ["price", "price"]
    assert ranking[0].term == "price" and ranking[0].chi2 > 0.8 * len(shop)
    assert len(ranking) > 2


@pytest.mark.parametrize("offset", [0, 1e9])
def test_of_the_irises_only_setosa_is_separable_wherever_the_origin_lies(iris, offset):
    found = sentikit.separable(sentikit.load(iris.samples + offset, iris.labels), pairs=True)

    assert found.to_dict()["rest"] == {"setosa": True, "versicolor": False, "virginica": False}
    assert [v.classes for v in found.pairs if not v.separable] == [("versicolor", "virginica")]
    sides = (iris.samples + offset) @ found.rest[0].weights + found.rest[0].bias > 0
    assert sides.tolist() == [label == "setosa" for label in iris.labels]


def test_with_a_degree_2_map_all_the_irises_are_separable(iris):
    assert [v.separable for v in sentikit.separable(iris, map="poly2").rest] == [True] * 3


def test_xor_has_a_least_total_violation_of_4():
    # The four margins sum to 0 for any hyperplane, so their shortfalls from 1 sum to at least 4.
    xor = sentikit.load([[1, 1], [-1, -1], [1, -1], [-1, 1]], list("aabb"))

    found = sentikit.separable(xor)

    assert found.rest[0].violation == pytest.approx(4)
    assert "least total violation 4" in found._repr_html_()


def test_a_yes_on_text_is_said_to_mean_little(reviews):
    found = sentikit.separable(reviews)

    assert found.rest[0].separable and "means little" in found.notes[0]
    assert "a checked hyperplane" in repr(found)


def test_equal_texts_with_different_labels_are_not_separable():
    data = sentikit.load(["a b c d", "a b c d", "e"], list("xyy"))

    assert not sentikit.separable(data).rest[0].separable


def test_clusters_are_scored_against_the_labels_as_in_scikit_learn(iris):
    found = sentikit.cluster(iris)

    groups, scores = found.assignments, found.to_dict()
    assert [c.size for c in found.clusters] == np.bincount(groups).tolist() == [62, 50, 38]
    assert_allclose(scores["ari"], metrics.adjusted_rand_score(iris.labels, groups))
    assert_allclose(scores["nmi"], metrics.normalized_mutual_info_score(iris.labels, groups))
    assert_allclose(scores["purity"], 134 / 150)
    assert_allclose(scores["silhouette"], metrics.silhouette_score(iris.samples, groups))
    assert found.held_out["purity"] == pytest.approx(134 / 150, abs=0.03)
    assert found.clusters[1].top_features == ["sepal width (cm)"]  # Setosa is small otherwise.


def test_purity_counts_each_clusters_commonest_class(iris):
    assert sentikit.cluster(iris, 1).agreement["purity"] == pytest.approx(1 / 3)


def test_without_labels_the_best_silhouette_sets_the_number_of_clusters():
    X = np.repeat([0.0, 50, 100, 150], 3)[:, None] + np.tile([[-1], [0], [1]], (4, 1))

    found = sentikit.cluster(sentikit.load(X, [None] * 12))

    assert sorted(int(c.typical) for c in found.clusters) == [2, 5, 8, 11]
    assert found.to_dict()["ari"] is None


@pytest.mark.parametrize("labels", [{}, {"label": [None, "a", "b", None, "b"]}])
def test_rows_without_labels_keep_their_index_too(labels):
    texts = ["cat purrs", "cat sits", "dog barks", "cat naps", "dog runs"]
    frame = pd.DataFrame({"text": texts, **labels}, index=[50, 40, 30, 20, 10])

    joined = frame.join(sentikit.cluster(frame, 2).to_frame())

    assert joined.cluster.tolist() == [0, 0, 1, 0, 1]


def test_texts_cluster_by_their_words_not_their_length():
    texts = ["cat", "cat " * 50 + "purr", "cat", "dog", "dog " * 50 + "bark"]

    found = sentikit.cluster(sentikit.load(texts, [None] * 5), 2, weight="count")

    assert found.assignments == [0, 0, 0, 1, 1]
    assert [cluster.top_features[0] for cluster in found.clusters] == ["cat", "dog"]
    assert ": cat" in found._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"), [({"keep": 2}, "must not see"), ({"clusters": 13}, "too few")]
)
def test_clustering_that_cannot_work_is_refused(options, message):
    with pytest.raises(sentikit.InputError, match=message):
        sentikit.cluster(FILMS, **options)


def test_every_public_name_loads_and_no_other():
    assert all(hasattr(sentikit, name) for name in dir(sentikit))
    assert not hasattr(sentikit, "Vectorizer")
