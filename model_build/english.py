"""Build `english`: python -m model_build.english

It is fitted once without each corpus, for its table and its temperature, and then on them all.
The models that left a corpus out are kept in the scratch folder.
"""

from functools import partial
from pathlib import Path

import numpy as np

import sentikit
from model_build.archives import scratch, unpacked
from model_build.examples import Examples, examples
from model_build.held_out import LEFT_OUT, print_table, temperature
from model_build.ngrams import fit_ngrams
from model_build.saving import save
from model_build.term_choice import count, tokeniser_for
from sentikit.features.corpus import Corpus
from sentikit.model.opening import built_in_file
from sentikit.model.pipeline import Pipeline

SETTINGS = {"ngrams": [1, 2], "weight": "tfidf", "negation": True}


def build(data: Examples, file: Path) -> None:
    """Fit `english` to `data`, print its scores on left-out corpora, and save it as `file`."""
    tokeniser = tokeniser_for(data)
    fit = partial(fit_ngrams, data, tokeniser, count(data, tokeniser))
    members, results = {}, {}
    for corpus, twins in LEFT_OUT.items():
        member = members[corpus] = fit(data.weights({corpus, *twins}))
        part = data.only({corpus})
        X = member.features.transform(Corpus(part.texts, predicting=True).everything())
        results[corpus] = member.scorer.scores(X), part.labels
    T = temperature(results)
    print(f"english, with temperature {T:.2f}")
    print_table(results, T)

    for corpus, twins in LEFT_OUT.items():
        texts = data.only(set(data.corpora) - {corpus, *twins}).texts
        save(Pipeline((members[corpus],), temperature=T), SETTINGS, texts, file_without(corpus))
    final = fit(data.weights())
    save(Pipeline((final,), temperature=T), SETTINGS, data.texts, file)


def file_without(corpus: str) -> Path:
    return scratch() / f"english-without-{corpus}.sentikit"


def imdb_accuracy() -> float:
    """Check long reviews, on IMDB's training part, which is never learned from."""
    imdb = sentikit.load(unpacked("aclImdb") / "aclImdb")
    answers = sentikit.load_model(neutral=False).predict(imdb.samples, abstain=0)
    return np.mean(np.array(answers) == imdb.labels)


if __name__ == "__main__":
    build(examples(), built_in_file("english"))
    print(f"On IMDB's training part: {imdb_accuracy():.2%}")
