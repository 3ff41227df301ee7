"""The Model panel's form, and the choice that it sends back."""

from typing import Any

from flask import Blueprint

from jgcviz.service.model_choice import MODELS, ModelChoice
from jgcviz.service.workspace import Workspace
from jgcviz.store.log import Origin
from jgcviz.web.label_page.model_words import PREPARATIONS, words_for
from jgcviz.web.routes import fields
from jgcviz.web.stage import Stage


def register(api: Blueprint, stage: Stage) -> None:
    @api.get("/model")
    def model(uid: str) -> dict[str, Any]:
        return _form(stage.scene_for(uid).workspace)

    @api.post("/model")
    def choose(uid: str) -> dict[str, Any]:
        workspace, asked = stage.scene_for(uid).workspace, fields.body()
        origin = Origin(fields.author(asked))
        workspace.choose(ModelChoice.parse(fields.field(asked, "model", dict)), origin)
        return _form(workspace)


def _form(workspace: Workspace) -> dict[str, Any]:
    choice = workspace.model.choice
    weights = _view_weights(workspace, choice)
    return {
        "spec": choice.spec(),
        "models": [[name, model.title] for name, model in MODELS.items()],
        "parameters": [_parameter(choice, name) for name in MODELS[choice.name].parameters],
        "views": [
            {"name": view.name, "on": view.name not in choice.views_off, "weight": weights.get(at)}
            for at, view in enumerate(workspace.dataset.views)
        ],
    }


def _parameter(choice: ModelChoice, name: str) -> dict[str, Any]:
    return {
        "name": name,
        "words": words_for(choice.name, name),
        "value": getattr(choice.settings, name),
        "usual": getattr(MODELS[choice.name].settings, name),
        "options": list(PREPARATIONS.items()) if name == "preprocess" else None,
    }


def _view_weights(workspace: Workspace, choice: ModelChoice) -> dict[int, float]:
    """Each used view's share, once the chosen model has taken over."""
    snapshot = workspace.model.snapshot()
    if snapshot is None or snapshot.fit.choice != choice:
        return {}
    weights = snapshot.ground.geometry.preparation.view_weights
    shares = (weights / (weights.sum() or 1)).tolist()
    return dict(zip(choice.views_used(workspace.dataset), shares, strict=True))
