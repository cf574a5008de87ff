"""A model knows which texts it was trained on."""

from hashlib import blake2b

import numpy as np

import sentikit
from sentikit.model.privacy import Fingerprints, text_fingerprints


def reviews(start, stop):
    return [f"Order {n} came late & the lid didn't fit the kettle" for n in range(start, stop)]


def test_a_saved_model_knows_its_texts_however_they_are_saved_again(tmp_path):
    sentikit.train(reviews(0, 20), labels=["a", "b"] * 10, model="nbsvm").save(tmp_path / "m")
    text = reviews(3, 4)[0]
    copies = [text.upper(), f" {text}.\r\n", text.replace("'", "’").replace("&", "&amp;")]
    asked = [*copies, f"A title\n{text}", *reviews(20, 23)]

    assert sentikit.load_model(tmp_path / "m").has_seen(asked).tolist() == [1, 1, 1, 1, 0, 0, 0]


def test_a_short_text_counts_only_among_others_that_were_trained_on():
    known = text_fingerprints(["Great", *reviews(0, 10)])

    assert not known.match(["Great", *reviews(10, 20)]).any()
    assert known.match(["Great", "Poor", *reviews(9, 11)]).tolist() == [1, 0, 1, 0]


def test_a_sample_from_format_2_clears_only_the_texts_that_it_can_settle():
    starts = ("".join(text.lower().split()).encode() for text in reviews(0, 4_000))
    hashes = np.frombuffer(b"".join(blake2b(s, digest_size=8).digest() for s in starts), "<u8")
    known = Fingerprints(samples=np.sort(hashes)[:2_048])

    seen = known.match(reviews(3_800, 4_200))

    assert seen[:200].all()
    assert 80 < (~seen[200:]).sum() < 120  # The sample covers about half of all hashes.
    assert not known.match(reviews(5_000, 5_400)).any()
