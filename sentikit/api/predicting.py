"""`predict_shards`."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sentikit._settings import check_settings
from sentikit.api.sources import split_options
from sentikit.data.options import Reading, ReadingOptions
from sentikit.errors import InputError, require_choice, some
from sentikit.model.loading import load_model
from sentikit.model.model import Model

if TYPE_CHECKING:
    from distributed import Client


def predict_shards(
    data: str | PathLike[str],
    model: Model | str | PathLike[str] | None,
    output: str | PathLike[str],
    *,
    client: "Client",
    format: str = "csv",
    abstain: float = 0.0,
    explain: bool = False,
    **options: Unpack[ReadingOptions],
) -> list[Path]:
    """Label a file, folder or glob of shards on a Dask cluster. Return the files written, in order.

    Parameters
    ----------
    model
        A `Model` or its file; None is the built-in English one.
    output
        A new or empty folder. It gets one file for each partition, as "csv", "tsv" or "jsonl".
    client
        A `distributed.Client`, whose workers see `data` and `output` at the same paths.
    options
        Reading options, as for `load`.
    """
    from sentikit.distributed.predicting import Request, predict_all

    check_settings(abstain=abstain)
    require_choice("format", format, ("csv", "tsv", "jsonl"))
    given, unknown = split_options(options)
    if unknown:
        raise InputError(
            f"There is no option {some(unknown)}.", fix="Give those that `load` takes."
        )
    loaded = model if isinstance(model, Model) else load_model(model)
    reading = Reading(**given, like=loaded.columns, predicting=True)
    request = Request(Path(output), f".{format}", abstain, explain)
    return predict_all(client, loaded, data, reading, request)
