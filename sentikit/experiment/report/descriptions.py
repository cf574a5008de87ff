"""What the report says about each kind of model: a name, a sentence, a formula and a reference."""

from dataclasses import dataclass

# By the words with which the text cites them.
REFERENCES = {
    "Cohen 1968": "Cohen, J. (1968). Weighted kappa. Psychological Bulletin 70(4).",
    "Cortes and Vapnik 1995": "Cortes, C. and Vapnik, V. (1995). Support-vector networks. Machine "
    "Learning 20(3).",
    "Hastie et al. 2009": "Hastie, T., Tibshirani, R. and Friedman, J. (2009). The Elements of "
    "Statistical Learning, 2nd edition. Springer.",
    "Holm 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6(2).",
    "Manning et al. 2008": "Manning, C., Raghavan, P. and Schütze, H. (2008). Introduction to "
    "Information Retrieval. Cambridge University Press.",
    "McNemar 1947": "McNemar, Q. (1947). Note on the sampling error of the difference between "
    "correlated proportions or percentages. Psychometrika 12(2).",
    "Nigam et al. 2000": "Nigam, K., McCallum, A., Thrun, S. and Mitchell, T. (2000). Text "
    "classification from labeled and unlabeled documents using EM. Machine Learning 39.",
    "Pedregosa et al. 2011": "Pedregosa, F. et al. (2011). Scikit-learn: machine learning in "
    "Python. Journal of Machine Learning Research 12.",
    "Reimers and Gurevych 2019": "Reimers, N. and Gurevych, I. (2019). Sentence-BERT: sentence "
    "embeddings using Siamese BERT-networks. EMNLP.",
    "Rosenblatt 1958": "Rosenblatt, F. (1958). The perceptron: a probabilistic model for "
    "information storage and organization in the brain. Psychological Review 65(6).",
    "Taboada et al. 2011": "Taboada, M. et al. (2011). "
    "Lexicon-based methods for sentiment analysis. Computational Linguistics 37(2).",
    "Wang and Manning 2012": "Wang, S. and Manning, C. (2012). Baselines and bigrams: simple, "
    "good sentiment and topic classification. ACL.",
    "Wilson 1927": "Wilson, E. (1927). Probable inference, the law of succession, and statistical "
    "inference. JASA 22(158).",
    "Wolpert 1992": "Wolpert, D. (1992). Stacked generalization. Neural Networks 5(2).",
    "Zhu and Goldberg 2009": "Zhu, X. and Goldberg, A. (2009). Introduction to Semi-Supervised "
    "Learning. Morgan & Claypool.",
}


@dataclass(frozen=True)
class Description:
    """`name` is as a sentence has it, and `sentence` follows it. {term} is "term" or "feature"."""

    name: str
    sentence: str
    formula: str
    reference: str
    learns_weights: bool = True


_BEST_CLASS = r"\hat{c} = \underset{c}{\mathrm{argmax}}\;"
_MINIMISE = r"\min_{w, b}\; \frac{1}{2} \|w\|^2 + C \sum_i"

DESCRIPTIONS = {
    "multinomial-nb": Description(
        "multinomial naive Bayes",
        "chooses the most probable class c, treating a text's {term}s as independent. n(t, c) "
        "totals {term} t in that class, and α smooths it",
        _BEST_CLASS + r"P(c) \prod_t P(t|c)^{x_t}, \qquad "
        r"P(t|c) = \frac{n(t, c) + \alpha}{\sum_u (n(u, c) + \alpha)}",
        "Manning et al. 2008",
    ),
    "bernoulli-nb": Description(
        "Bernoulli naive Bayes",
        "takes both present and absent {term}s as independent evidence. d(t, c) of the d(c) "
        "instances in class c have {term} t",
        _BEST_CLASS + r"P(c) \prod_t P(t|c)^{x_t} (1 - P(t|c))^{1 - x_t}, \qquad "
        r"P(t|c) = \frac{d(t, c) + \alpha}{d(c) + 2\alpha}",
        "Manning et al. 2008",
    ),
    "gaussian-nb": Description(
        "Gaussian naive Bayes",
        "chooses the most probable class c, treating each feature j as an independent normal "
        "variable with the mean μ and variance σ² that it has in that class",
        _BEST_CLASS + r"P(c) \prod_j N(x_j; \mu_{cj}, \sigma_{cj}^2)",
        "Hastie et al. 2009",
        learns_weights=False,
    ),
    "logistic": Description(
        "logistic regression",
        "turns a weighted sum of the features into a probability, and learns the weights w that "
        "make the true classes y likely; a smaller C keeps them smaller",
        r"P(c|x) \propto \exp(w_c \cdot x + b_c), \qquad " + _MINIMISE + r" -\log P(y_i|x_i)",
        "Hastie et al. 2009",
    ),
    "perceptron": Description(
        "the perceptron",
        "answers 1 or 0 by the sign of a weighted sum. After each mistake, it moves the weights w "
        "towards the true answer y, at the learning rate r",
        r"\hat{y} = [w \cdot x + b > 0], \qquad w \leftarrow w + r (y - \hat{y}) x",
        "Rosenblatt 1958",
    ),
    "svm": Description(
        "the SVM",
        "(support vector machine) finds the boundary with the widest margin between the classes "
        "y = ±1. C is the cost of an instance inside the margin, and p is 2 for the squared hinge "
        "loss, or 1 for the hinge loss, which kernels use",
        _MINIMISE + r" \max(0, 1 - y_i (w \cdot x_i + b))^p",
        "Cortes and Vapnik 1995",
    ),
    "nbsvm": Description(
        "NBSVM",
        "is a linear support vector machine whose features are first multiplied by naive Bayes' "
        "log-count ratio r. p and q are the smoothed shares of {term} t in the class and outside "
        "it, and β mixes each weight w with the mean magnitude m",
        r"r_t = \log \frac{p_t}{q_t}, \qquad "
        r"\mathrm{score}(x) = \sum_t (\beta w_t + (1 - \beta) m) r_t x_t + b",
        "Wang and Manning 2012",
    ),
    "em-nb": Description(
        "naive Bayes with EM",
        "(expectation maximisation) also learns from unlabelled instances U. It estimates their "
        "classes, then adds their {term}s to the labelled counts n(t, c), with weight λ",
        r"n'(t, c) = n(t, c) + \lambda \sum_{x \in U} P(c|x) x_t",
        "Nigam et al. 2000",
    ),
    "cluster-label": Description(
        "cluster-then-label",
        "groups all the training instances by k-means, labelled or not. An instance gets the "
        "class that the labelled members give to the cluster with the nearest centre μ",
        r"\hat{c} = \mathrm{class}(\underset{k}{\mathrm{argmin}}\; \|x - \mu_k\|^2)",
        "Zhu and Goldberg 2009",
        learns_weights=False,
    ),
    "lexicon": Description(
        "the lexicon classifier",
        "adds up the polarity times the strength of each occurrence of a listed word. A text is "
        "positive if its score is at or above the threshold",
        r"\mathrm{score}(x) = \sum_t x_t \cdot \mathrm{polarity}(t) \cdot \mathrm{strength}(t)",
        "Taboada et al. 2011",
        learns_weights=False,
    ),
    "auto": Description(
        "the automatic model",
        "cross-validates several models m inside the training part. It then keeps the best, or "
        "for text adds their scores with the weights v that predicted best; the appendix lists "
        "its choice",
        r"\mathrm{score}(x) = \sum_m v_m \cdot \mathrm{score}_m(x)",
        "Wolpert 1992",
    ),
}

KERNELS = {
    "poly": ("polynomial", r"K(x, z) = (\gamma x \cdot z + c_0)^d"),
    "rbf": ("RBF", r"K(x, z) = \exp(-\gamma \|x - z\|^2)"),
}
