"""A project's invitations. Of a link's secret, only the hash is kept."""

import hashlib
import hmac
import secrets
import threading
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from jgcviz import drafts, limits
from jgcviz.errors import InputError, SaveError, cause_of
from jgcviz.store.layout import PEOPLE
from jgcviz.store.log import Origin


@dataclass(frozen=True)
class Invitation:
    key: str  # in the link's path, and no secret
    name: str
    sha256: str | None  # None once it is withdrawn

    @property
    def origin(self) -> Origin:
        return Origin.invited(self.name, self.key)

    def accepts(self, secret: str | None) -> bool:
        return self.sha256 is not None and hmac.compare_digest(
            _hashed(secret or "").encode(), self.sha256.encode()
        )


class People:
    """They are not in the log, where recovery from an older copy could revive a withdrawn link."""

    def __init__(self, project: Path, *, writable: bool = False) -> None:
        self._file, self._is_writable = project / PEOPLE, writable
        self._lock = threading.Lock()
        self.invitations: list[Invitation] = []  # replaced as a whole
        self.warning: str | None = None
        try:
            if self._file.exists():
                stored = self._file.read_bytes()
                self.invitations = TypeAdapter(list[Invitation]).validate_json(stored)
        except (OSError, ValidationError):
            self.warning = f"{PEOPLE} cannot be read, so no link works. Invite everybody again."

    def named(self, name: str) -> Invitation | None:
        return next((one for one in self.invitations if is_same_name(one.name, name)), None)

    def keyed(self, key: str) -> Invitation | None:
        return next((one for one in self.invitations if one.key == key), None)

    def invite(self, name: str) -> tuple[Invitation, str]:
        """With its secret. A known person keeps their key, and their earlier secret ends."""
        secret = secrets.token_urlsafe(24)  # too long to guess, so a quick hash will do
        with self._lock:
            known = self.named(name) or Invitation(secrets.token_hex(3), name, None)
            self._keep(invitation := replace(known, sha256=_hashed(secret)))
        return invitation, secret

    def withdraw(self, name: str) -> None:
        with self._lock:
            if (known := self.named(name)) is None:
                raise InputError(f"Nobody named {name!r} has been invited.")
            self._keep(replace(known, sha256=None))

    def _keep(self, changed: Invitation) -> None:
        if not self._is_writable:
            raise SaveError("Not saved: the project was opened read-only.")
        every = [*{one.name: one for one in [*self.invitations, changed]}.values()]
        limits.PEOPLE.check(len(every), "With this one, the project")
        try:
            with drafts.replacing(self._file) as file:
                file.write(TypeAdapter(list[Invitation]).dump_json(every, indent=1))
        except OSError as error:
            raise SaveError(f"Not saved: {cause_of(error)}.") from error
        self.invitations, self.warning = every, None


def is_same_name(one: str, other: str) -> bool:
    """As a reader would take them."""

    def plain(name: str) -> list[str]:
        return unicodedata.normalize("NFKC", name).casefold().split()

    return plain(one) == plain(other)


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
