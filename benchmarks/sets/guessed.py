"""Texts with ChatGPT's guess at their class, from Ziems and others' study of language models."""

import json
from string import ascii_uppercase

import pandas as pd

from benchmarks.sets.recipe import Recipe, table_of
from benchmarks.sets.sources import Repository

STUDY = Repository("SALT-NLP/LLMs_for_CSS", "55183a64d7faaf6d5fc23eddf2bfc48ece4cacad")


def _task(files, task, classes, other_codes):
    """A class is written as its name, as its letter in ``classes``, or as one of the codes."""
    names = classes.split()
    codes = dict(zip(ascii_uppercase.lower(), names, strict=False)) | {one: one for one in names}
    codes |= other_codes

    def named(code):
        return codes.get(str(code).strip("&. ").lower(), "")

    test = json.loads(files.read(f"css_data/{task}/test.json"))
    answers = files.read(f"css_data/{task}/answer-chatgpt").decode().strip().split("\n")
    rows = []
    for line, (key, text) in zip(answers, test["context"].items(), strict=True):
        _, truth, guess = line.split("\t")[:3]
        if named(truth) != named(test["labels"][key]):
            raise ValueError(f"The answers of {task} are not in the order of its texts.")
        rows.append((text.strip(), named(guess), named(truth)))
    return pd.DataFrame(rows, columns=["text", "guess", "truth"])


def _recipe(credit, task, classes, other_codes=()):
    write = table_of(_task, task, classes, dict(other_codes))
    return Recipe(f"{credit}; the guesses are ChatGPT's, from Ziems and others", STUDY, write)


RECIPES = {
    "fresh-weak/discourse.csv": _recipe(
        "Zhang, Culbertson and Paritosh",
        "discourse",
        "question answer agreement disagreement appreciation elaboration humor",
    ),
    "fresh-weak/ideology.csv": _recipe("Iyyer and others", "ibc", "liberal conservative neutral"),
    "fresh-weak/politeness.csv": _recipe(
        "Danescu-Niculescu-Mizil and others",
        "wiki_politeness",
        "polite neutral impolite",
        {"1": "polite", "0": "neutral", "-1": "impolite"},
    ),
    "fresh-weak/candidate.csv": _recipe(
        "SemEval-2016: Mohammad and others", "semeval_stance", "against favor none"
    ),
    "fresh-weak/persuasion.csv": _recipe(
        "Yang and others", "raop", "evidence politeness reciprocity impact emotion scarcity other"
    ),
}
