"""Receive a page's outbox: numbered actions, each applied once and acknowledged when saved."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint

from jgcviz.errors import InputError, ProjectError
from jgcviz.service.action_words import in_words
from jgcviz.service.auditing import end_audit, is_asked, skip_sample
from jgcviz.service.workspace import Workspace
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Origin
from jgcviz.web.routes import fields
from jgcviz.web.stage import Stage


def register(api: Blueprint, stage: Stage) -> None:
    @api.post("/actions")
    def deliver(uid: str) -> dict[str, Any]:
        """``results`` acknowledges the leading actions; the page sends the rest again."""
        workspace = stage.scene_for(uid).workspace
        results: list[dict[str, Any]] = []
        try:
            for action in fields.field(fields.body(), "actions", list):
                results.append(_deliver(workspace, action))
        except ProjectError as error:
            return {"results": results, "error": str(error)}
        finally:
            workspace.model.labels_changed()
        return {"results": results}


def _deliver(workspace: Workspace, action: Any) -> dict[str, Any]:
    book = workspace.book
    with book.lock:
        try:
            origin = _origin(action)
            result = {} if book.has_applied(origin) else _apply(workspace, action, origin)
        except InputError as error:  # would fail again, so it must not block the outbox
            result = {"refused": str(error)}
        return result | {"revision": book.labels.revision}


def _origin(action: Any) -> Origin:
    if not isinstance(action, dict):
        raise InputError("An action must be a JSON object.")
    client, seq = fields.field(action, "client", str), fields.field(action, "seq", int)
    if not (client.isascii() and 0 < len(client) <= 64 and 0 < seq < 2**53):
        raise InputError("An action needs a short client id and a positive number.")
    return Origin(fields.author(action).strip(), client, seq)


def _apply(workspace: Workspace, action: Mapping[str, Any], origin: Origin) -> dict[str, Any]:
    book = workspace.book
    match kind := action.get("kind"):
        case "label":
            return _label(workspace, action, origin)
        case "add_class":
            book.add_class(fields.field(action, "name", str), origin)
        case "rename_class":
            name = fields.field(action, "name", str)
            book.rename_class(
                fields.field(action, "class", int),
                name,
                origin,
                may_merge=fields.optional(action, "merge", bool) is not False,
                key=fields.optional(action, "key", int),
            )
        case "delete_class":
            book.delete_class(fields.field(action, "class", int), origin)
        case "skip_in_audit":
            row = fields.field(action, "row", int)
            skip_sample(book, fields.field(action, "audit", int), row, origin)
        case "end_audit":
            end_audit(book, fields.field(action, "audit", int), origin)
        case "undo" | "redo":
            before = book.labels.classes
            if (turned := (book.undo if kind == "undo" else book.redo)(origin)) is None:
                raise InputError(f"There is nothing to {kind}.")
            names = before.names | book.labels.classes.names
            return {"turned": in_words(turned, names, workspace.dataset.ids)}
        case _:
            raise InputError(f"There is no action {kind!r}.")
    return {}


def _label(workspace: Workspace, action: Mapping[str, Any], origin: Origin) -> dict[str, Any]:
    rows_by_name: dict[str | None, list[int]] = {}
    for group in fields.field(action, "groups", list):
        if not isinstance(group, dict):
            raise InputError("A group of labels must be a JSON object.")
        if rows := fields.rows(group, "rows", len(workspace.dataset)):
            rows_by_name.setdefault(_class_name(workspace.book, group), []).extend(rows)
    if not rows_by_name:
        raise InputError("No sample is selected.")
    marks: dict[str, Any] = {"reviewed": True} if action.get("reviewed") else {}
    if (audit := fields.optional(action, "audit", int)) is not None:
        first, *others = (row for rows in rows_by_name.values() for row in rows)
        # An answer that comes too late for its audit is still a label.
        if not others and None not in rows_by_name and is_asked(workspace.book, audit, first):
            marks["audit"] = audit
    seen = fields.optional(action, "seen", int)
    entry = workspace.book.label(rows_by_name, origin, seen=seen, marks=marks)
    return {"stale": len(entry.details.get("stale", ()))}


def _class_name(book: LabelBook, group: Mapping[str, Any]) -> str | None:
    """The id follows a rename. The name saves the label if its class was deleted meanwhile."""
    classes, class_id = book.labels.classes, fields.optional(group, "class", int)
    living = classes.living.get(classes.resolve(class_id)) if class_id is not None else None
    return living.name if living else fields.optional(group, "name", str)
