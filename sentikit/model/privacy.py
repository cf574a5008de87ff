"""What a model keeps of its training texts, given that its file is made to be passed on.

It keeps no contact details, and only hashes of its rarest terms and of the texts themselves.
A text's hash has 44 bits, and takes about 3.5 bytes in the file. With 300,000 of them, an
unrelated text matches about once in 60 million.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Array, Ints
from sentikit.features.corpus import Corpus, Rows
from sentikit.features.terms import Phrases, Terms
from sentikit.model.pipeline import Pipeline
from sentikit.text.copies import distinctive, text_hashes
from sentikit.text.masking import redact
from sentikit.text.vocabulary import Vocabulary

_DROPPED_BITS = np.uint64(64 - 44)
# Data overlaps the training data if this share of its distinctive texts match,
_OVERLAP = 0.02
_NEARLY_ALL, _FEWEST_TEXTS = 0.95, 20  # or if it has this many texts and nearly all match.
_SAMPLE_SIZE, _SAMPLE_SHORTEST = 2_048, 30  # Format 2's number of hashes, and of characters.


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


def _no_hashes() -> Ints:
    return np.empty(0, np.uint64)


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """What a model remembers of its training texts, and of those of a model it started from."""

    hashes: Ints = field(default_factory=_no_hashes)  # Sorted.
    samples: Ints = field(default_factory=_no_hashes)  # From format 2: see `_in_samples`.

    @classmethod
    def of(cls, hashes: Ints) -> "Fingerprints":
        """Return the fingerprints of the texts that have these `text_hashes`."""
        return cls(np.unique(hashes >> _DROPPED_BITS))

    def __or__(self, other: "Fingerprints") -> "Fingerprints":
        samples = np.append(self.samples, other.samples)
        return Fingerprints(np.union1d(self.hashes, other.hashes), samples)

    def match(self, texts: Sequence[str]) -> Array:
        """Say of each text whether it was trained on.

        A short text such as "Great" counts only if the other texts show that the data overlaps.
        """
        hashes, long = text_hashes(texts) >> _DROPPED_BITS, distinctive(texts)
        found = np.isin(hashes, self.hashes)
        different = found[np.unique(hashes, return_index=True)[1]]
        bodies = [text.partition("\n")[2] for text in texts]  # A title may have been put in front.
        found |= distinctive(bodies) & np.isin(text_hashes(bodies) >> _DROPPED_BITS, self.hashes)
        overlaps = (found & long).sum() > _OVERLAP * long.sum() or (
            len(different) >= _FEWEST_TEXTS and different.mean() >= _NEARLY_ALL
        )
        return np.asarray((found & (long | overlaps)) | _in_samples(self.samples, texts))

    def packed(self) -> Array:
        """Return the gaps between `hashes`, a row for each byte of them, which deflates well."""
        gaps = np.diff(self.hashes, prepend=np.uint64(0)).astype("<u8")
        return gaps.view(np.uint8).reshape(-1, 8).T

    @classmethod
    def unpacked(cls, packed: Array | None, samples: Ints | None) -> "Fingerprints":
        """Undo `packed`. Older files lack one array or both."""
        gaps = _no_hashes() if packed is None else np.frombuffer(packed.T.tobytes(), "<u8")
        return cls(np.cumsum(gaps), _no_hashes() if samples is None else samples)


def text_fingerprints(texts: Sequence[str]) -> Fingerprints:
    """Return the fingerprints of a model that was trained on `texts`."""
    return Fingerprints.of(text_hashes(texts))


def _in_samples(samples: Ints, texts: Sequence[str]) -> Array:
    """Format 2 kept only the lowest hashes of its longer texts, in a rising run for each model.

    A run settles the texts whose hashes are as low. If those overlap, the rest count as seen.
    """
    seen = np.zeros(len(texts), np.bool_)
    if not len(samples):
        return seen
    starts = ("".join(text[:300].lower().split())[:100].encode(errors="replace") for text in texts)
    hashes = np.frombuffer(b"".join(blake2b(s, digest_size=8).digest() for s in starts), "<u8")
    long = np.array([len(text) >= _SAMPLE_SHORTEST for text in texts], np.bool_)
    for run in np.split(samples, np.flatnonzero(samples[1:] <= samples[:-1]) + 1):
        settled = long & (hashes <= run[-1]) if len(run) >= _SAMPLE_SIZE else long
        found = settled & np.isin(hashes, run)
        seen |= found | (~settled & (found.sum() > _OVERLAP * settled.sum()))
    return seen
