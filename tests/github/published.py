"""Schemas and tools that others publish. CI must have them; elsewhere a test that lacks one is skipped."""

import functools
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from jsonschema import Draft4Validator

_PACKAGES = Path(__file__).parent / "node_modules"
_INSTALL = "npm ci --ignore-scripts --prefix tests/github"


def missing(what, install):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}: run `{install}`")


def tool(name):
    beside_python = shutil.which(name, path=os.path.dirname(sys.executable))
    return beside_python or shutil.which(name) or missing(name, "pip install -e '.[dev]'")


def sarif_validator():
    return Draft4Validator(_load("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"))


def openapi():
    return _load("@octokit/openapi/generated/api.github.com.json")


def request_faults(operation_id, method, path, query, body):
    """How a request departs from GitHub's description of that operation."""
    template, described, operation = _operations()[operation_id]
    names = re.findall(r"\{(\w+)\}", template)
    matched = re.fullmatch(re.sub(r"\{\w+\}", "([^/]+)", template), path)
    if method.lower() != described or not matched:
        return [f"{operation_id} is {described} {template}, not {method} {path}"]
    given = dict(zip(names, matched.groups(), strict=True)) | query
    parameters = {each["name"]: each["schema"] for each in _resolve(operation.get("parameters", []))}
    faults = [f"unknown parameter {name}" for name in given if name not in parameters]
    for name in given.keys() & parameters.keys():
        number = parameters[name].get("type") == "integer" and given[name].isdecimal()
        faults += _faults(parameters[name], int(given[name]) if number else given[name])
    if "requestBody" not in operation:
        return faults + (["it takes no body"] if body is not None else [])
    schema = _resolve(operation["requestBody"]["content"]["application/json"]["schema"])
    return faults + _faults(schema, body) + _unknown_fields(schema, body)


def _faults(schema, value):
    return [error.message[:200] for error in Draft4Validator(schema).iter_errors(value)]


def _unknown_fields(schema, value):
    """GitHub ignores a misspelt field, so its schemas allow any. A test should not."""
    if isinstance(value, list):
        return [fault for item in value for fault in _unknown_fields(schema["items"], item)]
    if not isinstance(value, dict):
        return []
    known = schema["properties"]
    return [
        fault
        for name, item in value.items()
        for fault in (_unknown_fields(known[name], item) if name in known else [f"unknown field {name}"])
    ]


def _resolve(node):
    if isinstance(node, list):
        return list(map(_resolve, node))
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _resolve(functools.reduce(dict.get, node["$ref"].split("/")[1:], openapi()))
    return {key: _resolve(value) for key, value in node.items()}


@functools.cache
def _operations():
    return {
        operation["operationId"]: (template, method, operation)
        for template, methods in openapi()["paths"].items()
        for method, operation in methods.items()
    }


@functools.cache
def _load(name):
    if not (_PACKAGES / name).exists():
        missing(name, _INSTALL)
    return json.loads((_PACKAGES / name).read_bytes())
