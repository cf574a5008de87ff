"""What a model says of itself, so that no caller need ask which one it holds."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Traits:
    """How a model is to be treated.

    It `reads` raw "texts"; a matrix of term "counts", of their "presence", or of any "rows" of
    numbers; or "nothing".
    """

    reads: Literal["texts", "counts", "presence", "rows", "nothing"] = "rows"
    learns: bool = True  # Whether it is trained here, unlike a saved model, a file or the baseline.
    uses_labels: bool = True  # A lexicon is set up here, but learns nothing from the labels.
    uses_unlabelled: bool = False
    learns_from_sums: bool = False  # Whether it can learn from rows that are held on a cluster.
    needs_scaling: bool = False  # Whether numeric columns are standardised for it.
    chooses: bool = False  # Whether it chooses between candidates on held-out rows.
    chooses_features: bool = False
    has_weights: bool = False  # Whether it learns a weight for each feature.
    weighs_by_ratio: bool = False  # Whether those weights are the logs of smoothed counts.
    is_baseline: bool = False
    is_submitted: bool = False  # Whether its answers come from a file.

    @property
    def uses_features(self) -> bool:
        """Whether the feature options apply to it."""
        return self.reads not in ("texts", "nothing")

    @property
    def needs_terms(self) -> bool:
        """Whether it works on the terms of a text, and so cannot use an encoder."""
        return self.reads not in ("rows", "nothing")


@dataclass(frozen=True)
class Reference:
    """A publication, as the text cites it and as the list of references gives it."""

    cited: str
    in_full: str


@dataclass(frozen=True)
class Description:
    """A paragraph of the report: `name`, as a sentence has it, and the `sentence` that follows it.

    In the sentence, {term} becomes "term" or "feature". The `formulas` are LaTeX.
    """

    name: str
    sentence: str
    formulas: tuple[str, ...] = ()
    reference: Reference | None = None


BEST_CLASS = r"\hat{c} = \underset{c}{\mathrm{argmax}}\;"
HASTIE = Reference(
    "Hastie et al. 2009",
    "Hastie, T., Tibshirani, R. and Friedman, J. (2009). The Elements of Statistical Learning, "
    "2nd edition. Springer.",
)
MANNING = Reference(
    "Manning et al. 2008",
    "Manning, C., Raghavan, P. and Schütze, H. (2008). Introduction to Information Retrieval. "
    "Cambridge University Press.",
)
SCIKIT_LEARN = Reference(
    "Pedregosa et al. 2011",
    "Pedregosa, F. et al. (2011). Scikit-learn: machine learning in Python. Journal of Machine "
    "Learning Research 12.",
)


def objective(penalty: str, loss: str, class_weight: object) -> str:
    """Write out a penalised loss. With class weights, each instance has its own cost."""
    cost = r"C \sum_i" if class_weight is None else r"C \sum_i \mathrm{weight}(y_i) \cdot"
    return rf"\min_{{w, b}}\; \frac{{1}}{{2}} {penalty} + {cost} {loss}"
