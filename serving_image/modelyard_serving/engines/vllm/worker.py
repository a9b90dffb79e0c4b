"""The entry point of a replica's pods other than the first: one headless rank of vLLM, and no routes."""

import logging
import os
import signal
import sys

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.launch import LEADER_VARIABLE, SPEC_VARIABLE, Report, ServingSpec
from modelyard_serving.engines.vllm.options import ServedModel, options
from modelyard_serving.engines.vllm.process import VllmProcess
from modelyard_serving.engines.vllm.ranks import join_leader
from modelyard_serving.load_failures import load_failure
from modelyard_serving.store.file_checks import checking_files

logger = logging.getLogger(__name__)


def _work(spec: ServingSpec) -> ModelError:
    """Runs this pod's rank until the replica ends, and returns why it ended."""
    with checking_files(spec):
        arguments = options(model := ServedModel.of(spec))
    ranks = join_leader(spec.nodes or 1, os.environ[LEADER_VARIABLE])
    process = VllmProcess([*arguments, *ranks.options()], ranks.variables() | model.variables)
    ranks.when_another_ends(process.stop)
    ranks.end(cause := process.wait())
    return ModelError(Reason.CRASHED, cause)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # Never exit with 0, which the Job would count as a completion.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(1))
    try:
        failure = _work(ServingSpec.model_validate_json(os.environ[SPEC_VARIABLE]))
    except Exception as error:
        failure = load_failure(error)
    logger.error("%s", failure)
    Report.of_error(failure).send()
    sys.exit(1)


if __name__ == "__main__":
    main()
