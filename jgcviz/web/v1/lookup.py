"""From a request's path to its project, and from ids to samples."""

from collections.abc import Sequence
from typing import Any, Final

from jgcviz.errors import Code, InputError
from jgcviz.project import Project
from jgcviz.web.library import Library
from jgcviz.web.roles import acting_name
from jgcviz.web.service import PageService
from jgcviz.web.v1 import answers
from jgcviz.web.v1.questions import InProject

PROJECT: Final = "/projects/<project>"


class Lookup:
    def __init__(self, library: Library) -> None:
        self._library = library

    def service(self, path: InProject) -> PageService:
        service = self._library.named(self._name(path))
        assert service is not None
        return self._library.project(service.uid)  # which notes that it is in use

    def project(self, path: InProject) -> Project:
        return self.service(path).programs.project

    def author(self, path: InProject, stated: str) -> str:
        return acting_name(self.service(path), stated)

    def state(self, path: InProject) -> dict[str, Any]:
        service = self.service(path)
        facts, project = service.facts(), service.programs.project
        return answers.ProjectState(
            id=service.uid,
            name=self._name(path),
            samples=len(project.ids),
            labeled=len(service.programs.given_labels()),
            classes=project.classes,
            tags=facts["tags"],
        ).model_dump()

    def samples(self, path: InProject, ids: Sequence[str]) -> list[answers.Sample]:
        service = self.service(path)
        previews = service.previews(service.programs.rows_of(ids), whole=True)
        return [answers.Sample(id=one.id, text=one.text, cells=dict(one.cells)) for one in previews]

    def _name(self, path: InProject) -> str:
        uids, wanted = self._library.uids(), path.project
        names = [wanted] if wanted in uids else [name for name in uids if uids[name] == wanted]
        if not names:
            raise InputError(
                f"There is no project {wanted!r}.", code=Code.NOT_FOUND, subject=wanted
            )
        if len(names) > 1:
            raise InputError(f"{' and '.join(names)} are copies, with one id. Use a name.")
        return names[0]
