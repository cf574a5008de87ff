"""The lexicon classifier, and the files that it reads."""

import random
import re
import tarfile

import pytest

import sentikit
from sentikit import InputError
from sentikit.data.lexicon_file import Entry, read_lexicon

SCORES = "good\t3\nbad\t-3\nnot good\t-2\ncan't stand\t-4\nloved\t2\nloving\t4\n:)\t1\n"
CAMBRIDGE = (
    "word=superb intensity=strong polarity=positive\nword=slow intensity=weak polarity=negative\n"
)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "words.txt"


def trained(file, contents, settings="", labels=("neg", "pos"), **options):
    file.write_text(contents, encoding="utf-8")
    return sentikit.train(
        ["a", "b"], f"lexicon:file=words.txt,{settings}", labels=labels, **options
    )


def score(model, text):
    explanation = model.explain(text)
    return explanation.score * (1 if explanation.label == "pos" else -1)


@pytest.mark.parametrize(
    "saved",
    [
        b"caf\xc3\xa9\t1.5\nfed up\t-2\n",
        b"\xef\xbb\xbfword\tscore\r\ncaf\xc3\xa9\t+1.5\r\n\r\nfed  up \t-2\t\r\n",
        "café\t1,5\nfed up\t−2".encode("utf-16"),
        b"# My words\ncaf\xe9;1,5\nfed up;-2\n;\n",
        b'Term,Value\n"caf\xc3\xa9",1.5\n"fed up", -2\n',
        b"caf\xc3\xa9, 1.5\nfed up, -2\n",
        b"caf\xc3\xa9   1.5\nfed up -2\n",
        b"caf\xc3\xa9\t1.5\t0.5\t[1, 2]\nfed up\t-2.0\t1\t[-1, -3]\n",
        b"caf\xc3\xa9\t9\nfed up\t-2\ncaf\xc3\xa9\t1.5\n",
    ],
)
def test_a_list_of_scores_reads_the_same_however_it_was_saved(saved, file):
    file.write_bytes(saved)

    assert read_lexicon(file) == (Entry("café", 1.5), Entry("fed up", -2))


def test_mpqas_layout_reads_as_cambridges_does(file):
    file.write_text(CAMBRIDGE)
    expected = read_lexicon(file)
    file.write_text(
        "type=strongsubj len=1 word1=superb pos1=adj stemmed1=n priorpolarity=positive\n"
        "type=weaksubj len=1 word1=slow pos1=adj stemmed1=n m priorpolarity=negative\n"
        "type=weaksubj len=1 word1=slow pos1=verb stemmed1=y priorpolarity=weakneg\n"
        "type=weaksubj len=1 word1=feel pos1=verb stemmed1=y priorpolarity=neutral\n"
    )

    assert expected == (Entry("superb", 1, strong=True), Entry("slow", -1))
    assert read_lexicon(file) == (*expected, Entry("feel", 0))


def test_emoticons_and_hashtags_are_not_comments(file):
    file.write_text("; A comment\n;)\t2\n#fail\t-2\n")

    assert read_lexicon(file) == (Entry(";)", 2), Entry("#fail", -2))


@pytest.mark.parametrize(
    ("contents", "problem"),
    [
        ("", "no positive or negative words"),
        ("good\nbad\n", "line 1 is not"),
        ("good\t1\nbad\tnan\n", "line 2 is not"),
        ("good\tthree\nbad\t-1\n", "line 1 is not"),
        ("good\t1\nbad\t\t0.5\t[1]\n", "line 2 is not"),
        ("good 1.9 0.5\n", "line 1 is not"),
        ("abandon\tpositive\t0\n", "line 1 is not"),
        (CAMBRIDGE + "word=odd intensity=weak polarity=sideways\n", "line 3 is not"),
    ],
)
def test_a_line_that_is_no_entry_is_refused(contents, problem, file):
    with pytest.raises(InputError, match=problem):
        trained(file, contents)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Good, good and BAD :)", {}, 4),
        ("Good, good and BAD :)", {"tokens": "whitespace"}, 1),
        ("good good bad :)", {"weight": "presence"}, 1),
        ("not good, but good", {}, 1),
        ("I can’t stand it", {}, -4),
        ("loves", {"stem": "english"}, 3),  # The mean of loved and loving.
        ("never bad. not good. good", {"negation": True}, 3 - 2 + 3),
        ("not good", {"stop_words": ["not"]}, 3),
        ("", {}, 0),
    ],
)
def test_the_score_is_the_sum_over_the_texts_words(text, options, expected, file):
    assert score(trained(file, SCORES, **options), text) == expected


def test_phrases_match_as_a_regular_expression_of_the_longest_first_does(file):
    rng = random.Random(0)
    scores = {" ".join(rng.choices("abc", k=rng.randint(1, 4))): n + 1 for n in range(12)}
    pattern = "|".join(sorted(scores, key=len, reverse=True))
    texts = [" ".join(rng.choices("abcd", k=rng.randint(0, 12))) for _ in range(60)]
    model = trained(file, "".join(f"{phrase}\t{n}\n" for phrase, n in scores.items()))

    found = [each.score for each in model.answer(texts, abstain=0, explain=True).explanations]

    assert found == [sum(scores[match] for match in re.findall(pattern, text)) for text in texts]


@pytest.mark.parametrize(
    "labels", [("neg", "pos"), ("Negative", "Positive"), ("-", "+"), ("poor", "good")]
)
def test_a_score_at_the_threshold_is_positive_however_the_classes_are_named(labels, file):
    model = trained(file, CAMBRIDGE, "strong=4,threshold=3", labels)

    assert model.predict(["superb slow slow", "superb slow"]) == list(labels)


def test_rounding_does_not_take_a_score_below_the_threshold(file):
    assert trained(file, "a\t-0.1\nb\t-0.2\nc\t0.3\n").predict(["a b c"]) == ["pos"]


def test_the_saved_model_needs_no_lexicon_file(file):
    trained(file, SCORES).save("model")
    file.unlink()

    assert sentikit.load_model("model").explain("not good").terms == (("not good", 2),)


def test_tuning_finds_the_threshold_between_the_classes(file):
    file.write_text(SCORES)
    data = sentikit.load(["good", "good good"] * 10, ["neg", "pos"] * 10)

    model = sentikit.train(data, f"lexicon:file={file}", tune={"threshold": [0, 5, 9]})

    assert model.about["chosen"] == {"threshold": 5}
    assert model.about["settings"]["file"] == "words.txt"


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"labels": ["ham", "spam"]}, "one negative and one positive class"),
        ({"labels": [["pos", "neg"], ["neg"]]}, "one text and one label"),
        ({"settings": "strong=2"}, "marks no word as strong"),
        ({"settings": "threshold=high"}, "threshold cannot be"),
        ({"tokens": "characters"}, "lists words"),
    ],
)
def test_what_a_lexicon_cannot_do_is_refused(arguments, problem, file):
    with pytest.raises(InputError, match=problem):
        trained(file, SCORES, **arguments)


@pytest.mark.parametrize(("model", "problem"), [("", "needs a file"), (":file=gone", "gone")])
def test_a_missing_lexicon_is_refused_before_the_data_is_read(model, problem, file):
    with pytest.raises(InputError, match=problem):
        sentikit.evaluate("no-such-data.csv", f"lexicon{model}")


def test_cambridges_lexicon_gets_the_known_number_of_film_reviews_right(
    shared, polarity, file, jit
):
    with tarfile.open(shared / "corpora" / "lexicons.tar.gz") as archive:
        file.write_bytes(archive.extractfile("lexicons/sentiment_lexicon").read())
    grid = {"strong": [1, 4], "threshold": [0, 8]}

    result = sentikit.evaluate(
        polarity, "lexicon:file=words.txt", tokens="whitespace", vary=grid, split="published"
    )

    correct = [round(2000 * model["accuracy"]) for model in result.to_dict()["models"]]
    assert correct == [1269, 1349, 1320, 1368, 1000]
