"""Every error that a request can meet, as JSON with a code."""

from flask import Flask, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from jgcviz import limits
from jgcviz.errors import Code, InputError, JgcvizError, cause_of
from jgcviz.web.replies import ErrorReply

_HTTP_STATUS = {
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.OTHER_PROJECT: 409,
    Code.TOO_LARGE: 413,
    Code.DISK: 507,
}
# The page's routes have always answered these with 400.
_IN_V1 = {
    Code.UNUSABLE_PROJECT: 409,
    Code.DAMAGED_LOG: 409,
    Code.DAMAGED_DATA: 409,
    Code.NOT_SAVED: 507,
}


def explain_failures(server: Flask) -> None:
    server.config["MAX_CONTENT_LENGTH"] = limits.REQUEST.most
    server.register_error_handler(JgcvizError, _explain)

    @server.errorhandler(RequestEntityTooLarge)
    def too_large(_: RequestEntityTooLarge) -> tuple[ErrorReply, int]:
        text = f"The request is too large: the limit is {request.max_content_length:,} bytes."
        return _explain(JgcvizError(text, code=Code.TOO_LARGE))

    @server.errorhandler(RecursionError)
    def too_deep(_: RecursionError) -> tuple[ErrorReply, int]:
        return _explain(InputError("The request is nested too deeply."))

    @server.errorhandler(OSError)
    def no_room(error: OSError) -> tuple[ErrorReply, int]:
        text = f"The server cannot use its disk: {cause_of(error)}."
        return _explain(JgcvizError(text, code=Code.DISK))

    @server.errorhandler(HTTPException)
    def refused(error: HTTPException) -> HTTPException | tuple[ErrorReply, int, dict[str, str]]:
        if not _is_v1():
            return error
        status = error.code or 500
        code = Code.NOT_FOUND if status == 404 else Code.BAD_INPUT if status < 500 else Code.FAILED
        allowed = {name: value for name, value in error.get_headers() if name == "Allow"}
        return ErrorReply(error=error.description or "", code=code, subject=None), status, allowed


def _explain(error: JgcvizError) -> tuple[ErrorReply, int]:
    reply = ErrorReply(error=str(error), code=error.code, subject=error.subject)
    return reply, (_HTTP_STATUS | (_IN_V1 if _is_v1() else {})).get(error.code, 400)


def _is_v1() -> bool:
    return request.path.startswith("/v1/")
