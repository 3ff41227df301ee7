"""Two path prefixes under which the whole app is served again, to other holders than the token's.

The page's addresses are all relative, so a tab stays behind the door that it came in by. One
browser can then be the owner in one tab and an annotator in the next.
"""

import re
from collections.abc import Iterable
from typing import Final
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request

from jgcviz.core.labeling.team import DOOR

INVITED: Final = DOOR  # followed by a project's uid and an invitation's key
FRAME: Final = "frame"  # a notebook's, followed by its secret
_DOOR = re.compile(rf"/({INVITED}|{FRAME})/([\w-]+)(?=/|$)", re.ASCII)


def with_doors(app: WSGIApplication) -> WSGIApplication:
    def enter(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if door := _DOOR.match(path := environ.get("PATH_INFO", "")):
            environ["jgcviz.door"] = door.groups()
            environ["SCRIPT_NAME"] = environ.get("SCRIPT_NAME", "") + door[0]
            environ["PATH_INFO"] = path[door.end() :]
        return app(environ, start_response)

    return enter


def key_at(door: str) -> str | None:
    """What follows the door's name in this request's path, if it came by that door."""
    name, key = request.environ.get("jgcviz.door", (None, None))
    return key if name == door else None
