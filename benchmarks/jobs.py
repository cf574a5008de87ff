"""What speed.py times, a function for each process: python jobs.py NAME [ARGUMENT]...

The peers are used as their own manuals advise, and import nothing that they do not need.
"""

import csv
import json
import random
import re
import resource
import sys
import tempfile
import time
from pathlib import Path


def read(folder: str | Path) -> tuple[list[str], list[str]]:
    files = [file for label in ("neg", "pos") for file in sorted(Path(folder, label).iterdir())]
    return [file.read_text(encoding="utf-8") for file in files], [f.parent.name for f in files]


def spaced(text: str) -> str:
    """Lower the case and set punctuation apart, as fastText's tutorial does."""
    text = text.lower().replace("<br />", " ").replace("\n", " ")
    for mark in ".!?,'/()\";:|":
        text = text.replace(mark, f" {mark} " if mark not in ":|" else " ")
    return text


def shuffled(texts: list[str], labels: list[str]) -> list[tuple[str, str]]:
    return random.Random(0).sample(list(zip(texts, labels, strict=True)), len(texts))


def share_right(predicted: list[str], labels: list[str]) -> dict[str, float]:
    return {"accuracy": sum(a == b for a, b in zip(predicted, labels, strict=True)) / len(labels)}


def vectorise(side: str, folder: str, longest: str, profile: str = "") -> dict[str, float] | None:
    from measuring import megabytes
    from stages import profiling

    ngrams = 1, int(longest)
    if side == "ours":
        from sentikit import Vectoriser

        vectoriser = Vectoriser(weight="count", ngrams=ngrams, jobs=1 if profile else None)
    else:
        from sklearn.feature_extraction.text import CountVectorizer

        vectoriser = CountVectorizer(ngram_range=ngrams)
    texts, _ = read(folder)
    vectoriser.fit_transform(texts[:100])  # Loads what each side loads on first use.
    if profile:
        with profiling():
            vectoriser.fit_transform(texts)
        return None

    def readings() -> dict[str, float]:
        peak = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        return {"seconds": time.perf_counter(), "processor": time.process_time(), "added": peak}

    before = readings()
    vectoriser.fit_transform(texts)
    return {name: value - before[name] for name, value in readings().items()}


def four_pipelines(folder: str) -> None:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression, Perceptron
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.naive_bayes import BernoulliNB, MultinomialNB
    from sklearn.pipeline import make_pipeline

    texts, labels = read(folder)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    models = MultinomialNB(), BernoulliNB(), LogisticRegression(max_iter=1000), Perceptron()
    pipelines = [make_pipeline(CountVectorizer(binary=True), model) for model in models]
    for pipeline in pipelines:
        cross_val_score(pipeline, texts, labels, cv=folds, n_jobs=-1)


def linear_svc(folder: str) -> dict[str, float]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    model.fit(*read(Path(folder, "train")))
    return {"accuracy": model.score(*read(Path(folder, "test")))}


def fasttext_train(folder: str, save_to: str = "") -> dict[str, float]:
    import fasttext

    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        for text, label in shuffled(*read(Path(folder, "train"))):
            file.write(f"__label__{label} {spaced(text)}\n")
        file.flush()
        model = fasttext.train_supervised(
            file.name, wordNgrams=2, dim=10, lr=0.5, epoch=10, thread=2, verbose=0
        )
    if save_to:
        model.save_model(save_to)
    texts, labels = read(Path(folder, "test"))
    answers, _ = model.predict([spaced(text) for text in texts])
    return share_right([answer[0].removeprefix("__label__") for answer in answers], labels)


def fasttext_predict(model_file: str, folder: str) -> None:
    import fasttext

    answers, chances = fasttext.load_model(model_file).predict([spaced(t) for t in read(folder)[0]])
    for answer, chance in zip(answers, chances, strict=True):
        print(answer[0], chance[0])


def vowpal_wabbit(folder: str) -> dict[str, float]:
    """One pass, the default, with Vowpal Wabbit reading the files itself: its quickest way."""
    from vowpalwabbit import Workspace

    with tempfile.TemporaryDirectory() as scratch:
        for part in ("train", "test"):
            pairs = shuffled(*read(Path(folder, part)))
            rows = (f"{1 if label == 'pos' else -1} | {spaced(text)}\n" for text, label in pairs)
            Path(scratch, part).write_text("".join(rows), encoding="utf-8")
        learn = f"-d {scratch}/train --ngram 2 -b 24 --loss_function logistic -f {scratch}/model"
        Workspace(f"{learn} --quiet").finish()
        Workspace(f"-d {scratch}/test -t -i {scratch}/model -p {scratch}/out --quiet").finish()
        scores = re.findall(r"\S+", Path(scratch, "out").read_text())
    return share_right(["pos" if float(s) > 0 else "neg" for s in scores], [y for _, y in pairs])


def write_reviews(times: str, folder: str, file: str) -> None:
    """Each further copy of the reviews has some new words, so that the vocabulary grows."""
    rng, (texts, labels) = random.Random(0), read(folder)
    with Path(file).open("w", encoding="utf-8", newline="") as out:
        (writer := csv.writer(out)).writerow(["text", "label"])
        for copy in range(int(times)):
            for words, label in zip(map(str.split, texts), labels, strict=True):
                for place in rng.sample(range(len(words)), len(words) // 20 if copy else 0):
                    words[place] += str(copy)
                writer.writerow([" ".join(words), label])


def write_classes(one_in: str, folder: str, file: str) -> None:
    """Twenty openings of reviews in each class, with a word that hints at it."""
    rng, n_classes = random.Random(0), 200 // int(one_in)
    with Path(file).open("w", encoding="utf-8", newline="") as out:
        (writer := csv.writer(out)).writerow(["text", "label"])
        for row, text in enumerate(rng.sample(read(folder)[0], 20 * n_classes)):
            words = [*text.split()[:16], f"w{row % n_classes + rng.randrange(3)}"]
            writer.writerow([" ".join(words), f"c{row % n_classes}"])


def write_workbook(folder: str, file: str) -> None:
    """Four numbered copies of the reviews, with their strings in a shared table, as Excel has."""
    from xlsxwriter import Workbook

    with Workbook(file) as book:
        (sheet := book.add_worksheet()).write_row(0, 0, ["id", "text"])
        for row, text in enumerate(read(folder)[0] * 4, 1):
            sheet.write_number(row, 0, row)
            sheet.write_string(row, 1, f"{text} {row}")


if __name__ == "__main__":
    if result := globals()[sys.argv[1]](*sys.argv[2:]):
        print(json.dumps(result))
