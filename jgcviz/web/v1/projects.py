"""The routes that list and create projects, and change their samples."""

from dataclasses import asdict
from typing import Any

from flask import Response
from flask_openapi import APIBlueprint

from jgcviz.errors import Code, InputError
from jgcviz.web.library import Library
from jgcviz.web.roles import acting_name
from jgcviz.web.v1 import answers, base, questions
from jgcviz.web.v1.incoming import add_upload_routes, received
from jgcviz.web.v1.labels import add_label_routes
from jgcviz.web.v1.lookup import PROJECT, Lookup
from jgcviz.web.v1.results import add_result_routes

_PICTURE = {"content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}


def blueprint(library: Library) -> APIBlueprint:
    api, lookup = base.routes("v1"), Lookup(library)
    _add_project_routes(api, library, lookup)
    add_upload_routes(api)
    _add_sample_routes(api, lookup)
    add_label_routes(api, lookup)
    add_result_routes(api, lookup)
    return api


def _add_project_routes(api: APIBlueprint, library: Library, lookup: Lookup) -> None:
    @api.get("/projects", responses={200: answers.Projects})
    def list_projects(query: questions.Paging) -> dict[str, Any]:
        """List the projects."""
        names, page = answers.paged([*library.uids().items()], query)
        items = [answers.ProjectName(id=uid, name=name) for name, uid in names]
        return answers.Projects(items=items, **page).model_dump()

    @api.post("/projects", responses={201: answers.ProjectState})
    def create_project(body: questions.NewProject) -> tuple[dict[str, Any], int]:
        """Create a project from samples."""
        with received(body) as upload:
            upload.read_now(body.options)
            name = library.create_from(upload, body.name)
            upload.discard()
        return lookup.state(questions.InProject(project=name)), 201

    @api.get(PROJECT, responses={200: answers.ProjectState})
    def get_project(path: questions.InProject) -> dict[str, Any]:
        """A project's counts and classes."""
        return lookup.state(path)


def _add_sample_routes(api: APIBlueprint, lookup: Lookup) -> None:
    @api.get(f"{PROJECT}/samples", responses={200: answers.SamplePage})
    def list_samples(path: questions.InProject, query: questions.Search) -> dict[str, Any]:
        """List or search the samples."""
        project = lookup.project(path)
        ids, page = answers.paged(project.find(query.q) if query.q else project.ids, query)
        return answers.SamplePage(items=lookup.samples(path, ids), **page).model_dump()

    @api.get(f"{PROJECT}/picture", responses={200: _PICTURE})
    def get_picture(path: questions.InProject, query: questions.OneSample) -> Response:
        """A sample's picture, as the page shows it."""
        service = lookup.service(path)
        [row] = service.programs.rows_of([query.id])
        if (found := service.picture(row, large=True)) is None:
            raise InputError("That sample has no picture.", code=Code.NOT_FOUND, subject=query.id)
        return Response(found[0], mimetype=found[1])

    @api.post(f"{PROJECT}/samples", responses={200: answers.Added})
    def add_samples(path: questions.InProject, body: questions.MoreSamples) -> dict[str, Any]:
        """Add samples. Known ones are passed over, so it is safe to repeat."""
        service, ids = lookup.service(path), list[str]()
        with received(body, service.programs.text_columns) as upload:
            addition = service.programs.read_more(upload, body.options)
            if not body.dry_run:
                ids = service.add_upload(acting_name(service, body.author), upload)
                upload.discard()
        return answers.Added(ids=ids, **asdict(addition)).model_dump()

    @api.delete(f"{PROJECT}/last-addition", responses={200: answers.Ids})
    def undo_addition(path: questions.InProject, query: questions.ByAuthor) -> dict[str, Any]:
        """Take the last addition out again."""
        ids = lookup.project(path).undo_add(author=lookup.author(path, query.author))
        return answers.Ids(ids=ids).model_dump()
