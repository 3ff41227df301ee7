"""The papers that systematic reviews screened. Those that a review included are `relevant`."""

from io import BytesIO

import pandas as pd

from benchmarks.sets.recipe import Recipe, table_of
from benchmarks.sets.sources import Repository

REVIEWS = Repository(
    "asreview/systematic-review-datasets", "0909240fec2602c3ecef82d131790d390edb33bf"
)


def _papers(files, name):
    table = pd.read_csv(BytesIO(files.read(f"datasets/{name}.csv")))
    truth = table.label_included.map({1: "relevant", 0: "irrelevant"})
    return table[["title", "abstract"]].assign(truth=truth)


def _drug_review(name):
    papers = table_of(_papers, f"Cohen_2006/output/local/{name}")
    return Recipe("Cohen, Hersh, Peterson and Yen", REVIEWS, papers)


RECIPES = {
    "screening/adhd.csv": _drug_review("ADHD"),
    "screening/incontinence.csv": _drug_review("UrinaryIncontinence"),
    "screening/triptans.csv": _drug_review("Triptans"),
    "screening/software.csv": Recipe(
        "Kitchenham and others",
        REVIEWS,
        table_of(_papers, "Hall_Wahono_Radjenovic_Kitchenham/output/Kitchenham_2010"),
    ),
    "fresh-screening/antihistamines.csv": _drug_review("Antihistamines"),
    "fresh-screening/antipsychotics.csv": _drug_review("AtypicalAntipsychotics"),
    "fresh-screening/estrogens.csv": _drug_review("Estrogens"),
    "fresh-screening/hypoglycemics.csv": _drug_review("OralHypoglycemics"),
    "fresh-screening/nsaids.csv": _drug_review("NSAIDS"),
}
