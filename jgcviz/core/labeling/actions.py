"""Receive a page's outbox: numbered actions, each applied once and acknowledged when saved."""

from typing import Any

from jgcviz.core.labeling.action_words import in_words
from jgcviz.core.labeling.team import share_twice
from jgcviz.core.quality.audits import answer_marks, end_audit, skip_sample
from jgcviz.core.quality.report import checked_target, set_target
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError, ProjectError
from jgcviz.fields import Fields
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Origin


def deliver(workspace: Workspace, actions: list[Any]) -> dict[str, Any]:
    """``results`` acknowledges the leading actions; the page sends the rest again."""
    book, results = workspace.book, []
    try:
        for action in actions:
            with book.lock:
                try:
                    result = _apply(workspace, Fields(action))
                except InputError as error:  # would fail again, so it must not block the outbox
                    result = {"refused": str(error)}
                results.append(result | {"revision": book.labels.revision})
    except ProjectError as error:
        return {"results": results, "error": str(error)}
    finally:
        workspace.model.labels_changed()
    return {"results": results}


def _apply(workspace: Workspace, action: Fields) -> dict[str, Any]:
    book, client, seq = workspace.book, action.get("client", str), action.get("seq", int)
    if not (client.isascii() and 0 < len(client) <= 64 and 0 < seq < 2**53):
        raise InputError("An action needs a short client id and a positive number.")
    origin = Origin(action.author, client, seq)
    if book.has_applied(origin):
        return {}
    match kind := action.get("kind", str):
        case "label":
            return _label(book, action, origin)
        case "add_class":
            book.add_class(action.get("name", str), origin, action.optional("description", str))
        case "rename_class":
            book.rename_class(
                action.get("class", int),
                action.get("name", str),
                origin,
                may_merge=action.optional("merge", bool) is not False,
                key=action.optional("key", int),
                description=action.optional("description", str),
            )
        case "delete_class":
            book.delete_class(action.get("class", int), origin)
        case "skip_in_audit":
            skip_sample(book, action.get("audit", int), action.get("row", int), origin)
        case "end_audit":
            end_audit(book, action.get("audit", int), origin)
        case "aim":
            set_target(book, checked_target(action.content.get("target")), origin)
        case "share_twice":
            share_twice(book, action.get("percent", int), origin)
        case "undo" | "redo":
            before = book.labels.classes
            if (turned := (book.undo if kind == "undo" else book.redo)(origin)) is None:
                raise InputError(f"There is nothing to {kind}.")
            names = before.names | book.labels.classes.names
            return {"turned": in_words(turned, names, workspace.dataset.ids)}
        case _:
            raise InputError(f"There is no action {kind!r}.")
    return {}


def _label(book: LabelBook, action: Fields, origin: Origin) -> dict[str, Any]:
    rows_by_name: dict[str | None, list[int]] = {}
    for group in map(Fields, action.get("groups", list)):
        # The id follows a rename. The name saves the label if its class was deleted meanwhile.
        classes, class_id = book.labels.classes, group.optional("class", int)
        living = None if class_id is None else classes.living.get(classes.resolve(class_id))
        if rows := group.rows("rows", len(book.labels.of_row)):
            name = living.name if living else group.optional("name", str)
            rows_by_name.setdefault(name, []).extend(rows)
    marks: dict[str, Any] = {
        one: True for one in ("reviewed", "second") if action.optional(one, bool)
    }
    # An answer that comes too late for its audit is still a label.
    if (answers := answer_marks(book, rows_by_name)).get("audit") == action.optional("audit", int):
        marks |= answers
    entry = book.label(rows_by_name, origin, seen=action.optional("seen", int), marks=marks)
    return {"stale": len(entry.details.get("stale", ()))}
