"""Schemathesis makes requests from the OpenAPI document, and checks the replies against it."""

import os
from contextlib import closing

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.specs.openapi import checks

from jgcviz.core.prediction.served import Served
from jgcviz.web.guard import Access
from jgcviz.web.v1.predicting import prediction_app

HEADERS = {"Authorization": "Bearer secret"}
# Not among them: that every valid request succeeds. A schema cannot say which ids exist.
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]
SEEDED = settings(
    max_examples=int(os.environ.get("EXAMPLES", "12")),
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def statuses_of(operation, mode):
    statuses = set()

    @SEEDED
    @given(operation.as_strategy(generation_mode=mode))
    def try_it(case):
        if "project" in (case.path_parameters or {}):  # or all would end at 404
            case.path_parameters["project"] = "tickets"
        statuses.add(case.call_and_validate(headers=HEADERS, checks=CHECKS).status_code)

    try_it()
    return statuses


def check_every_operation(server):
    schema = schemathesis.openapi.from_wsgi("/v1/openapi.json", server, headers=HEADERS)
    schema.validate()
    schema.config.generation.update(with_security_parameters=False)  # see test_roles.py
    operations = [one.ok() for one in schema.get_all_operations()]
    rules = (one for one in server.url_map.iter_rules() if one.rule.startswith("/v1/"))
    assert len(operations) == len([*rules]) - 1  # the document's own
    statuses = set()
    for operation in operations:
        statuses |= statuses_of(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            statuses |= statuses_of(operation, schemathesis.GenerationMode.NEGATIVE)
    assert {200, 201, 400} <= statuses


def test_the_routes_of_projects(server):
    check_every_operation(server)


def test_the_routes_of_a_prediction_service(project):
    with closing(Served(project.folder)) as served:
        check_every_operation(prediction_app(served, Access("secret")))
