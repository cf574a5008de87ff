"""Tokenise and count for several specs at once, before they are fitted."""

from collections.abc import Iterable

from sentikit.classifiers.majority import Majority
from sentikit.features.corpus import Corpus
from sentikit.features.settings import TEXT_OPTIONS
from sentikit.training.foreign import reads_text
from sentikit.training.spec import Auto, ModelSpec, grid


def count_ahead(specs: Iterable[ModelSpec], corpus: Corpus) -> None:
    """Count the texts now, on every core and widest n-grams first, so that the folds need not."""
    wanted = [
        spec.where(**cell).features
        for spec in specs
        if spec.transformer is None
        and not isinstance(spec.estimator, Auto | Majority)
        and not reads_text(spec.estimator)
        for cell in grid({k: v for k, v in spec.tune.items() if k in TEXT_OPTIONS})
    ]
    for settings in sorted(wanted, key=lambda each: each.ngrams[0] - each.ngrams[1]):
        corpus.counts(settings.tokeniser, settings.ngrams, None)
