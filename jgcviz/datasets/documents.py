"""The text of PDF and Word files."""

import re
import threading
import zipfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from io import BytesIO
from typing import IO, Any, Final, NamedTuple

from jgcviz import limits
from jgcviz.datasets.cells import listed
from jgcviz.datasets.files import UNREADABLE, File
from jgcviz.errors import InputError
from jgcviz.late_imports import importing

UNREAD: Final = "Text could not be read from"  # begins the notes that are shown as warnings
_MOST_NAMES: Final = 20
_SCAN: Final = "only pictures or blank pages, as in a scan. Run OCR first, such as OCRmyPDF"
_MOSTLY_SCAN: Final = "most pages have none, as in a scan. The other pages were read"
_LOCKED: Final = "locked. Save a copy with no password"
_OLD_WORD: Final = "Word's old format. Save a copy as .docx"
_LOCKED_OR_OLD: Final = "locked, or in Word's old format. Save a copy as .docx with no password"
_STRICT: Final = "in Strict Open XML. Save a copy as a plain Word document"
_DAMAGED: Final = "damaged, or not in the format that the ending names"

_pdfium_lock: Final = threading.Lock()  # PDFium serves one thread at a time, in the whole process
_LINE_END_HYPHEN: Final = re.compile("[\x02\ufffe]")  # PDFium's marks; it joins the two lines
_FULL, _SHORTEST_FULL_LINE = 0.4, 30  # of the page's longest line, and in characters

_COMPOUND_FILE: Final = b"\xd0\xcf\x11\xe0"  # begins a .doc file, and an encrypted .docx
_STRICT_NAMESPACE: Final = b"purl.oclc.org/ooxml"
_WORD: Final = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SPELLED: Final = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Text that was moved away, the second copy of a text box, and a paragraph's tab stops.
_NOT_SHOWN: Final = ("{*}moveFrom", "{*}Fallback", "{*}pPr")


class _Read(NamedTuple):
    text: str = ""
    fault: str | None = None


def is_document(name: str) -> bool:
    return name.lower().endswith(tuple(_READERS))


def document_texts(files: Sequence[File], notes: list[str]) -> list[str]:
    """A file that cannot be read has an empty text, and a note names it and the cause."""
    texts, faulty = [], defaultdict(list)
    for file in files:
        text, fault = _read(file)
        texts.append(text)
        if fault or not text:
            faulty[fault or _SCAN].append(file.name)
    notes += [f"{UNREAD} {listed(names, _MOST_NAMES)}: {why}." for why, names in faulty.items()]
    return texts


def _read(file: File) -> _Read:
    reader = _READERS[file.name[file.name.rindex(".") :].lower()]
    try:
        with file.open() as stream:
            return reader(stream)
    except InputError as error:
        return _Read(fault=str(error).removesuffix("."))
    except OSError as error:
        return _Read(fault=error.strerror or _DAMAGED)
    except (*UNREADABLE, EOFError, KeyError, SyntaxError):  # lxml raises the last
        return _Read(fault=_DAMAGED)


def _read_pdf(stream: IO[bytes]) -> _Read:
    with importing:
        import pypdfium2

    content, pages = stream.read(), []  # a member of an archive is slow to seek in
    try:
        with _pdfium_lock, closing(pypdfium2.PdfDocument(content)) as document:
            limits.PAGES.check(len(document), "it")
            for page in document:
                with closing(page):
                    pages.append(page.get_textpage().get_text_bounded().strip())
    except pypdfium2.PdfiumError as error:
        locks = pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY
        return _Read(fault=_LOCKED if error.err_code in locks else _DAMAGED)
    filled = [*filter(None, pages)]
    text = _LINE_END_HYPHEN.sub("", "\n\n".join(map(_unwrapped, filled)))
    return _Read(text, _MOSTLY_SCAN if 0 < 2 * len(filled) < len(pages) else None)


def _unwrapped(page: str) -> str:
    """A PDF ends every line. One that is long and ends no sentence has only run out of room."""
    *lines, last = [line.rstrip() for line in page.split("\r\n")]
    full = max(_SHORTEST_FULL_LINE, _FULL * max(map(len, lines), default=0))
    runs_on = (len(line) >= full and not line.endswith((".", "!", "?", ":")) for line in lines)
    pairs = zip(lines, runs_on, strict=True)
    return "".join(line + (" " if does else "\n") for line, does in pairs) + last


def _read_docx(stream: IO[bytes]) -> _Read:
    """The body with its tables and text boxes, and then the footnotes and endnotes."""
    with importing:
        import docx
        from docx.oxml import parse_xml

    content = BytesIO(stream.read())
    if content.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
        return _Read(fault=_LOCKED_OR_OLD)
    with zipfile.ZipFile(content) as archive:
        limits.DOCUMENT.check(sum(member.file_size for member in archive.infolist()), "it")
        if _STRICT_NAMESPACE in archive.read("_rels/.rels"):
            return _Read(fault=_STRICT)
    document = docx.Document(content)
    links = document.part.rels.values()
    notes = [
        link.target_part for link in links if link.reltype.endswith(("/footnotes", "/endnotes"))
    ]
    roots = [document.element, *(parse_xml(part.blob) for part in notes)]
    return _Read(re.sub(r"\n{3,}", "\n\n", "".join(map(_shown_text, roots))).strip())


def _shown_text(root: Any) -> str:
    """python-docx's own ``text`` leaves out tracked insertions, form fields and text boxes."""
    for node in [*root.iter(*_NOT_SHOWN)]:
        node.clear()
    nodes = root.iter(*(_WORD + name for name in ("t", *_SPELLED)))
    return "".join(_SPELLED.get(node.tag.removeprefix(_WORD)) or node.text or "" for node in nodes)


_READERS: Final[dict[str, Callable[[IO[bytes]], _Read]]] = {
    ".pdf": _read_pdf,
    ".docx": _read_docx,
    ".doc": lambda _: _Read(fault=_OLD_WORD),
}
