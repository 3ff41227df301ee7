"""Serve a project from the program that has it open, and frame its page in a notebook."""

import html
import os
import secrets
import threading
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.web.app import create_app
from jgcviz.web.doors import FRAME
from jgcviz.web.guard import Access
from jgcviz.web.library import Library
from jgcviz.web.server import listening, port_of


@dataclass(frozen=True)
class Frame:
    """Notebooks show it by its `_repr_html_`."""

    address: str
    height: int

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {int(self.height)}px; border: 1px solid #ddd"
        return f'<iframe src="{html.escape(self.address)}" title="jgcviz" style="{style}"></iframe>'


def jupyter_address(proxy: str | bool | None) -> str | None:
    """Of the Jupyter server whose proxy a frame goes through, or None to go straight."""
    on_hub = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
    if proxy is None or isinstance(proxy, bool):
        return None if proxy is False else on_hub or ("/" if proxy else None)
    if not isinstance(proxy, str) or not proxy.startswith(("/", "http://", "https://")):
        raise InputError(
            f'proxy must be True, False or Jupyter\'s address, such as "/jupyter/", not {proxy!r}.'
        )
    return proxy


class BackgroundServer:
    """On loopback only."""

    def __init__(self, workspace: Workspace, port: int, *, is_proxied: bool = False) -> None:
        """A remote notebook's machine is often shared, so there even loopback needs a token."""
        access = Access.for_address(None if is_proxied else "127.0.0.1")
        access = replace(access, frame_key=secrets.token_urlsafe(24))
        self._library = Library(workspace, is_lent=True)
        self._server = listening(create_app(self._library, access).server, "127.0.0.1", port)
        self._port = port_of(self._server)
        self._origin = f"http://127.0.0.1:{self._port}/"
        token = {"token": access.token} if access.token else {}
        self.address = self._origin + (f"?{urlencode(token)}" if token else "")
        self._framed = f"{FRAME}/{access.frame_key}/"  # a frame of another site keeps no cookie
        self._thread = threading.Thread(target=self._server.run, name="Server", daemon=True)
        self._thread.start()

    def frame(self, height: int, jupyter: str | None) -> Frame:
        """Through jupyter-server-proxy, if Jupyter's address is given."""
        origin = self._origin if jupyter is None else f"{jupyter.rstrip('/')}/proxy/{self._port}/"
        return Frame(origin + self._framed, height)

    def close(self) -> None:
        server, pulled = self._server, threading.Event()

        def close_sockets() -> None:
            # A reply may wake the loop first, and the pull below still needs the trigger's pipe.
            pulled.wait()
            server.asyncore.close_all(server._map)  # noqa: SLF001

        server.task_dispatcher.shutdown()
        # Only the loop's own thread may close its sockets. It ends when none is left.
        server.trigger.pull_trigger(close_sockets)
        pulled.set()
        self._thread.join(5)
        self._library.close()
