"""Small PDF and Word files."""

import docx

_LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"


def write_pdf(path, *pages, locked=False):
    """A page is its lines of text. One with none has a grey box, as a scan has a picture."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 600 800] >>",
        font,
    ]
    for page in pages:
        lines = " ".join(f"({line}) '" for line in page.splitlines())
        drawn = f"BT /F 10 Tf 12 TL 20 780 Td {lines} ET" if page else "0.5 g 9 9 99 99 re f"
        resources = "/Resources << /Font << /F 3 0 R >> >>"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream")
    content, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, one in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{one}\nendobj\n"
    trailer = f"trailer << /Size {len(objects) + 1} /Root 1 0 R {_LOCK * locked} >>"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        f"{content}{table}{trailer}\nstartxref\n{len(content)}\n%%EOF".encode("cp1252")
    )
    return path


def write_docx(path, *paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    path.parent.mkdir(parents=True, exist_ok=True)
    document.save(path)
    return path
