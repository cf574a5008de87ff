"""Build `multilingual`: python -m model_build.multilingual"""

from pathlib import Path

import numpy as np

from model_build.examples import Examples, examples
from model_build.held_out import print_table, temperature
from model_build.language_readers import testing_sources, training_sources, translations
from model_build.mixture import ENGLISH, LEFT_OUT, OTHER_LANGUAGES, collected, joined, sample
from model_build.saving import save
from model_build.tuning import scored, tune
from sentikit.features.pretrained import Pretrained
from sentikit.model.opening import built_in_file
from sentikit.model.pipeline import Pipeline

ENCODER = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    prefix="",
    centre=np.zeros(384),
)


def build(training: Examples, left_out: Examples, file: Path) -> Pipeline:
    """Tune the encoder on `training`, calibrate it on `left_out`, and save it as `file`."""
    members = (tune(ENCODER, training, rank=16),)
    results = scored(Pipeline(members), left_out)
    T = temperature(results)
    print(f"multilingual, with temperature {T:.2f}")
    print_table(results, T)
    pipeline = Pipeline(members, temperature=T)
    save(pipeline, {"encoder": ENCODER.name}, sorted(set(training.texts)), file)
    return pipeline


if __name__ == "__main__":
    english, others = examples(), collected(training_sources())
    built = build(
        joined(sample(english, ENGLISH), sample(others, OTHER_LANGUAGES)),
        joined(english.only(LEFT_OUT), collected(testing_sources())),
        built_in_file("multilingual"),
    )
    print_table(scored(built, translations()), built.temperature)
