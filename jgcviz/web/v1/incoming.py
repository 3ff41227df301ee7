"""Samples that a program sends. All become uploaded files, so none can name a server's path."""

import base64
import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from flask import request
from flask_openapi import APIBlueprint

from jgcviz import limits
from jgcviz.core.intake.uploaded_files import UploadedFiles, new_upload, upload_folder
from jgcviz.core.intake.uploads import Upload
from jgcviz.core.prediction.predictor import Predictor
from jgcviz.errors import Code, InputError
from jgcviz.web.v1 import answers, questions

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


def add_upload_routes(api: APIBlueprint) -> None:
    @api.post("/uploads", responses={201: answers.UploadKey})
    def begin_upload() -> tuple[dict[str, Any], int]:
        """Begin an upload, for files that are too large for a request's JSON."""
        return answers.UploadKey(upload=new_upload()).model_dump(), 201

    content = {"requestBody": {"required": True, "content": _BYTES}}

    @api.put("/uploads/<upload>", responses={204: None}, openapi_extensions=content)
    def upload_file(path: questions.InUpload, query: questions.FileName) -> tuple[str, int]:
        """Put a file into an upload. The body is its bytes."""
        request.max_content_length = limits.UPLOAD.most
        files = _files_in(_folder_of(path.upload))
        files.receive(query.name, request.stream, request.content_length or 0)
        return "", 204

    @api.delete("/uploads/<upload>", responses={204: None})
    def discard_upload(path: questions.InUpload) -> tuple[str, int]:
        """Discard an upload. One that became part of a project is gone already."""
        _upload(path.upload).discard()
        return "", 204


@contextmanager
def received(sent: questions.Samples, text_columns: Sequence[str] = ()) -> Iterator[Upload]:
    if sent.upload is not None:
        with closing(_upload(sent.upload)) as upload:
            yield upload
        return
    upload = _upload(new_upload())
    try:
        for name, content in _files(sent, text_columns).items():
            upload.files.receive(name, BytesIO(content), len(content))
        yield upload
    finally:
        upload.discard()


def predicted(predictor: Predictor, sent: questions.UnseenSamples) -> dict[str, Any]:
    with received(sent, predictor.like.text_columns) as upload:
        table, notes = predictor.of_upload(upload, sent.options, sent.probabilities)
    items = [answers.UnseenPrediction(**one) for one in answers.prediction_fields(table)]
    return answers.UnseenPredictions(items=items, notes=notes).model_dump()


def _upload(key: str) -> Upload:
    return Upload(_folder_of(key))


@lru_cache(maxsize=8)
def _files_in(folder: Path) -> UploadedFiles:
    """Kept between requests, or each of a thousand photos would measure all the earlier ones."""
    return UploadedFiles(folder)


def _folder_of(key: str) -> Path:
    if (folder := upload_folder(key)) is None:
        raise InputError("There is no such upload. Begin another.", code=Code.NOT_FOUND)
    return folder


def _files(sent: questions.Samples, text_columns: Sequence[str]) -> dict[str, bytes]:
    if (samples := sent.samples) is None:
        return {name: _decoded(name, text) for name, text in (sent.files or {}).items()}
    if not any(isinstance(one, list) for one in samples):
        *titles, text = text_columns or ["text"]
        blank = dict.fromkeys(titles, "")
        rows = [blank | {text: one} if isinstance(one, str) else one for one in samples]
        return {"samples.json": json.dumps(rows).encode()}
    if len({len(one) if isinstance(one, list) else None for one in samples}) > 1:
        raise InputError("samples: The rows of an array must all be lists of one length.")
    np.save(array := BytesIO(), np.array(samples, float))
    return {"samples.npy": array.getvalue()}


def _decoded(name: str, text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise InputError(f"files: The content of {name!r} is not base64.") from error
