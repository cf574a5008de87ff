"""The publications that the report's own sections cite. A model names its own."""

from sentikit.classifiers.traits import Reference

COHEN = Reference(
    "Cohen 1968",
    "Cohen, J. (1968). Weighted kappa: nominal scale agreement with provision for scaled "
    "disagreement or partial credit. Psychological Bulletin 70(4).",
)
HOLM = Reference(
    "Holm 1979",
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics 6(2).",
)
MCNEMAR = Reference(
    "McNemar 1947",
    "McNemar, Q. (1947). Note on the sampling error of the difference between correlated "
    "proportions or percentages. Psychometrika 12(2).",
)
REIMERS = Reference(
    "Reimers and Gurevych 2019",
    "Reimers, N. and Gurevych, I. (2019). Sentence-BERT: sentence embeddings using Siamese "
    "BERT-networks. EMNLP.",
)
WILSON = Reference(
    "Wilson 1927",
    "Wilson, E. (1927). Probable inference, the law of succession, and statistical inference. "
    "JASA 22(158).",
)
