import logging
import os
import sys
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.launch import EXIT_PERMANENT, SPEC_VARIABLE, ImportOrder, Report
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard_serving.importer.download import download
from modelyard_serving.importer.folder import Folder
from modelyard_serving.importer.hub import HubRepo
from modelyard_serving.importer.inspection import inspect

logger = logging.getLogger(__name__)

WORTH_RETRYING = {Reason.HUB_UNREACHABLE, Reason.CRASHED}


def carry_out(order: ImportOrder) -> ModelFacts:
    if order.hugging_face and order.destination:
        return download(order.hugging_face, order.task, Path(order.destination), order.app)
    files = HubRepo(order.hugging_face) if order.hugging_face else Folder(Path(order.folder or "."))
    return inspect(files, order.task, order.app)[0]


def main() -> int:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("modelyard_serving").setLevel(logging.INFO)
    try:
        Report(facts=carry_out(ImportOrder.model_validate_json(os.environ[SPEC_VARIABLE]))).send()
    except Exception as error:
        known = error if isinstance(error, ModelError) else None
        failure = known or ModelError(
            Reason.CRASHED, f"The importer failed with {type(error).__name__}: {error}"
        )
        logger.error("%s", failure, exc_info=not known)
        Report.of_error(failure).send()
        return 1 if failure.reason in WORTH_RETRYING else EXIT_PERMANENT
    return 0


if __name__ == "__main__":
    sys.exit(main())
