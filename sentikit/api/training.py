"""`train`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sentikit._settings import check_settings
from sentikit.api.sources import DISTRIBUTED_MODEL, part_options, read, require_unread
from sentikit.data.options import Reading
from sentikit.evaluation.plan import require_takers
from sentikit.model.model import Model
from sentikit.model.training import train_model
from sentikit.training.spec import make_spec


def train(
    data: Any,
    model: Any = None,
    *,
    features: Any = None,
    seed: int = 0,
    labelled: int | None = None,
    tune: Mapping[str, Sequence[Any]] | None = None,
    jobs: int | None = None,
    client: Any = None,
    **options: Any,
) -> Model:
    """Fit one model on all the training data, and calibrate its confidence.

    The arguments mean what they do for `evaluate`. The default model, "auto", chooses the rest
    by cross-validation, and says what it chose in the result's `about`.
    With a `client`, the default is "nbsvm".
    """
    check_settings(seed=seed, jobs=jobs)
    reading, options = part_options(options)
    require_unread(reading, data)
    default = "auto" if client is None else DISTRIBUTED_MODEL
    spec = make_spec(default if model is None else model, features, options, seed)
    spec = spec.where(labelled=spec.labelled or labelled)
    require_takers(tune or {}, [spec], "tune")
    spec = replace(spec, tune=tune or {})
    if client is not None:
        from sentikit.distributed.training import train_shards

        return train_shards(client, data, Reading(**reading), spec)
    return train_model(read(data, reading), spec, jobs)
