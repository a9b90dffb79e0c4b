"""The Events on our resources."""

import kopf

from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.schema import Json

ORDINARY_WAITS = {Reason.IMPORT_MISSING, Reason.WAITING_FOR_IMPORT}
WARNINGS = {
    reason
    for reason in Reason
    if reason is Reason.HUB_UNREACHABLE
    or (reason.phase in (Phase.FAILED, Phase.PENDING) and reason not in ORDINARY_WAITS)
}


def post_ready(body: kopf.Body, ready: Json) -> None:
    post = kopf.warn if ready["reason"] in WARNINGS else kopf.info
    post(body, reason=ready["reason"], message=ready["message"])
