"""The discovery document, from which Google's client libraries build their methods."""

from typing import Any

import msgspec

from hateblur_server.perspective.messages import AnalyzeCommentRequest, AnalyzeCommentResponse

VERSION = "v1alpha1"
ANALYZE_PATH = f"{VERSION}/comments:analyze"


def discovery_document(root_url: str) -> dict[str, Any]:
    shapes = [AnalyzeCommentRequest, AnalyzeCommentResponse]
    (request, response), schemas = msgspec.json.schema_components(shapes, ref_template="{name}")
    analyze = {
        "id": "commentanalyzer.comments.analyze",
        "description": "Scores a comment on TOXICITY, IDENTITY_ATTACK and PROFANITY.",
        "path": ANALYZE_PATH,
        "flatPath": ANALYZE_PATH,
        "httpMethod": "POST",
        "parameters": {},
        "parameterOrder": [],
        "request": request,
        "response": response,
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"commentanalyzer:{VERSION}",
        "name": "commentanalyzer",
        "version": VERSION,
        "title": "hateblur's comment analyzer",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "parameters": {name: {"type": "string", "location": "query"} for name in ("key", "alt")},
        "schemas": {name: {"id": name, **_simplify(schema)} for name, schema in schemas.items()},
        "resources": {"comments": {"methods": {"analyze": analyze}}},
    }


def _simplify(schema: dict[str, Any]) -> dict[str, Any]:
    """From JSON Schema to discovery's dialect, which has no unions and wants a type everywhere."""
    schema = next(option for option in schema.get("anyOf", [schema]) if option.get("type") != "null")
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    if "enum" in schema:
        return {"type": "string", "enum": [choice for choice in schema["enum"] if choice]}
    simple = {"type": schema.get("type", "any")}
    for inner in ("items", "additionalProperties"):
        if inner in schema:
            simple[inner] = _simplify(schema[inner])
    if "properties" in schema:
        simple["properties"] = {name: _simplify(field) for name, field in schema["properties"].items()}
    return simple
