"""An export as a reply."""

import os
from io import BytesIO
from mmap import ACCESS_READ, mmap
from tempfile import TemporaryFile
from typing import IO, cast
from urllib.parse import quote

from flask import Response, send_file

from jgcviz.core.exports.exporting import Contents
from jgcviz.core.opening import folder_name
from jgcviz.core.search.query import Query
from jgcviz.web.service import PageService

_LONGEST_NOTES = 1500  # characters
_FILE_KINDS = {
    "npz": "model",
    "mat": "model",
    "zip": "by-class",
    "jgcviz": "classifier",
    "html": "report",
}


def export_response(
    project: PageService, person: str, format: str, query: Query, contents: Contents
) -> Response:
    with TemporaryFile() as file:  # photos may not fit in memory
        notes = project.download(person, file, format, query, contents)
        file.flush()
        size = file.seek(0, os.SEEK_END)
        content = cast(
            IO[bytes], mmap(file.fileno(), size, access=ACCESS_READ) if size else BytesIO()
        )
    name = folder_name(project.folder.resolve().name)
    name += f"-{_FILE_KINDS.get(format, 'labels')}.{format}"
    response = send_file(content, as_attachment=True, download_name=name)
    response.content_length = size
    if said := " ".join(notes)[:_LONGEST_NOTES]:  # they may quote any name
        response.headers["Jgcviz-Audit"] = said.encode("unicode_escape").decode()
        response.headers["Jgcviz-Notes"] = quote(said)
    return response
