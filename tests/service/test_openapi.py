"""The service against its own OpenAPI document, with generated requests."""

import os
import re

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

import sumlens
from sumlens.service import openapi

DOCUMENTS = [
    {
        "id": f"d{n}",
        "text": f"The flood wall held {n} times. The rowing club met again.",
        "date": f"202{n}",
        "desk": str(n % 2),
    }
    for n in range(6)
]


@pytest.fixture(scope="module")
def collection(new_name):
    sumlens.index(name := new_name(), documents=DOCUMENTS)
    return name


@pytest.fixture(scope="module")
def api(client):
    return schemathesis.openapi.from_wsgi("/openapi.json", client.application)


OPERATIONS = [(path, verb) for path, verbs in openapi.document()["paths"].items() for verb in verbs]
CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]


@pytest.mark.parametrize(("path", "verb"), OPERATIONS)
def test_no_server_error_and_no_mismatch(api, collection, path, verb):
    operation = api[path][verb]
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
    named = (
        {"name": collection, "doc_id": "d0" if verb == "get" else "a"} if "{name}" in path else None
    )

    @given(st.one_of(modes if verb == "post" or path.count("/") > 3 else modes[:1]))
    @settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 6)))
    def check(case):
        case.path_parameters = named
        case.call_and_validate(checks=CHECKS)

    check()
    if named and verb == "get":  # generated requests are mostly refused; this one is answered
        query = {"term": "flood wall"} if path.endswith(("trends", "contexts")) else {}
        query |= {"filter": "desk:1"} if path.endswith("compare") else {}
        answer = operation.Case(path_parameters=named, query=query).call_and_validate(checks=CHECKS)
        assert answer.status_code == 200


def test_every_route_is_described(client):
    rules = {
        re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
        for rule in client.application.url_map.iter_rules()
    }
    described = client.get("/openapi.json").json["paths"]
    assert {rule for rule in rules if rule.startswith("/v1")} == set(described) - {
        "/healthz",
        "/readyz",
    }


@pytest.mark.parametrize(
    "path", ["/docs", "/static/docs.js", "/docs/swagger-ui-bundle.js", "/docs/swagger-ui.css"]
)
def test_the_docs_are_served_from_here(client, path):
    with client.get(path) as response:
        assert response.status_code == 200


@pytest.mark.parametrize("path", [path for path, verb in OPERATIONS if verb == "post"])
def test_try_it_out_is_answered(client, collection, path):
    body = openapi.document()["paths"][path]["post"]["requestBody"]["content"]["application/json"]
    answer = client.post(path.format(name=collection), json=body["example"])
    assert answer.status_code == 200, answer.text


@pytest.mark.parametrize("route", ["contexts", "trends", "summary"])
def test_what_is_required_and_most_used_comes_first(client, route):
    paths = client.get("/openapi.json").json["paths"]
    parameters = paths[f"/v1/collections/{{name}}/{route}"]["get"]["parameters"]
    required = ["name", *["term"] * (route != "summary")]
    assert [each["name"] for each in parameters if each["required"]] == required
    first = [*required, "q", "filter", "exclude", "from", "to"]
    assert [each["name"] for each in parameters[: len(first)]] == first
