"""What a page can ask about a project's people."""

from jgcviz.core.labeling import history, team
from jgcviz.core.quality import spot_checks
from jgcviz.core.visibility import Visibility
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.store.log import Origin
from jgcviz.web.replies import History, Roster

_PAGE = 50  # actions


class TeamService:
    def __init__(self, workspace: Workspace, visibility: Visibility) -> None:
        self.people = workspace.folder.people
        self._workspace, self._visibility = workspace, visibility

    def origin_of(self, person: str) -> Origin:
        """The name tells the role, as `owners_name` keeps invited names from everybody else."""
        invitation = self.people.named(person)
        return invitation.origin if invitation else Origin(person)

    def owners_name(self, typed: str) -> str:
        return team.owners_name(self.people, typed)

    def roster(self) -> Roster:
        with (book := self._workspace.book).lock:
            share, checks = spot_checks.share_of(book.ledger), spot_checks.supply(book)
        return {
            "members": team.members(self._workspace),
            "spotChecks": share,
            "supply": checks,
            "warning": self.people.warning,
        }

    def invite(self, name: str, *, renews: bool) -> str:
        """A namesake must not end somebody's link unawares, and take over their work."""
        if not renews and (known := self.people.named(name)):
            raise InputError(
                f"“{known.name}” has been invited already. Choose New link beside that name, "
                "or another name for another person."
            )
        return team.invite(self._workspace, name)

    def history(self, person: str, author: str | None, before: int | None) -> History:
        book, visible = self._workspace.book, self._visibility.to(self.origin_of(person))
        deeds = history.history(
            self._workspace,
            hidden=visible.hidden.rows,
            author=author,
            before=before,
            count=_PAGE + 1,
        )
        return {
            "deeds": deeds[:_PAGE],
            "hasMore": len(deeds) > _PAGE,
            "authors": history.authors(book),
        }
