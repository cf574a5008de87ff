import numpy as np
import pytest

import sentikit
from sentikit.model.loading import built_in_file


def test_the_built_in_model_is_small_and_knows_negation():
    model = sentikit.load_model()
    texts = ["not bad at all", "bad", "good", "not good", "I don’t like it"]

    assert built_in_file("english").stat().st_size <= 5_000_000
    assert model.labels == ("neg", "pos")
    assert model.predict(texts) == ["pos", "neg", "pos", "neg", "neg"]


@pytest.mark.parametrize(("name", "vader"), [("imdb", 0.791), ("amazon_cells", 0.844)])
def test_the_built_in_model_beats_vader_by_three_points(shared, name, vader):
    data = sentikit.load(shared / "wild" / f"{name}_labelled.txt", relabel={0: "neg", 1: "pos"})

    right = np.array(sentikit.load_model().predict(data.samples)) == data.labels

    assert right.mean() >= vader + 0.03
