"""`evaluate`, and the `Evaluation` that it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from sentikit._io.tables import ShownAsTable, TextTable
from sentikit.api.sources import DISTRIBUTED_MODEL, part_options, read, read_test, require_unread
from sentikit.data.options import Reading
from sentikit.errors import InputError
from sentikit.evaluation.experiment import run_experiment
from sentikit.evaluation.headline import scores_table
from sentikit.evaluation.plan import Plan, line_up, open_models
from sentikit.evaluation.results import Results
from sentikit.evaluation.task import with_test
from sentikit.model.model import Model


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(ShownAsTable):
    """How some models did on the same instances."""

    _results: Results
    _command: str | None = None  # The command line that gave it, for the report.
    _has_texts: bool = True

    @property
    def labels(self) -> list[str]:
        """The classes, in order."""
        return list(self._results.labels)

    @property
    def winner(self) -> str | None:
        """The model that the significance test shows to beat every other, if there is one."""
        return self._results.winner

    def __getitem__(self, id: str) -> dict[str, Any]:
        """Return one model's entry of `to_dict`, as in `result["logistic"]["accuracy"]`."""
        return {model["id"]: model for model in self._results.entries()}[id]

    def predictions(self, id: str) -> dict[str, Any]:
        """Return one model's label for each tested instance, by the instance's id."""
        results = self._results
        outcome = {outcome.id: outcome for outcome in results.outcomes}[id]
        return dict(zip(results.ids, results.named(outcome.predicted), strict=True))

    def to_dict(self) -> dict[str, Any]:
        """Return every score, comparison and check, as `sentikit evaluate --json` does."""
        return self._results.to_dict()

    def write_report(self, folder: str | PathLike[str], *, excerpts: bool = True) -> Path:
        """Write the report into `folder`; return the path of its report.md."""
        if not self._has_texts:
            raise InputError(
                "A report needs the texts, which stay on the workers of a Dask cluster.",
                fix="Use to_dict for the scores, or evaluate a sample without a client.",
            )
        from sentikit.report.folder import write_report

        return write_report(self._results, Path(folder), self._command, excerpts=excerpts)

    def _table(self) -> TextTable:
        return scores_table(self._results)


def evaluate(
    data: Any,
    models: Any = None,
    *,
    features: Any = None,
    folds: int | None = None,
    split: str = "stratified",
    test: Any = None,
    seed: int = 0,
    positive: str | None = None,
    labelled: int | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    tune: Mapping[str, Sequence[Any]] | None = None,
    significance: str = "mcnemar",
    f_beta: float | None = None,
    predictions: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
    jobs: int | None = None,
    client: Any = None,
    **options: Any,
) -> Evaluation:
    """Compare models with each other and with the baseline. All learning is inside the folds.

    Parameters
    ----------
    data
        A `Dataset`, or anything that `load` takes.
    models
        One model, a list, or a mapping from names to them. Each is a name with settings, such as
        "svm:C=10"; any object with `fit` and `predict`; or a trained `Model` or its file.
    features
        A `Vectoriser`, or any transformer, which is refitted in each fold.
    folds, split, test
        Ten "stratified" folds, or "round-robin" or "published" ones; or data to test on.
    positive
        The positive class. With more than two, the task becomes that class against the rest.
    labelled
        Hide all but this many labels of each training part.
    vary, tune
        Values for each setting: to report every combination, or to choose one inside each fold.
    significance
        "mcnemar", "sign" or "permutation".
    predictions
        Files of another classifier's answers, with the columns id, prediction and maybe score.
    client
        A `distributed.Client`. Its workers read `data` and `test`: files, folders or globs.
    options
        Feature options, such as `ngrams="1-2"` or `keep=1000`; and reading options, as for `load`.
    """
    files = [predictions] if isinstance(predictions, str | PathLike) else predictions
    plan = Plan(
        folds, split, seed, positive, labelled, vary or {}, tune or {}, significance, f_beta,
        [Path(file) for file in files], jobs,
    )  # fmt: skip
    reading, options = part_options(options)
    require_unread(reading, data, test)
    named = open_models(models)
    if client is not None:
        from sentikit.distributed.evaluating import evaluate_shards

        candidates = line_up(named or open_models(DISTRIBUTED_MODEL), features, options, plan)
        results = evaluate_shards(client, data, test, Reading(**reading), candidates, plan)
        return Evaluation(results, _has_texts=False)
    saved = [model.columns for _, model in named if isinstance(model, Model)]
    dataset = read(data, reading, *saved[:1])
    if test is not None:
        dataset = with_test(dataset, read_test(test, reading, dataset.columns))
    return Evaluation(run_experiment(dataset, named, features, options, plan))
