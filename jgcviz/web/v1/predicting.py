"""A server that only predicts. Its token opens no label and no sample of the project."""

from typing import Any

from flask import Flask

from jgcviz.core.prediction.served import Served
from jgcviz.web.guard import Access
from jgcviz.web.v1 import answers, base, questions
from jgcviz.web.v1.incoming import add_upload_routes, predicted


def prediction_app(served: Served, access: Access) -> Flask:
    server, api = base.guarded_server("jgcviz predictions", access), base.routes("v1")

    @api.get("/model", responses={200: answers.ServedModel})
    def get_model() -> dict[str, Any]:
        """The classes that it predicts."""
        predictor, revision = served.now
        return answers.ServedModel(
            classes=[*predictor.names.values()],
            tags=predictor.like.has_tags,
            text_columns=predictor.like.text_columns,
            revision=revision,
            warning=served.warning,
        ).model_dump()

    @api.post("/predictions", responses={200: answers.UnseenPredictions})
    def predict(body: questions.UnseenSamples) -> dict[str, Any]:
        """Predict samples, in the order in which they are sent."""
        return predicted(served.now[0], body)

    @server.route("/")
    def index() -> dict[str, str]:
        return {"model": "v1/model", "predictions": "v1/predictions", "openapi": "v1/openapi.json"}

    add_upload_routes(api)
    server.register_api(api)
    return server
