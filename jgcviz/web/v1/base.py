"""A guarded server that describes its routes under /v1 in an OpenAPI document."""

from typing import Any, NoReturn, get_origin, get_type_hints

from flask import Response, current_app, request
from flask_openapi import APIBlueprint, OpenAPI
from pydantic import ValidationError

from jgcviz.errors import InputError
from jgcviz.web.failures import explain_failures
from jgcviz.web.guard import Access, Invited, guard
from jgcviz.web.v1.answers import Error

_ERRORS: dict[Any, Any] = dict.fromkeys((400, 401, 403, 404, 409, 413, 507), Error)


def guarded_server(title: str, access: Access, invited: Invited | None = None) -> OpenAPI:
    server = OpenAPI(
        __name__,
        info={"title": title, "version": "1"},
        servers=[{"url": ".."}],  # from the document, so that it holds under any prefix
        security_schemes={"token": {"type": "http", "scheme": "bearer"}},
        validation_error_status=400,
        validation_error_model=Error,
        validation_error_callback=_refuse,
        doc_ui=False,
        static_folder=None,
    )
    server.openapi_version = "3.1.0"  # which more tools read, and nothing here is newer
    guard(server, access, invited)
    explain_failures(server)

    @server.route("/healthz")
    def health() -> Response:
        return Response("ok", mimetype="text/plain")

    @server.route("/v1/openapi.json")
    def document() -> dict[str, Any]:
        return server.api_doc

    return server


def routes(name: str) -> APIBlueprint:
    api = APIBlueprint(
        name,
        __name__,
        url_prefix="/v1",
        abp_responses=_ERRORS,
        abp_security=[{"token": []}],
        operation_id_callback=lambda *, name, path, method: name,
    )
    api.before_request(_require_known_parameters)
    return api


def _require_known_parameters() -> None:
    """The library would pass over these, and so a stray ``?dry_run=true`` would add for real."""
    query = get_type_hints(current_app.view_functions[request.endpoint or ""]).get("query")
    fields = query.model_fields if query else {}
    for name, values in request.args.lists():
        if name not in fields:
            raise InputError(f"{name}: There is no such parameter here.", subject=name)
        if len(values) > 1 and get_origin(fields[name].annotation) is not list:
            raise InputError(f"{name}: It is given more than once.", subject=name)


def _refuse(error: ValidationError) -> NoReturn:
    first = error.errors(include_input=False)[0]
    field = ".".join(map(str, first["loc"][:2]))
    if not field and first["type"] != "value_error":
        raise InputError("The body must be a JSON object, with Content-Type: application/json.")
    problem = {"missing": "It is missing", "extra_forbidden": "There is no such field"}
    text = problem.get(first["type"], first["msg"].removeprefix("Value error, "))
    raise InputError(f"{field}: {text}." if field else f"{text}.", subject=field or None)
