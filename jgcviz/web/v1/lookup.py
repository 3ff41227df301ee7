"""From a request's path to its project, and from ids to samples."""

from collections.abc import Sequence
from typing import Any, Final

from flask import g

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
        _, uid = self._name_and_uid(path)
        return self._library.project(uid)

    def project(self, path: InProject) -> Project:
        return self.service(path).programs.project

    def author(self, path: InProject, stated: str) -> str:
        return acting_name(self.service(path), stated)

    def state(self, path: InProject) -> dict[str, Any]:
        service = self.service(path)
        labels = service.programs.labels
        return answers.ProjectState(
            id=service.uid,
            name=self._name_and_uid(path)[0],
            samples=labels.evidence.sample_count,
            labeled=len(labels.evidence.samples),
            classes=service.programs.project.classes,
            tags=labels.tags is not None,
        ).model_dump()

    def samples(self, path: InProject, ids: Sequence[str]) -> list[answers.Sample]:
        service = self.service(path)
        previews = service.previews(service.programs.rows_of(ids), whole=True)
        return [answers.Sample(id=one.id, text=one.text, cells=dict(one.cells)) for one in previews]

    def _name_and_uid(self, path: InProject) -> tuple[str, str]:
        """Once a request, as it reads every project's folder."""
        if "v1_project" not in g:
            service = self._library.named(name := self._name(path))
            assert service is not None
            g.v1_project = name, service.uid
        found: tuple[str, str] = g.v1_project
        return found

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
