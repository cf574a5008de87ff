"""The name of each model. The classes are only named, so that `--help` need not import them."""

MODEL_CLASSES = {
    "majority": "sentikit.models.majority:Majority",
    "multinomial-nb": "sentikit.models.multinomial_nb:MultinomialNB",
    "bernoulli-nb": "sentikit.models.bernoulli_nb:BernoulliNB",
    "gaussian-nb": "sentikit.models.gaussian_nb:GaussianNB",
    "logistic": "sentikit.models.logistic:LogisticRegression",
    "perceptron": "sentikit.models.perceptron:Perceptron",
    "svm": "sentikit.models.svm:SVM",
    "nbsvm": "sentikit.models.nbsvm:NBSVM",
    "em-nb": "sentikit.models.em_nb:EMNaiveBayes",
    "cluster-label": "sentikit.models.cluster_label:ClusterLabel",
    "auto": "sentikit.recipes.recipe:Auto",
}
