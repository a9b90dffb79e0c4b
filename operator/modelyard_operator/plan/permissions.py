"""Enforces what the chart lets a resource ask for, since its author may have no other permission."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from modelyard import ModelImport
from modelyard.resources.images import ImageReference
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard_common import sizing
from modelyard_common.launch import remote_code_problem
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.settings import Settings

REMOTE_CODE_SWITCH = "the chart's serving.allowRemoteCode"
# Strict, so that every HTTP client finds the same host in any URL that matches.
ORIGIN = re.compile(r"(https?)://([-A-Za-z0-9_.*]+|\[[0-9A-Fa-f:.]+\])(?::([0-9]{1,5}))?(?:/.*)?")
USUAL_PORTS = {"http": "80", "https": "443"}


def _is_listed(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _origin(url: str) -> tuple[str, str, str] | None:
    found = ORIGIN.fullmatch(url)
    return (found[1], found[2].lower(), found[3] or USUAL_PORTS[found[1]]) if found else None


def _may_reach(url: str, allowed: tuple[str, ...]) -> bool:
    if (origin := _origin(url)) is None:
        return "*" in allowed
    scheme, host, port = origin
    return "*" in allowed or any(
        (scheme, port) == (one[0], one[2])
        and (host == one[1] or (one[1].startswith("*.") and host.endswith(one[1][1:])))
        for one in map(_origin, allowed)
        if one
    )


def _unlisted(value: str, what: str, field: str, reason: Reason = Reason.NOT_ALLOWED) -> ReadyCondition:
    return ReadyCondition(
        reason, f"The chart's serving.{value} has no entry for {what}. Add one, or change {field}."
    )


def forbidden_source(model: ModelImport, settings: Settings) -> ReadyCondition | None:
    image, source = model.spec.image, model.spec.source
    if image and not _is_listed(image, settings.allowed_images):
        return _unlisted("allowedImages", image, "image", Reason.IMAGE_NOT_ALLOWED)
    urls = {
        "source.hosted.baseURL": source.hosted.base_url if source.hosted else None,
        "source.s3.endpoint": source.s3.endpoint if source.s3 else None,
        "source.oci.image": ImageReference.parse(source.oci.image).origin if source.oci else None,
    }
    for field, url in urls.items():
        if url and not _may_reach(url, settings.allowed_endpoints):
            return _unlisted("allowedEndpoints", "/".join(url.split("/")[:3]), field)
    if source.s3 and (account := source.s3.service_account_name):
        names = (account, f"{model.metadata.namespace}/{account}")
        if not any(_is_listed(name, settings.allowed_service_accounts) for name in names):
            message = f"The chart's importer.allowedServiceAccounts has no entry for {names[1]}. Add one."
            return ReadyCondition(Reason.NOT_ALLOWED, message)
    return None


def forbidden_code(model: ModelImport, facts: ModelFacts, settings: Settings) -> ReadyCondition | None:
    """Refuses a model that needs remote code. If the chart allows such code, each deployment decides."""
    if settings.allow_remote_code or not facts.needs_remote_code:
        return None
    problem = remote_code_problem(
        facts, sizing.effective_config(facts, model.spec.config), REMOTE_CODE_SWITCH
    )
    return ReadyCondition(Reason.REMOTE_CODE_NEEDED, problem or "")


def forbidden_vllm_args(arguments: Iterable[str], settings: Settings) -> ReadyCondition | None:
    """vLLM also accepts short and abbreviated options, so each must be allowed exactly as it is written."""
    for option in (one.partition("=")[0] for one in arguments if one.startswith("-")):
        name = option.replace("_", "-")
        if not any(
            _is_listed(one, settings.allowed_vllm_args) for one in (name, name.replace("--no-", "--", 1))
        ):
            return _unlisted("allowedVllmArgs", option[:80], "config.vllmArgs")
    return None


def forbidden_spec(spec: ModelDeploymentSpec, settings: Settings) -> ReadyCondition | None:
    if settings.require_api_key and not (spec.api_key_secret_ref or spec.require_caller):
        message = "The chart's serving.requireApiKey allows no model without a key."
        return ReadyCondition(Reason.NOT_ALLOWED, f"{message} Set apiKeySecretRef or requireCaller.")
    if (pod := spec.pod) is None:
        return None
    # Kubernetes lets any pod use its two system PriorityClasses, and so preempt anyone else's pods.
    system_class = [name for name in [pod.priority_class_name or ""] if name.startswith("system-")]
    for value, allowed, field, names in (
        ("allowedEnv", settings.allowed_env, "env", [one.name for one in pod.env or ()]),
        ("allowedAnnotations", settings.allowed_annotations, "annotations", list(pod.annotations or ())),
        ("allowedSystemPriorities", settings.allowed_system_priorities, "priorityClassName", system_class),
    ):
        if refused := next((name for name in names if not _is_listed(name, allowed)), None):
            return _unlisted(value, refused, f"pod.{field}")
    return None
