"""Turns every failure into an error response."""

import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic_core import ErrorDetails, to_json
from starlette.exceptions import HTTPException

from modelyard.tasks import ROUTES
from modelyard.validation import describe_problems, field_path, problem_path
from modelyard.wire.base import UNSUPPORTED, error_document
from modelyard_serving.errors import BadRequestError, RequestError, UnsupportedError

logger = logging.getLogger(__name__)


def as_request_error(error: Exception) -> RequestError:
    if isinstance(error, RequestError):
        return error
    if isinstance(error, RequestValidationError):
        return _invalid([{**problem, "loc": problem["loc"][1:]} for problem in error.errors()])  # type: ignore[typeddict-item]
    logger.error("A request failed", exc_info=error)
    return RequestError(f"The server failed with {type(error).__name__}. Its log has the details.")


def _invalid(problems: list[ErrorDetails]) -> RequestError:
    for problem in problems:
        if problem["type"] == UNSUPPORTED:
            field = [problem["ctx"]["field"]] if "ctx" in problem else []
            return UnsupportedError(describe_problems([problem]), field_path([*problem["loc"], *field]))
    return BadRequestError(describe_problems(problems), problem_path(problems[0]) or None)


def error_response(error: Exception, path: str = "") -> Response:
    """The error as a response, in OpenAI's or Anthropic's format, depending on the path."""
    failure = as_request_error(error)
    body = to_json(error_document(path, failure.status, failure.body.error))
    return Response(body, failure.status, dict(failure.headers), "application/json")


def answer_unknown_routes(api: FastAPI) -> None:
    @api.exception_handler(HTTPException)
    async def unknown_route(request: Request, error: HTTPException) -> Response:
        paths, asked = api.openapi()["paths"], request.url.path
        if asked not in paths and any(asked in own for own in ROUTES.values()):
            own = ", ".join(path for path in paths if "post" in paths[path])
            return error_response(
                UnsupportedError(f"This model cannot answer {asked}. It answers {own}."), asked
            )
        routes = ", ".join(f"{method.upper()} {path}" for path in paths for method in paths[path])
        failure = BadRequestError(f"{request.method} {asked[:200]} is no route. There are: {routes}.")
        body = to_json(error_document(asked, error.status_code, failure.body.error))
        return Response(body, error.status_code, error.headers, "application/json")
