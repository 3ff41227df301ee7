"""Run the app under waitress."""

import logging
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, Final

import waitress
from flask import Flask
from threadpoolctl import threadpool_limits

from jgcviz import limits
from jgcviz.core.intake.uploaded_files import upload_folder
from jgcviz.errors import JgcvizError, cause_of
from jgcviz.parallel import leave_a_core
from jgcviz.web.body_limits import limited_channel

USUAL_PORT = 8050
SETTINGS: Final[dict[str, Any]] = {
    "threads": 8,
    "connection_limit": 500 if sys.platform == "win32" else 2000,  # Windows watches at most 512
    "asyncore_use_poll": True,
    "channel_timeout": 30,  # seconds; a browser keeps six connections, and mostly needs one
    "max_request_body_size": limits.UPLOAD.most + 1,
    "clear_untrusted_proxy_headers": False,  # the guard reads X-Forwarded-Proto, and no other
}
_OPEN_FILES = 8192


def favour_key_presses() -> None:
    """Keep background work from holding the interpreter, or every core, for long."""
    sys.setswitchinterval(0.001)
    threadpool_limits(1)
    leave_a_core()


def serve(
    app: Flask, host: str, port: int | None, prefix: str, ready: Callable[[int], None]
) -> None:
    """Serve until interrupted. With no port, take the usual one or the next that is free."""
    server = listening(app, host, port, prefix)
    try:
        ready(port_of(server))
        server.run()
    finally:
        server.close()


def listening(app: Flask, host: str, port: int | None, prefix: str = "") -> Any:
    """It answers with the path's ``prefix``, and also without, as a proxy may take it off."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a burst of pictures is normal
    return _bind(app, host, port, limited_channel(_is_upload), SETTINGS | {"url_prefix": prefix})


def port_of(server: Any) -> int:
    addresses = getattr(server, "effective_listen", None)
    return int(addresses[0][1] if addresses else server.effective_port)


def _is_upload(path: str) -> bool:
    """Only somebody with access can have been given an upload's key."""
    return upload_folder(path.rpartition("/uploads/")[2]) is not None


def _bind(app: Flask, host: str, port: int | None, channel: type, settings: dict[str, Any]) -> Any:
    ports = range(USUAL_PORT, USUAL_PORT + 20) if port is None else [port]
    _allow_open_files()
    for candidate in ports:
        try:
            sockets = _sockets(host, candidate)
        except (OSError, UnicodeError) as error:
            cause = cause_of(error) if isinstance(error, OSError) else "no such host"
            continue
        listeners: dict[int, Any] = {}
        server = waitress.create_server(app, listeners, sockets=sockets, ident=None, **settings)
        for listener in listeners.values():
            listener.channel_class = channel
        return server
    raise JgcvizError(f"Cannot listen on {host}, port {ports[0]}: {cause}. Try --port or --host.")


def _sockets(host: str, port: int) -> list[socket.socket]:
    """Waitress's own would ask to reuse the address, which on Windows takes a busy port."""
    name = None if host == "*" else host.strip("[]")
    found = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    with ExitStack() as opened:
        sockets = [
            opened.enter_context(socket.create_server(address, family=family))
            for family, *_, address in dict.fromkeys(found)
        ]
        opened.pop_all()
    return sockets


def _allow_open_files() -> None:
    """Each connection is one, and macOS begins with 256."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))
