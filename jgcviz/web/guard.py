"""Who may talk to the server: known host names, this site's own pages, and holders of the token."""

import hashlib
import hmac
import ipaddress
import json
import os
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from typing import Final
from urllib.parse import urlencode, urlsplit

from flask import Flask, Response, g, redirect, request
from werkzeug.wrappers import Response as BaseResponse

TOKEN_VARIABLE: Final = "JGCVIZ_TOKEN"
_MONTH = 30 * 24 * 3600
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
    def cookie(self) -> str:
        """Browsers share cookies between ports, so each token has a name of its own."""
        return f"jgcviz-{hashlib.sha256(f'{self.token}'.encode()).hexdigest()[:8]}"

    def accepts(self, offered: str | None) -> bool:
        return hmac.compare_digest((offered or "").encode(), f"{self.token}".encode())


def guard(server: Flask, access: Access) -> None:
    @server.before_request
    def check() -> BaseResponse | None:
        g.shared = access.token is not None
        if not access.knows(_host_name(_host())):
            return _refusal("This host name is not allowed. Start jgcviz with --allow-host.", 400)
        if _is_from_another_site() and not _is_framed(access):
            return _refusal("Requests from other sites are refused.", 403)
        if access.token is None or request.path == "/healthz":
            return None
        return _check_token(access)

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if _is_framed(access):
            del response.headers["X-Frame-Options"]
        return response


def _check_token(access: Access) -> BaseResponse | None:
    if access.accepts(request.args.get("token")):
        if request.path != "/":
            return None
        # This takes the token out of the address bar and the history.
        kept = urlencode({key: request.args[key] for key in request.args if key != "token"})
        response = redirect(f"/?{kept}" if kept else "/")
        response.set_cookie(
            access.cookie,
            access.token or "",
            max_age=_MONTH,
            secure=request.is_secure or _is_proxied_https(),
            httponly=True,
            samesite="Lax",
        )
        return response
    bearer = request.authorization.token if request.authorization else None
    if access.accepts(request.cookies.get(access.cookie)) or access.accepts(bearer):
        return None
    return _refusal("Open the address with ?token= that jgcviz printed when it started.", 401)


def _host() -> str:
    """As it was sent: Werkzeug drops a name that has an underscore, which many machines have."""
    return request.headers.get("Host", "")


def _is_proxied_https() -> bool:
    """Anybody may say so, as it only makes their own cookie stricter."""
    return request.headers.get("X-Forwarded-Proto", "").lower().startswith("https")


def _is_framed(access: Access) -> bool:
    offered = request.args.get("frame", "").encode()
    is_page = (request.method, request.path) == ("GET", "/")
    return bool(is_page and access.frame_key) and hmac.compare_digest(
        offered, f"{access.frame_key}".encode()
    )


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
    if request.accept_mimetypes.best == "text/html":
        return Response(reason, status, mimetype="text/plain")
    return Response(json.dumps({"error": reason}), status, mimetype="application/json")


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
