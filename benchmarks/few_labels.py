"""Learning curves with and without --start-from and --encoder, for docs/few-labels.md.

    python benchmarks/few_labels.py [--no-encoder]

It prints the tables, and draws docs/few-labels.svg. No built-in model learned from these data sets,
and no setting was chosen on them.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
from sklearn.model_selection import StratifiedShuffleSplit

import sentikit
from corpora import shared

ENCODER = "intfloat/e5-small-v2"
FIGURE = Path(__file__).parents[1] / "docs" / "few-labels.svg"
DRAWS = 3
# Each file, and the numbers of labels. The rest of its rows are tested.
SETS = {
    "Phone reviews": ("amazon_cells_labelled.txt", [30, 100, 300]),
    "Film sentences": ("imdb_labelled.txt", [30, 100, 300]),
    "Financial news": ("financial_latin1.csv", [30, 100, 300, 1000, 3000]),
}
# Each way to train, the built-in model that it has with no labels, and its line.
WAYS = {
    "From nothing": ("auto", None, "C0--"),
    "From english": ("auto:start_from=english", "english", "C0-"),
    "Encoder, from nothing": (f"auto:encoder={ENCODER}", None, "C1--"),
    "Encoder, from english": (f"auto:start_from=english,encoder={ENCODER}", "english-large", "C1-"),
}

Curves = dict[str, dict[int, float]]  # For each way, macro-F1 by the number of labels.


def measure(file: str, sizes: list[int], ways: list[str]) -> Curves:
    """Test every way and size on the same rows, in one evaluation."""
    models = {(way, 0): WAYS[way][1] for way in ways if WAYS[way][1]}
    for way in ways:
        model = WAYS[way][0] + ("," if ":" in WAYS[way][0] else ":")
        models |= {(way, size): f"{model}labelled={size}" for size in sizes}
    draws = StratifiedShuffleSplit(DRAWS, train_size=max(sizes), random_state=0)
    result = sentikit.evaluate(
        shared() / "wild" / file, list(models.values()), folds=draws, metric="macro-f1", jobs=1
    )
    curves: Curves = {way: {} for way in ways}
    for (way, size), model in models.items():
        curves[way][size] = 100 * result[model]["macro"]["f1"]
    return curves


def print_table(name: str, curves: Curves, sizes: list[int]) -> None:
    print(f"\n| {name} | " + " | ".join(f"{size:,}" for size in [0, *sizes]) + " |")
    print("|---|" + "--:|" * (len(sizes) + 1))
    for way, curve in curves.items():
        cells = (f"{curve[size]:.1f}" if size in curve else "" for size in [0, *sizes])
        print(f"| {way} | " + " | ".join(cells) + " |", flush=True)


def draw(results: dict[str, Curves]) -> None:
    plt.rcParams |= {"svg.hashsalt": "", "axes.spines.top": False, "axes.spines.right": False}
    figure, panels = plt.subplots(
        1, len(results), figsize=(9, 3.4), sharey=True, layout="constrained"
    )
    for panel, (name, curves) in zip(panels, results.items(), strict=True):
        sizes = [0, *SETS[name][1]]
        for way, curve in curves.items():
            places = [sizes.index(size) for size in curve]
            panel.plot(places, list(curve.values()), WAYS[way][2], marker="o", ms=4, label=way)
        panel.set_xticks(range(len(sizes)), [f"{size:,}" for size in sizes])
        panel.set(title=name, xlabel="Labels")
        panel.grid(axis="y", alpha=0.3)
    panels[0].set_ylabel("Macro-F1 (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.savefig(FIGURE, metadata={"Date": None})


def main() -> None:
    ways = [way for way in WAYS if "--no-encoder" not in sys.argv or ENCODER not in WAYS[way][0]]
    results = {}
    for name, (file, sizes) in SETS.items():
        results[name] = measure(file, sizes, ways)
        print_table(name, results[name], sizes)
    draw(results)


if __name__ == "__main__":
    main()
