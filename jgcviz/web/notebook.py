"""Serve a project from the program that has it open, and frame its page in a notebook."""

import html
import secrets
import threading
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from jgcviz.core.workspace import Workspace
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


class BackgroundServer:
    """On loopback only."""

    def __init__(self, workspace: Workspace, port: int) -> None:
        access = replace(Access.for_address("127.0.0.1"), frame_key=secrets.token_urlsafe(16))
        self._library = Library(workspace, is_lent=True)
        self._server = listening(self._library, access, "127.0.0.1", port)
        origin = f"http://127.0.0.1:{port_of(self._server)}/"
        token = {"token": access.token} if access.token else {}
        self.address = origin + (f"?{urlencode(token)}" if token else "")
        self._framed = f"{origin}?{urlencode(token | {'frame': access.frame_key})}"
        self._thread = threading.Thread(target=self._server.run, name="Server", daemon=True)
        self._thread.start()

    def frame(self, height: int) -> Frame:
        return Frame(self._framed, height)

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
