"""Build `english-large`, after `english`: python -m model_build.english_large

`english` answers alone where it is sure. Elsewhere its scores are blended with a tuned encoder's.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from model_build.english import SETTINGS, file_without
from model_build.examples import Examples, examples
from model_build.held_out import Scored, print_table, temperature
from model_build.mixture import ENGLISH, LEFT_OUT, sample
from model_build.saving import save
from model_build.tuning import scored, tune
from model_build.vectors import ENCODER
from sentikit import load_model
from sentikit.model.opening import built_in_file
from sentikit.model.pipeline import Cascade, Member, Pipeline

SIZES = {name: size // 3 for name, size in ENGLISH.items()} | {"templates": 1_800}
ENCODER_SHARE = 0.7
SURE_ODDS = 4  # By which `english` must prefer its answer to the next best. Lower is quicker.


def cascade(english: Pipeline, encoder: Member, blend_temperature: float) -> Cascade:
    """Join the two, so that the probabilities of `english` are unchanged where it answers alone."""
    T = english.temperature
    shares = np.array([(1 - ENCODER_SHARE) / T, ENCODER_SHARE]) * T / blend_temperature
    members = replace(english.members[0], share=shares[0]), replace(encoder, share=shares[1])
    return Cascade(members, sure_lead=T * np.log(SURE_ODDS), temperature=T)


def build(data: Examples, file: Path) -> None:
    """Tune the encoder on a sample of `data`, on which `english` was trained, and save the two."""
    encoder = tune(ENCODER, sample(data, SIZES), rank=8)
    without = {name: load_model(file_without(name))._pipeline for name in LEFT_OUT}
    blends: dict[str, Scored] = {}
    for name, english in without.items():
        linear = replace(english.members[0], share=(1 - ENCODER_SHARE) / english.temperature)
        blend = Pipeline((linear, replace(encoder, share=ENCODER_SHARE)))
        blends |= scored(blend, data.only({name}))
    T = temperature(blends)
    print(f"english-large, encoding every text, with temperature {T:.2f}")
    print_table(blends, T)

    final, results = cascade(load_model(built_in_file("english"))._pipeline, encoder, T), {}
    for name, english in without.items():
        results |= scored(cascade(english, encoder, T), data.only({name}))
    print("english-large")
    print_table(results, final.temperature)
    save(final, SETTINGS | {"encoder": ENCODER.name}, data.texts, file)


if __name__ == "__main__":
    build(examples(), built_in_file("english-large"))
