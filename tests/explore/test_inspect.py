"""`inspect`, with its word counts."""

import pytest

import sentikit


def test_frequencies_of_60_over_rank_give_that_law():
    text = " ".join(f"w{rank} " * (60 // rank) for rank in range(1, 7))

    words = sentikit.inspect([text], words=True).words

    assert (words.tokens, words.types) == (147, 6)
    assert words.to_dict()["zipf"] == pytest.approx({"k": 60, "alpha": 1})
    assert words.to_frame().loc[2].tolist() == ["w2", 30]


def test_a_new_word_at_every_other_token_gives_a_straight_line():
    texts = [f"w{n} w{n}" for n in range(3000)]

    words = sentikit.inspect(texts, tokens="whitespace").words

    assert words.to_dict()["heaps"] == pytest.approx({"k": 0.5, "beta": 1})
    assert words.types_seen[:4].tolist() == [1, 1, 2, 4]


def test_one_word_fits_no_law_but_still_has_a_report(tmp_path):
    inspection = sentikit.inspect(["<b>"], tokens="whitespace")

    inspection.write_report(tmp_path)

    assert inspection.to_dict()["words"]["zipf"] == {"k": None, "alpha": None}
    assert "&lt;b&gt;" in (tmp_path / "report.html").read_text("utf-8")


def test_only_the_text_column_of_a_table_is_counted(shop):
    assert sentikit.inspect(shop, words=True).words.tokens == 40 * 6


def test_data_without_texts_and_models_have_no_words(iris):
    for subject in (iris, "english"):
        with pytest.raises(sentikit.InputError, match="no texts"):
            sentikit.inspect(subject, words=True)


def test_the_film_reviews_give_the_known_counts_and_weighted_fit(polarity, jit):
    words = sentikit.inspect(polarity, tokens="whitespace").to_dict()["words"]

    assert (words["tokens"], words["types"]) == (1_492_681, 50_920)
    assert words["zipf"] == pytest.approx({"k": 164_942, "alpha": 1.026769}, rel=5e-6)
