"""Folders of PDF and Word files."""

import shutil

import docx
import pandas as pd
import pytest
from documents import write_docx, write_pdf
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from internals import serve
from PIL import Image

from jgcviz import Project, limits
from jgcviz.core.intake.summary import summarise
from jgcviz.errors import InputError


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "post"
    write_pdf(root / "bills/a.PDF", "Invoice for the café\nPlease trans-\nfer the sum", "Page two")
    write_docx(root / "bills/b.docx", "Invoice overdue", "Transfer the sum\ttoday")
    write_pdf(root / "leases/c.pdf", "The tenant rents the flat")
    (root / "leases/d.txt").write_text("The tenant leaves the flat")
    (root / "leases/~$d.docx").write_text("Word's mark of an open file")
    Image.new("L", (4, 4)).save(root / "logo.png")
    return root


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_mixed_folder_with_classes(read, folder, is_zipped):
    data = read(shutil.make_archive(folder, "zip", folder) if is_zipped else folder)
    assert dict(zip(data.ids, data.texts, strict=True)) == {
        "bills/a.PDF": "Invoice for the café\nPlease transfer the sum\n\nPage two",
        "bills/b.docx": "Invoice overdue\n\nTransfer the sum\ttoday",
        "leases/c.pdf": "The tenant rents the flat",
        "leases/d.txt": "The tenant leaves the flat",
    }
    assert data.truth == ["bills", "bills", "leases", "leases"]
    assert any("ignored, as not texts: 'logo.png'" in note for note in data.notes)


def test_loose_files_are_one_sample_each(read, folder):
    assert read([folder / "leases/d.txt", folder / "leases/c.pdf"]).ids == ["d.txt", "c.pdf"]


def test_a_codebook_does_not_displace_a_table(read, write, tmp_path):
    write("part-1.csv", "x,z", "1,2", "3,4")
    write_pdf(tmp_path / "codebook.pdf", "What x means")
    assert read(tmp_path).texts is None


def test_word_text_is_read_as_it_is_shown(read, tmp_path):
    document = docx.Document()
    changes = (
        "<w:ins><w:r><w:t>added</w:t></w:r></w:ins>"
        "<w:del><w:r><w:delText>struck</w:delText></w:r></w:del>"
        "<w:moveFrom><w:r><w:t>moved away</w:t></w:r></w:moveFrom>"
        "<w:sdt><w:sdtContent><w:r><w:br/><w:t>field</w:t></w:r></w:sdtContent></w:sdt>"
    )
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{changes}</w:p>"))
    left, right = document.add_table(1, 2).rows[0].cells
    left.merge(right).text = "cell"
    document.save(tmp_path / "a.docx")
    assert read(tmp_path).texts == ["added\nfield\n\ncell"]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("x.pdf", lambda path: write_pdf(path, ""), "as in a scan"),
        ("x.pdf", lambda path: write_pdf(path, "Secret", locked=True), "locked"),
        (
            "x.pdf",
            lambda path: path.write_bytes(write_pdf(path, "Cut").read_bytes()[:99]),
            "damaged",
        ),
        ("x.pdf", lambda path: path.touch(), "damaged"),
        ("x.docx", write_docx, "blank pages"),
        ("x.docx", lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" * 9), "locked"),
        ("x.docx", lambda path: path.write_bytes(write_docx(path).read_bytes()[:999]), "damaged"),
        ("x.doc", lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" * 9), "old format"),
    ],
)
def test_a_file_with_no_text_is_named_with_its_cause(read, folder, name, make, cause):
    make(folder / name)
    data = read(folder)
    (warning,) = summarise(data)["warnings"]
    assert name in warning
    assert cause in warning
    assert data.described().tolist() == [True] * 4 + [False]
    with pytest.raises(InputError, match=cause):
        read(folder / name)


def test_a_scan_behind_a_typed_cover_is_named(read, tmp_path):
    data = read(write_pdf(tmp_path / "x.pdf", "Cover", "", ""))
    assert data.texts == ["Cover"]
    assert "most pages have none" in summarise(data)["warnings"][0]


@pytest.mark.parametrize(("limit", "name"), [("PAGES", "a.PDF"), ("DOCUMENT", "b.docx")])
def test_a_document_past_a_limit_is_refused(read, folder, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, limits.Limit(1, "unit"))
    with pytest.raises(InputError, match=f"{name}.*the limit is 1 unit"):
        read(folder / "bills" / name)


def test_documents_are_predicted_and_added_later(folder, tmp_path):
    later = [
        write_pdf(tmp_path / "later/z.pdf", "The tenant paints the flat"),
        write_docx(tmp_path / "later/y.docx", "Invoice: transfer the sum"),
    ]
    with Project.create(tmp_path / "work", folder, labels="folder") as project:
        assert project.predict(pd.Series(later))["label"].tolist() == ["leases", "bills"]
        for path in later:
            shutil.move(path, folder)
        project.add(folder)
        assert project.ids[4:] == ["y.docx", "z.pdf"]


def test_lines_that_only_ran_out_of_room_are_joined(tmp_path, read):
    lines = [
        "Terms",
        "The tenant rents the flat from the first of",
        "May, and pays on the first of each month.",
        "Ann",
    ]
    [text] = read(write_pdf(tmp_path / "x.pdf", "\n".join(lines))).texts
    assert text == "{}\n{} {}\n{}".format(*lines)


def test_the_label_page_names_a_scan(tmp_path):
    for name, text in ("a", "The tenant pays"), ("b", "The owner mends"), ("scan", ""):
        write_pdf(tmp_path / f"files/{name}.pdf", text)
    with Project.create(tmp_path / "work", tmp_path / "files") as project:
        assert "scan.pdf" in " ".join(serve(project).model_form("")["warnings"])
