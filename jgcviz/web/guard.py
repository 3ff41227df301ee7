"""Who may talk to the server: known host names, this site's own pages, and holders of a secret."""

import hashlib
import hmac
import ipaddress
import json
import os
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Final
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, Response, g, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from jgcviz.errors import Code
from jgcviz.store.people import Invitation
from jgcviz.web.doors import FRAME, INVITED, key_at, with_doors
from jgcviz.web.roles import Annotator, admit_annotator

TOKEN_VARIABLE: Final = "JGCVIZ_TOKEN"
_MONTH = 30 * 24 * 3600
_NO_TOKEN = "Open the address with ?token= that jgcviz printed when it started."
_NO_LINK = "This link is withdrawn or not whole. Open the one you were sent, or ask for a new one."
_CODES = {400: Code.BAD_INPUT, 401: Code.UNAUTHORIZED, 403: Code.FORBIDDEN}
_HEADERS = {
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Dash and Plotly need inline code. What this rules out is any request to another host.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:",
}


@dataclass(frozen=True)
class Access:
    token: str | None = None
    hosts: Collection[str] = ()  # names besides localhost
    frame_key: str | None = None  # a notebook that knows it may show the page in a frame

    @classmethod
    def for_address(cls, host: str | None, hosts: Collection[str] = ()) -> "Access":
        """Only a server that is known to be for this machine alone goes without a token.

        Another host name means a proxy or a tunnel, which reaches loopback from outside.
        """
        private = host is not None and all(map(_is_loopback, [host, *hosts]))
        token = os.environ.get(TOKEN_VARIABLE) or (None if private else secrets.token_urlsafe(24))
        return cls(token, {_host_name(name) for name in [*hosts, *filter(None, [host])]})

    def knows(self, name: str) -> bool:
        """A name can be pointed at this server by anybody; an address cannot."""
        return _is_loopback(name) or name in self.hosts or bool(self.token and _address(name))

    @property
    def public_hosts(self) -> list[str]:
        """Those at which other machines may reach it."""
        names = (one for one in self.hosts if one and not _is_loopback(one))
        return sorted(one for one in names if one not in ("0.0.0.0", "::", "*"))

    @property
    def cookie(self) -> str:
        """Browsers share cookies between ports, so each token has a name of its own."""
        return f"jgcviz-{hashlib.sha256(f'{self.token}'.encode()).hexdigest()[:8]}"

    def accepts(self, offered: str | None) -> bool:
        return hmac.compare_digest((offered or "").encode(), f"{self.token}".encode())


Invited = Callable[[str, str], Invitation | None]  # by a project's uid and a key


def guard(server: Flask, access: Access, invited: Invited | None = None) -> None:
    server.wsgi_app = with_doors(server.wsgi_app)  # type: ignore[method-assign, assignment]

    @server.before_request
    def check() -> BaseResponse | None:
        g.access = access
        if is_framed():  # the secret in its path proves more than a host name or a cookie
            return _with_slash()
        if key_at(FRAME):
            return _refusal("This frame's program has ended. Run its cell again.", 401)
        if not access.knows(_host_name(_host())):
            return _refusal("This host name is not allowed. Start jgcviz with --allow-host.", 400)
        if _is_from_another_site():
            return _refusal("Requests from other sites are refused.", 403)
        if moved := _with_slash():
            return moved
        if invited and (key := key_at(INVITED)):
            return _check_link(access, key, invited)
        if access.token is None or request.path == "/healthz":
            return None
        return _check_secret(access.accepts, access.cookie, _NO_TOKEN)

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if is_framed():
            del response.headers["X-Frame-Options"]
        return response


def is_framed() -> bool:
    """Whether the request is from a notebook's frame, which is the owner's."""
    offered, key = key_at(FRAME), g.access.frame_key if "access" in g else None
    return bool(offered and key and hmac.compare_digest(offered, key))


def _check_link(access: Access, key: str, invited: Invited) -> BaseResponse | None:
    if access.token is None:  # its holder could be the owner, just by shortening the address
        return _refusal("This server is not shared just now. Ask its owner to share it.", 401)
    uid, _, own = key.partition("-")
    if (invitation := invited(uid, own)) is None:
        return _refusal(_NO_LINK, 401)
    if answer := _check_secret(invitation.accepts, f"jgcviz-{own}", _NO_LINK):
        return answer
    admit_annotator(Annotator(invitation.name, uid))
    return None


def _check_secret(
    accepts: Callable[[str | None], bool], cookie: str, refusal: str
) -> BaseResponse | None:
    if accepts(secret := request.args.get("token", "")):
        if request.path != "/":
            return None
        # This takes the secret out of the address bar and the history.
        kept = urlencode({key: request.args[key] for key in request.args if key != "token"})
        response = redirect(f"./?{kept}" if kept else "./")
        response.set_cookie(
            cookie,
            secret,
            max_age=_MONTH,
            path=None,  # so it is the page's own folder, which only the browser knows
            secure=request.is_secure or _is_proxied_https(),
            httponly=True,
            samesite="Lax",
        )
        return response
    bearer = request.authorization.token if request.authorization else None
    if any(map(accepts, [*request.cookies.getlist(cookie), bearer])):
        return None
    return _refusal(refusal, 401)


def _with_slash() -> BaseResponse | None:
    """The page's addresses are relative, so its own must end in one."""
    if request.environ.get("PATH_INFO") or not request.script_root:
        return None
    query = urlencode(request.args)
    return redirect(f"./{quote(request.script_root.rpartition('/')[2])}/{query and '?'}{query}")


def _host() -> str:
    """As it was sent: Werkzeug drops a name that has an underscore, which many machines have."""
    return request.headers.get("Host", "")


def _is_proxied_https() -> bool:
    """Anybody may say so, as it only makes their own cookie stricter."""
    return request.headers.get("X-Forwarded-Proto", "").lower().startswith("https")


def _is_from_another_site() -> bool:
    """Following a link to the page is fine. Another port of this machine is another site."""
    headers = request.headers
    if (origin := headers.get("Origin")) is not None:
        try:
            source = urlsplit(origin).netloc.lower()
        except ValueError:
            return True
        # Behind a proxy that rewrites the host, rely on the browser's Sec-Fetch-Site header.
        if source != _host().lower() and headers.get("Sec-Fetch-Site") != "same-origin":
            return True
    is_link = (request.method, request.path, headers.get("Sec-Fetch-Dest")) == (
        "GET",
        "/",
        "document",
    )
    return headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link


def _refusal(reason: str, status: int) -> Response:
    if request.accept_mimetypes["text/html"] > request.accept_mimetypes["application/json"]:
        return Response(reason, status, mimetype="text/plain")
    reply = {"error": reason, "code": _CODES[status], "subject": None}
    return Response(json.dumps(reply), status, mimetype="application/json")


def _host_name(host: str) -> str:
    """Without its port and brackets, in lower case."""
    try:
        return host.lower() if _address(host) else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"
