"""What an annotator may do, and under which name anybody acts. The rest is the owner's.

A route or an action that is not listed here is refused to annotators, so a new one is safe.
"""

from dataclasses import dataclass
from typing import Final

from flask import g, request

from jgcviz.core.labeling.action import Action
from jgcviz.core.labeling.annotators import forbidden
from jgcviz.web.service import PageService

_API = "/api/<uid>/"
_READ = (
    *("facts", "frame", "insights", "flags", "heatmaps"),
    *("classes", "choices", "colours", "clusters"),
    *("pictures/<int:row>", "samples/<int:row>", "samples/<int:row>/why"),
)
_POSTED = ("actions", "queue", "find", "find/prepare", "previews")
_PAGE = (
    *("/", "/assets/<path:filename>", "/_favicon.ico", "/_dash-layout", "/_dash-dependencies"),
    "/_dash-component-suites/<string:package_name>/<path:fingerprinted_path>",
)
ANNOTATORS_ROUTES: Final = {
    *(("GET", rule) for rule in _PAGE),
    *(("GET", _API + rule) for rule in _READ),
    *(("POST", _API + rule) for rule in _POSTED),
}
ANNOTATORS_ACTIONS: Final = {"label", "flag", "undo", "redo"}
_OWNERS_ALONE = "Only the project's owner can do that."


@dataclass(frozen=True)
class Annotator:
    name: str
    uid: str  # of their project


def annotator() -> Annotator | None:
    """Who makes this request; None for an owner."""
    found: Annotator | None = g.get("annotator")
    return found


def admit_annotator(person: Annotator) -> None:
    g.annotator = person
    method = "GET" if request.method == "HEAD" else request.method
    is_listed = (method, request.url_rule and request.url_rule.rule) in ANNOTATORS_ROUTES
    if not is_listed or g.get("uid", person.uid) != person.uid:
        raise forbidden(_OWNERS_ALONE)


def acting_name(project: PageService, stated: str) -> str:
    """An annotator's is their link's, whatever the request states."""
    return person.name if (person := annotator()) else project.team.owners_name(stated.strip())


def admit_action(project: PageService, action: Action) -> str:
    if annotator() and action.kind not in ANNOTATORS_ACTIONS:
        raise forbidden(_OWNERS_ALONE)
    return acting_name(project, action.author)
