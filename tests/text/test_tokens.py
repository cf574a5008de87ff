"""The stream of word ids: taking texts from it, cutting it, and looking terms up in it."""

import random
from itertools import pairwise

import numpy as np
import pytest

from sentikit.text import matching
from sentikit.text.counting import count_ngrams
from sentikit.text.tokeniser import Tokeniser
from sentikit.text.tokens import cuts_by_size

TEXTS = ["a b", "", "c", "b b a", "", "d e f g"]


def spelt(tokens):
    texts = (tokens.ids[start : stop - 1] for start, stop in pairwise(tokens.bounds))
    return [" ".join(tokens.words[word] for word in text) for text in texts]


@pytest.mark.parametrize(
    "places", [[], [1], [5], [2, 3, 4], [0, 1, 2, 3, 4, 5], [5, 4, 0], [3, 3, 4, 0, 1]]
)
def test_taking_texts_is_indexing_a_list(places):
    taken = Tokeniser().tokenise(TEXTS).take(np.array(places, np.int64))

    assert spelt(taken) == [TEXTS[place] for place in places]


def test_chunks_hold_every_text_whole(in_small_pieces):
    in_small_pieces(12)
    tokens = Tokeniser().tokenise(TEXTS * 3)

    assert len(tokens.chunks) > 6
    assert all(chunk[-1] == 0 for chunk in tokens.chunks)
    assert np.concatenate(tokens.chunks).tolist() == tokens.ids.tolist()


def test_cuts_leave_no_part_empty_and_none_over_the_size_by_more_than_its_first_item():
    rng = random.Random(0)
    for _ in range(300):
        sizes = np.array(rng.choices([1, 2, 7, 50], [9, 9, 3, 1], k=rng.randint(1, 40)))
        most = rng.randint(1, 60)

        cuts = cuts_by_size(sizes, most)

        assert (cuts[0], cuts[-1]) == (0, len(sizes))
        assert all(a < b and sizes[a + 1 : b].sum() <= most for a, b in pairwise(cuts))
        assert len(cuts) - 1 <= -(-sizes.sum() // most)


def test_a_vocabulary_of_blank_texts_is_never_read_past_its_end(monkeypatch):
    monkeypatch.setattr(matching, "_probe", matching._probe.__wrapped__)  # NumPy checks bounds.
    empty = count_ngrams(Tokeniser().tokenise(["", " "]), (1, 2)).vocabulary

    assert matching.count_known(Tokeniser().tokenise(TEXTS), empty, {}, 1).shape == (6, 0)
