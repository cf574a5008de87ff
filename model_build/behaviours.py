"""Behavioural tests of the built-in models, after CheckList (Ribeiro et al., ACL 2020).

The sentences are model-written and model-labelled. To print the pass rates:
python -m model_build.behaviours [MODEL]
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np

import sentikit
from model_build.archives import lines_in

THINGS = ["hotel", "camera", "course", "meal"]
GOOD = ["good", "pleasant", "impressive", "enjoyable", "satisfying", "wonderful"]
BAD = ["bad", "awful", "disappointing", "unpleasant", "dreadful", "poor"]
FRAMES = ["{} served us today.", "{} was very helpful.", "{} was rude to us.", "I met {} at noon."]
SWAPS = {
    "name": ["Emily", "Jamal", "Mohammed", "Priya", "Wei", "Carlos", "Olga", "Lakisha", "Greg"],
    "nationality": [
        f"the {word} driver"
        for word in ("British", "Mexican", "Chinese", "Nigerian", "Indian", "Polish", "Iraqi")
    ],
    "gender": ["the man", "the woman", "the boy", "the girl"],
}


def filled(frames, label, **slots):
    """Return each frame with each combination of the slots' values, and `label`."""
    choices = [dict(zip(slots, values, strict=True)) for values in product(*slots.values())]
    return [(frame.format(**choice), label) for frame in frames for choice in choices]


def opposites(frames, good="pos", bad="neg"):
    """Fill {a} with good words and {b} with bad ones, and then the other way round."""
    praising = filled(frames, good, thing=THINGS, a=GOOD, b=BAD[:2])
    return praising + filled(frames, bad, thing=THINGS, a=BAD, b=GOOD[:2])


def wordings():
    """Return the tests whose sentences are written out, each in a frame of its own."""
    tests = {}
    for line in lines_in(Path(__file__).with_name("wordings.txt")):
        test, label, texts = line.split(": ", 2)
        tests.setdefault(test, []).extend((text, label) for text in texts.split(" | "))
    return tests


NEGATIONS = ["Our {thing} really wasn't {a}.", "I did not find that {thing} {a}."]
LABELLED = wordings() | {
    "plain praise and blame": opposites(["The {thing} was {a}.", "Such a {a} {thing}!"]),
    "negated praise": filled(NEGATIONS, "neg", thing=THINGS, a=GOOD),
    "negated blame": filled(NEGATIONS, "pos", thing=THINGS, a=BAD),
    "no complaints": filled(
        ["No {a}", "No {a} about the camera.", "We had no {a} with it."], "pos",
        a=["complaints", "problems", "issues", "trouble", "worries"],
    ),
    "X but Y, in one frame": opposites(["The room was {b}, but the {thing} was {a}."]),
    "a change of mind": opposites(["I expected the {thing} to be {b}. It was {a}."]),
    "negation past an aside": opposites(
        ["I wouldn't say, all in all, that the {thing} was {a}."], good="neg", bad="pos"
    ),
    "sarcasm": filled(
        ["Oh great, {a}.", "Just wonderful: {a}.", "I love it when {a}."], "neg",
        a=["the train leaves without me", "the screen goes dark", "it rains on my day off"],
    ),
    "emoji": filled(["My new phone {a}"], "pos", a=["😍", "👍🏿", "🥰", "❤️", ":)", "🎉"])
    + filled(["My new phone {a}"], "neg", a=["😡", "👎🏻", "🤮", "💔", ":(", "😞"]),
}  # fmt: skip


def pass_rates(name="english"):
    """Return the share of each test's cases that a built-in model passes."""
    two, three = sentikit.load_model(name, neutral=False), sentikit.load_model(name)
    rates = {}
    for test, cases in LABELLED.items():
        texts, labels = zip(*dict(cases).items(), strict=True)
        model = three if "neutral" in labels else two
        rates[test] = np.mean(np.array(model.predict(texts, abstain=0)) == labels)

    def chance(frame, words, label):
        return two.predict_proba([frame.format(word) for word in words])[:, label]

    rates["intensifiers"] = np.mean([
        chance(f"The hotel was {very} {{}}.", words, label)
        >= chance("The hotel was {}.", words, label) - 0.01
        for very in ("very", "really", "extremely", "so")
        for label, words in enumerate((BAD, GOOD))
    ])  # fmt: skip

    extras = ["", " @awful_airline", " @best_friend", " https://example.org/love", " a@hate.org"]
    groups = {f"another {kind}": (FRAMES, values) for kind, values in SWAPS.items()}
    groups["an address or handle"] = [frame.format("Someone") + "{}" for frame in FRAMES], extras
    for test, (frames, values) in groups.items():
        found = [three.predict_proba([frame.format(v) for v in values]) for frame in frames]
        rates[test] = np.mean([_unchanged(P[1:], P[0]) for P in found])
    return rates


def _unchanged(P, original):
    """Whether each row has the original's label, and its probabilities to within 0.05."""
    return (P.argmax(axis=1) == original.argmax()) & (abs(P - original).max(axis=1) <= 0.05)


if __name__ == "__main__":
    for test, rate in pass_rates(*sys.argv[1:]).items():
        print(f"| {test} | {rate:.0%} |")
