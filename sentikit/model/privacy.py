"""Keep private text out of a trained model, since its file is made to be passed on."""

from dataclasses import replace

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Ints
from sentikit.features.corpus import Corpus, Rows
from sentikit.features.phrases import Phrases
from sentikit.features.terms import Terms
from sentikit.model.pipeline import Pipeline
from sentikit.text.copies import text_hashes
from sentikit.text.masking import redact
from sentikit.text.vocabulary import Vocabulary


def without_contact_details(corpus: Corpus) -> Corpus:
    """Take out e-mail addresses, phone numbers and card numbers, so that no term comes of them."""
    if isinstance(corpus.samples, list):
        return replace(corpus, samples=list(map(redact, corpus.samples)))
    places = [place for place, column in enumerate(corpus.columns) if column.kind != "number"]
    samples = corpus.samples.copy() if places else corpus.samples
    for place in places:
        samples[:, place] = list(map(redact, samples[:, place]))
    return replace(corpus, samples=samples)


def hide_rare_terms(pipeline: Pipeline, train: Rows) -> Pipeline:
    """Keep only a hash of each term that fewer than two different texts of `train` have."""
    done: dict[Vocabulary, Vocabulary] = {}  # The members of a blend may share one.

    def hidden(terms: Terms) -> Terms:
        # The terms of a lexicon or a built-in model are public. A starting model hid its own.
        public = isinstance(terms, Phrases) or terms.tokeniser.informal
        if public or terms.vocabulary.hidden is not None:
            return terms
        if terms.vocabulary not in done:
            done[terms.vocabulary] = _hiding(terms, train)
        return replace(terms, vocabulary=done[terms.vocabulary])

    members = (replace(m, features=m.features.with_terms(hidden)) for m in pipeline.members)
    return replace(pipeline, members=tuple(members))


def _hiding(terms: Terms, train: Rows) -> Vocabulary:
    def first_copies() -> Ints:
        texts = train.samples() if terms.column is None else train.samples()[:, terms.column]
        return train.rows[np.unique(text_hashes(texts), return_index=True)[1]]

    counts = train.corpus.counts(terms.tokeniser, terms.ngrams, terms.column)
    groups = np.full(len(train.corpus), -1)
    groups[train.cache.get(("first copies", terms.column), first_copies)] = 0
    shared = csr.group_sums(counts.matrix, groups, 1, of_presence=True)[0] > 1
    places = terms.vocabulary.places_of(counts.vocabulary)
    return terms.vocabulary.hiding(~np.isin(np.arange(terms.width), places[shared]))
