"""The Model panel's form, and the choice that it sends back."""

from typing import Any

from flask import Blueprint

from jgcviz.service.model_account import account_of
from jgcviz.service.model_choice import ModelChoice
from jgcviz.service.summary import warnings_of
from jgcviz.service.view_graphs import view_shares
from jgcviz.service.workspace import Workspace
from jgcviz.solvers.registry import METHODS
from jgcviz.store.log import Origin
from jgcviz.web.routes import fields
from jgcviz.web.stage import Stage

_PREPARATIONS = {"ensemble": "Fine and coarse", "kind": "By kind", "pca": "PCA", None: "As given"}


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
    choice, dataset, snapshot = (
        workspace.model.choice,
        workspace.dataset,
        workspace.model.snapshot(),
    )
    weights, account = {}, []
    if snapshot and snapshot.fit.choice == choice:  # once the chosen model has taken over
        weights = dict(zip(choice.views_used(dataset), view_shares(snapshot).tolist(), strict=True))
        account = account_of(dataset, snapshot)
    return {
        "spec": choice.spec(),
        "models": [[name, method.title] for name, method in METHODS.items()],
        "parameters": [_parameter(choice, *named) for named in choice.method.words().items()],
        "views": [
            {"name": view.name, "on": view.name not in choice.views_off, "weight": weights.get(at)}
            for at, view in enumerate(dataset.views)
        ],
        "account": account,
        "lacksEncoder": bool(warnings_of(dataset)),
    }


def _parameter(choice: ModelChoice, name: str, words: str) -> dict[str, Any]:
    return {
        "name": name,
        "words": words,
        "value": getattr(choice.method, name),
        "usual": getattr(METHODS[choice.name], name),
        "options": list(_PREPARATIONS.items()) if name == "preprocess" else None,
    }
