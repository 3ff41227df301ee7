"""Survey exports, odd headers, error cells, and files whose encoding is in doubt."""

import json

import pandas as pd
import pytest
import xlsxwriter

from jgcviz import limits
from jgcviz.errors import InputError, UnsureEncodingError

ANSWERS = [f"I would like {row} more options for lunch" for row in range(12)]
NAMES, QUESTIONS = "ResponseId,Q1,Seconds", "Response ID,What should change?,Seconds"
CODES = ",".join('"' + json.dumps({"ImportId": n}).replace('"', '""') + '"' for n in "abc")
REPLIES = [f"R_{row:03},{answer},{row * 7}" for row, answer in enumerate(ANSWERS)]


@pytest.mark.parametrize("below", [[QUESTIONS, CODES], [QUESTIONS], ["Who,Why,How long", CODES]])
def test_the_header_of_qualtrics(read, write, below):
    data = read(write("a.csv", NAMES, *below, *REPLIES))
    assert (data.texts, data.ids[0]) == (ANSWERS, "R_000")
    assert any("--header-rows" in note for note in data.notes)


def test_the_header_of_surveymonkey(read, write):
    head = "Respondent ID,What should change?,Where do you eat?,", ",Open-Ended Response,Home,Work"
    rows = [
        f"{100 + n},{one},{'Home' * (n % 2)},{'Work' * (n % 3 > 0)}"
        for n, one in enumerate(ANSWERS)
    ]
    data = read(write("a.csv", *head, *rows))
    assert data.texts == ANSWERS
    assert data.roles["Where do you eat?: Work"] == "feature"


def test_another_tools_second_header_row_is_refused_by_that_cause(read, write):
    path = write("a.csv", NAMES, "Who,Why,How long", *REPLIES)
    with pytest.raises(InputError, match=r"row 2.*--header-rows"):
        read(path)
    assert read(path, header_rows=2).texts == ANSWERS


@pytest.mark.parametrize("names", ["text,label,", "remark,kind,", ",text,label"])
def test_a_header_with_an_empty_cell_is_no_title(read, write, names):
    rows = [[one, "ab"[row % 2], "x" * (row == 0)] for row, one in enumerate(ANSWERS)]
    rows = [row[2:] + row[:2] if names[0] == "," else row for row in rows]
    assert read(write("a.csv", names, *map(",".join, rows))).texts == ANSWERS


def test_open_answers_among_many_that_say_nothing(read):
    table = pd.DataFrame({"Q7": ANSWERS + ["No", "N/A", "none"] * 10, "age": range(42)})
    assert read(table).texts == table.Q7.tolist()


def test_a_column_of_codes_is_the_id_unless_one_repeats(read):
    codes = [f"T-{row:05}" for row in range(12)]
    assert read(pd.DataFrame({"text": ANSWERS, "ticket": codes})).ids == codes
    assert read(pd.DataFrame({"text": ANSWERS, "ticket": codes[:6] * 2})).ids[1] == "1"


def test_earlier_decisions_are_labels_or_get_a_hint(read):
    decided = pd.Series([1, 0, 1], dtype="Int64")
    table = pd.DataFrame({"text": ANSWERS}).assign(label_included=decided)
    assert read(table).labels[:4] == ["1", "0", "1", None]
    notes = read(table.rename(columns={"label_included": "first_decision"})).notes
    assert any("'first_decision' holds labels" in note for note in notes)


def test_a_role_is_not_lost_in_silence(read):
    table = pd.DataFrame({"title": ANSWERS, "body": ANSWERS})
    with pytest.raises(InputError, match="has no 'titel'"):
        read(table, text_column="titel")
    with pytest.raises(InputError, match="not both 'title' and 'body'"):
        read(table, roles={"title": "id", "body": "id"})


def test_error_cells_are_no_classes_and_no_reason_to_refuse(read, write, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "x", "label"])
        for row, name in enumerate(["cat", "#N/A", "dog"], 1):
            sheet.write_number(row, 0, row, book.add_format({"num_format": "000"}))
            sheet.write_formula(row, 1, "=1/0", None, "#DIV/0!" if row == 1 else row)
            sheet.write_formula(row, 2, "=VLOOKUP(A1,D:E,2)", None, name)
    for data in read(path), read(write("a.csv", "id,x,label", "1,1,cat", "2,2,#N/A", "3,3,dog")):
        assert data.labels == ["cat", None, "dog"]
    assert read(path).written["x"].to_pylist() == ["#DIV/0!", 2, 3]


def test_an_unsure_guess_is_a_question_with_the_right_choice(read, tmp_path):
    rows = ["Länge;Farbe", *(f"{row},5;{'Grün' if row % 9 else 'Rot'}" for row in range(200))]
    rows[5:] = [row.replace("Grün", "Blau") for row in rows[5:]]
    (path := tmp_path / "a.csv").write_bytes("\r\n".join(rows).encode("cp1252"))
    with pytest.raises(UnsureEncodingError, match="--encoding") as question:
        read(path)
    [right] = [name for name, words in question.value.choices.items() if "Länge" in words]
    assert right == "Windows-1252"
    assert "Länge" in read(path, encoding=right).columns


def test_the_encoding_of_a_folder_leaves_its_unicode_files_alone(read, tmp_path):
    for number, encoding in enumerate(["cp1252", "utf-8", "utf-16"]):
        (tmp_path / f"{number}.txt").write_text("Señor Müller", encoding)
    assert read(tmp_path, encoding="cp1252").texts == ["Señor Müller"] * 3


@pytest.mark.parametrize("row", [1, 90])
@pytest.mark.parametrize("piece", ["word ", "line\n"])
def test_a_huge_cell_is_refused_wherever_it_stands(read, write, monkeypatch, row, piece):
    monkeypatch.setattr(limits, "LINE", limits.Limit(2**20, "bytes"))
    rows = ["id,text", *(f"{number},some text" for number in range(100))]
    rows[row] = f'x,"{piece * 220_000}"'
    with pytest.raises(InputError, match=r"A cell of a\.csv has 1,100,000 bytes"):
        read(write("a.csv", *rows))


def test_a_sheet_with_only_a_header_has_no_samples(read, tmp_path):
    pd.DataFrame(columns=["id", "text"]).to_excel(tmp_path / "a.xlsx", index=False)
    with pytest.raises(InputError, match="has no samples"):
        read(tmp_path / "a.xlsx")
