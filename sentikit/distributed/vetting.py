"""Refuse what cannot be distributed, before any shard is read."""

from sentikit._settings import check_settings
from sentikit.data.dataset import Dataset
from sentikit.distributed.learners import LEARNERS
from sentikit.errors import InputError
from sentikit.training.spec import ModelSpec
from sentikit.training.vetting import vet_options

_CAN = (
    f"With --scheduler, the models are {', '.join(LEARNERS)}; and the feature options are "
    "--tokens, --ngrams, --weight, --min-df, --stem, --negation, --stop-words, --select and --keep."
)


def vet_spec(spec: ModelSpec) -> None:
    """Refuse a model or an option that needs all the rows in one place."""
    if spec.name not in LEARNERS:
        raise refusal(f"The model {spec.name}")
    own = spec.model_settings()
    check_settings(**own)
    for name, usual in {"solver": "auto", "multiclass": "auto", "learning_rate": 1.0}.items():
        if own.get(name, usual) != usual:
            raise refusal(f"The setting {name}={own[name]}")
    vet_features(spec)


def vet_features(spec: ModelSpec) -> None:
    """Do the same for all but the model."""
    asked = {
        "--reduce": spec.options.get("reduce"),
        "--map": spec.options.get("map"),
        "--labelled": spec.labelled,
        "--tune": spec.tune,
        "A transformer of your own": spec.transformer is not None,
    }
    for option in (option for option, value in asked.items() if value):
        raise refusal(option)
    vet_options(spec, Dataset([], [], []))


def refusal(what: str) -> InputError:
    """Say that `what` cannot be distributed, and what can."""
    return InputError(f"{what} cannot be distributed.", fix=_CAN)
