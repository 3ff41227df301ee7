"""The routes of suggestions, classes, labels and weak labels."""

from typing import Any

from flask_openapi import APIBlueprint

from jgcviz.errors import Code, InputError
from jgcviz.web.v1 import answers, questions
from jgcviz.web.v1.lookup import PROJECT, Lookup
from jgcviz.web.v1.questions import InProject

_SOURCE = f"{PROJECT}/weak-labels/<path:name>"  # a language model's name has a slash


def add_label_routes(api: APIBlueprint, lookup: Lookup) -> None:
    @api.get(f"{PROJECT}/suggestions", responses={200: answers.ToLabel})
    def suggest(path: InProject, query: questions.SuggestionsWanted) -> dict[str, Any]:
        """The best unlabeled samples to ask about, best first."""
        ids = lookup.project(path).suggest(
            query.count, strategy=query.strategy, seeking=query.seeking
        )
        return answers.ToLabel(items=lookup.samples(path, ids)).model_dump()

    @api.post(f"{PROJECT}/classes", responses={201: answers.ProjectState})
    def add_class(path: InProject, body: questions.NewClass) -> tuple[dict[str, Any], int]:
        """Add a class."""
        author = lookup.author(path, body.author)
        lookup.project(path).add_class(body.name, body.description, author=author)
        return lookup.state(path), 201

    @api.get(f"{PROJECT}/labels", responses={200: answers.LabelPage})
    def list_labels(path: InProject, query: questions.Paging) -> dict[str, Any]:
        """The labels that people gave or that were imported, in the samples' order."""
        given, page = answers.paged(lookup.service(path).programs.given_labels(), query)
        items = [answers.Label(**one._asdict()) for one in given]
        return answers.LabelPage(items=items, **page).model_dump()

    @api.post(f"{PROJECT}/labels", responses={200: answers.Saved})
    def label(path: InProject, body: questions.NewLabels) -> dict[str, Any]:
        """Label samples, as one action: all are saved or none."""
        project = lookup.project(path)
        known = set(project.classes)
        unknown = [name for name in body.class_names() if name not in known]
        if unknown and not body.add_classes:
            text = f"There is no class named {unknown[0]!r}. Send add_classes to create it."
            raise InputError(text, code=Code.UNKNOWN_CLASS, subject=unknown[0])
        project.label(body.labels, author=lookup.author(path, body.author))
        new = [name for name in project.classes if name not in known]
        return answers.Saved(labels=len(body.labels), new_classes=new).model_dump()

    @api.post(f"{PROJECT}/undo", responses={200: answers.Turned})
    def undo(path: InProject, query: questions.ByAuthor) -> dict[str, Any]:
        """Take back the author's last action."""
        done = lookup.project(path).undo(author=lookup.author(path, query.author))
        return answers.Turned(done=done).model_dump()

    @api.post(f"{PROJECT}/redo", responses={200: answers.Turned})
    def redo(path: InProject, query: questions.ByAuthor) -> dict[str, Any]:
        """Repeat the action that the author last took back."""
        done = lookup.project(path).redo(author=lookup.author(path, query.author))
        return answers.Turned(done=done).model_dump()

    @api.get(f"{PROJECT}/weak-labels", responses={200: answers.WeakSources})
    def list_weak_sources(path: InProject) -> dict[str, Any]:
        """Each source of weak labels, and how right it is."""
        rows = answers.records(lookup.project(path).weak_sources().reset_index(names="name"))
        return answers.WeakSources(items=[answers.WeakSource(**row) for row in rows]).model_dump()

    @api.put(_SOURCE, responses={204: None})
    def set_weak_labels(path: questions.OfSource, body: questions.NewWeakLabels) -> tuple[str, int]:
        """Labels that may be wrong. They replace any earlier ones of that name."""
        author, stated = lookup.author(path, body.author), body.confidence or {}
        sure = {one: value for one, value in stated.items() if value is not None}
        lookup.project(path).add_weak_labels(
            path.name, body.labels, confidence=sure or None, author=author
        )
        return "", 204

    @api.delete(_SOURCE, responses={204: None})
    def remove_weak_labels(path: questions.OfSource, query: questions.ByAuthor) -> tuple[str, int]:
        """Remove a source of weak labels."""
        lookup.project(path).remove_weak_labels(path.name, author=lookup.author(path, query.author))
        return "", 204
