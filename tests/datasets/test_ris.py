"""Bibliographies in RIS."""

import pandas as pd
import pytest

from jgcviz import Project
from jgcviz.core.inspection.sample_card import preview
from jgcviz.errors import InputError

RIS = """Provider: A database

1.
TY  - JOUR
ID  - 007
TI  - Otters in cold rivers
AU  - Müller, A.
AU  - Lee, B.
AB  - They dive
for fish.

AB  - They also rest.
SN  - 1111
SN  - 2222
ZZ  - own field
PY  - 2019
ER  -

2.
TY  - BOOK
T1  - Comets
N2  - Their tails are long.
LB  - seen
ER  -
TY  - JOUR
TI  - Otters at play
ER  -
"""
TEXTS = [
    "Otters in cold rivers\n\nThey dive for fish. They also rest.",
    "Comets\n\nTheir tails are long.",
    "Otters at play",
]


@pytest.mark.parametrize(
    ("name", "encoding", "newline"),
    [("a.ris", "utf-8", "\n"), ("a.txt", "utf-8-sig", "\r\n"), ("a.txt", "utf-16", "\r")],
)
def test_titles_and_abstracts_are_the_text(read, tmp_path, name, encoding, newline):
    (tmp_path / name).write_text(RIS, encoding, newline=newline)
    for source in tmp_path / name, tmp_path:
        data = read(source)
        assert data.texts == TEXTS
        assert [view.name for view in data.views] == ["words", "characters"]
        assert preview(data, 1).title == "Comets"


def test_exports_of_several_databases_are_more_samples(read, write, tmp_path):
    other = "TY  - JOUR", "TI  - Moons", "DO  - 10.1/x", "ER  - "
    paths = [write("a.txt", RIS), write("b.txt", *other), write("c.ris", *other)]
    assert read(paths).texts == read(tmp_path).texts == [*TEXTS, "Moons", "Moons"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RIS.removesuffix("ER  -\n"), "cut short"),
        (RIS.replace("ER  -\nTY", "TY"), "3 lines with TY and 2 with ER"),
        (RIS.replace("TY  - BOOK\n", ""), "2 lines with TY and 3 with ER"),
        (RIS.replace("  - ", " - "), "two spaces"),
        (RIS.replace("T1  -", "T1  –"), "a hyphen: it has 'T1"),
        ("PMID- 1\nTI  - Otters\n", "is not RIS"),
    ],
)
def test_no_record_is_lost_in_silence(read, write, text, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.ris", text))


def test_the_other_fields_come_back(write, tmp_path):
    later = write("b.ris", "TY  - JOUR", "TI  - Comets again", "KW  - ice", "ER  - ")
    with Project.create(tmp_path / "work", write("a.ris", RIS)) as project:
        project.label({"0": "in", "1": "out"})
        project.add(later)
        project.export(tmp_path / "out.csv", columns=True)
    table = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    names = ["reference_id", "authors", "issn", "ZZ", "year"]
    assert table.loc[0, names].tolist() == [
        "007",
        "Müller, A.; Lee, B.",
        "1111 2222",
        "own field",
        "2019",
    ]
    assert table["keywords"].tolist() == ["", "", "", "ice"]
    assert table["label"][:2].tolist() == ["in", "out"]
