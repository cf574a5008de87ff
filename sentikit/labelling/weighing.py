"""`weights`: see inside a saved model."""

from collections.abc import Sequence
from os import PathLike

from sentikit.model.model import Model
from sentikit.model.opening import load_model
from sentikit.model.weights import TOP_TERMS, Weights


def weights(
    model: Model | str | PathLike[str], *, top: int | None = None, terms: Sequence[str] = ()
) -> Weights:
    """Return the `top` terms for each class of a linear model, 10 by default, or else `terms`.

    `model` is a `Model`, its file, or a built-in model's name. For naive Bayes, the result also
    has each term's counts, P(term | class) and P(class | term).

    Examples
    --------
    >>> [term for term, _ in weights("english", terms=["Superb", "dull"]).top("pos")]
    ['superb']
    """
    opened = model if isinstance(model, Model) else load_model(model)
    return opened.weights(TOP_TERMS if top is None and not terms else top, terms=terms)
