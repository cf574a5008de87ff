"""A problem that the user can fix ends with status 2, its cause, and its fix."""

from pathlib import Path

import pytest

from sentikit import limits

FILES = {
    "one.csv": "text,label\ngood film,pos\nfine film,pos\n",
    "cold.csv": "heat,label\n" + "".join(f"{n - 5},{'ab'[n % 2]}\n" for n in range(20)),
    "tags.csv": "text,label\n" + "good film,a|b\nbad film,b\n" * 10,
    "cut.sentikit": "PK" + " " * 28 + "model.json",
}
# A command line | a part of the cause | a part of the fix.
REFUSALS = """
evaluate missing.csv | missing.csv |
evaluate empty | empty |
evaluate one.csv | only class in one.csv is 'pos' | two classes
train one.csv -o out | only class in one.csv is 'pos' | two classes
evaluate films.csv --folds 11 | 'neg' has 10 instances | --folds 10
evaluate films.csv --folds 1 | folds cannot be 1 | 2 or more
evaluate films.csv --min-df 99 | vocabulary is empty | --min-df
evaluate films.csv -m logistc | no model | 'logistic'
evaluate films.csv -m logistic,svm | no model | its own -m
evaluate films.csv --vary k=1,2 | 'k' to vary | 'keep'
evaluate films.csv --vary keep=1,all | keep cannot be 'all' | none
train films.csv -o one.csv | not a sentikit model | another name
evaluate films.csv --relabel 1-2=neg | to relabel | 1..2=neg
predict 'Dull and long' | no file | use -t
predict -m films -t a | no model file | films.sentikit
evaluate films.csv -m svm:c=1 | no setting 'c' | 'C'
evaluate films.csv -m svm:C=1,2 | Cannot read '2' | --vary
evaluate films.csv -m svm:kernel=rfb | kernel cannot be | 'rbf'
evaluate films.csv -m svm:C=nan | C cannot be nan | above 0
evaluate films.csv --split published | no published folds | --split
evaluate films.csv --positive poss | no class 'poss' | 'pos'
evaluate films.csv --labelled 1 | too few for 2 classes | each class
evaluate films.csv --select mi | how many | --keep
evaluate films.csv --scale | numeric columns | tfidf
evaluate films.csv --reduce 99 | Cannot reduce | --reduce
evaluate films.csv --vary keep | Cannot read --vary | keep=10
evaluate films.csv --vary kep=1,2 | 'kep' to vary | 'keep'
evaluate films.csv --vary keep=0.5,1.5 | keep cannot be 0.5 | whole number
evaluate films.csv --vary C=1 --tune C=2 | both varied and tuned | one of the two
evaluate films.csv --stop-words missing.txt | Cannot read missing.txt | Check that it exists
evaluate films.csv -m nbsvm --reduce 2 | --reduce gives negative | logistic
evaluate films.csv --report films.csv/inside | films.csv |
evaluate iris --ngrams 2 | only text | Leave it out
evaluate iris -m multinomial-nb --scale | --scale gives negative | gaussian-nb
evaluate cold.csv -m multinomial-nb | cold.csv has negative | gaussian-nb
evaluate tags.csv --label-separator '|' -m em-nb | several labels | svm
rank films.csv --show unheard | no term 'unheard' | --ngrams
rank films.csv --by gini | by cannot be | 'chi2'
train films.csv --tune keep=1,2 -o out | 'keep' to tune | auto tunes itself
train films.csv -o films.csv | replace an input | another name
train films.csv -o empty | is a folder | Name a file
train films.csv -o films.csv/inside | Cannot write | write to
cluster iris -o out.xls | not a format | .csv
predict -m missing -t a | no model file | sentikit train
predict -m films.csv -t a | not a model | sentikit train
predict -m cut.sentikit -t a | damaged | again
predict -m films.sentikit films.csv -t a | Both DATA and -t | Give one
predict -m films.sentikit -t a --abstain 80 | abstain cannot be | 0 to 1
predict -m films.sentikit -t a --sheet b | --sheet is for a table | as a file
"""


@pytest.mark.parametrize("case", REFUSALS.strip().splitlines())
def test_a_mistake_is_refused_in_two_lines_and_writes_nothing(run, case):
    line, cause, fix = (part.strip() for part in case.split(" |"))
    Path("empty").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    before = sorted(Path().rglob("*"))

    result = run(line, status=2)

    said, advised = result.stderr.splitlines()[-2:]
    assert said.startswith("Error: ") and cause in said and fix in advised
    assert (result.stdout, sorted(Path().rglob("*"))) == ("", before)


def test_a_kernel_on_too_many_rows_is_refused_before_any_fitting(run, monkeypatch):
    monkeypatch.setattr(limits, "KERNEL_ROWS", 100)
    monkeypatch.delattr("sentikit.classifiers.base.Classifier.train")

    assert "135 rows, past the limit" in run("evaluate iris -m svm:kernel=rbf", status=2).stderr
