import random

import numpy as np
import pytest

from sentikit.text.copies import first_copy, text_hashes
from sentikit.text.numbering import PADDING, Numbering, code_points
from sentikit.text.tokeniser import Tokeniser


def spelt(text):
    tokens = Tokeniser("whitespace").tokenise([text])
    return [tokens.words[word] for word in tokens.ids[:-1]]


@pytest.mark.parametrize(
    "text",
    [
        "a a\0 a\0\0 á a",  # á is a + 128, and \0 adds nothing to a key.
        "abcdefgh abcdefghi abcdefghj abcdefgh",
        "costarring liquid declinate macallums costarring",  # The last pair has one FNV-1a hash.
    ],
)
def test_tokens_with_like_keys_stay_apart(text):
    assert spelt(text) == text.split()


def test_more_distinct_tokens_than_the_first_table_holds_are_all_kept(jit):
    words = [f"w{number}" * (1 + number % 2) for number in range(40_000)]

    assert spelt(" ".join(words)) == words


def numbered(numbering, words):
    lengths = np.array(list(map(len, words)), np.uint32)
    stops = lengths.cumsum(dtype=np.uint32)
    return numbering.number(code_points("".join(words) + PADDING), stops - lengths, stops).tolist()


def random_words(rng, count):
    return ["".join(rng.choices("abé", k=rng.choice([0, 1, 3, 8, 9]))) for _ in range(count)]


def test_a_numbering_that_grows_numbers_tokens_as_a_dict_does():
    rng, numbering, expected = random.Random(0), Numbering(), {"": 0}
    for count in [0, 1, 1, 2, 3, 0, 40, 5, 300, 1, 900]:
        words = random_words(rng, count)

        assert numbered(numbering, words) == [expected.setdefault(w, len(expected)) for w in words]
        assert numbering.words() == list(expected)


def test_numberings_that_are_added_up_keep_one_number_for_each_token():
    rng, whole, expected = random.Random(1), Numbering(), {"": 0}
    for count in [0, 3, 200, 1, 600]:
        numbered(own := Numbering(), random_words(rng, count))

        numbers = whole.add(own).tolist()

        assert numbers == [expected.setdefault(word, len(expected)) for word in own.words()]
        assert whole.words() == list(expected)


def test_copies_are_the_texts_with_equal_hashes_wherever_the_quick_look_ends():
    rng, words = random.Random(0), [f"word{number}" for number in range(20)]
    gaps = [" ", " &amp; ", "<br /> ", " … ", " " * 30, "&quot; "]
    texts = [
        "".join(word + rng.choice(gaps) for word in [*words, rng.choice("xy")]) for _ in range(300)
    ]

    hashes = text_hashes(texts).tolist()
    assert len(set(hashes)) == 2
    assert first_copy(texts).tolist() == list(map(hashes.index, hashes))
