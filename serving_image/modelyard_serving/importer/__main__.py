"""The importer's entry point. It reports to the operator through its termination message."""

import logging
import os
import ssl
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import NamedTemporaryFile

from botocore.httpsession import where

from modelyard.errors import ModelError
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard_common.launch import EXIT_PERMANENT, SPEC_VARIABLE, ImporterSpec, Report
from modelyard_serving.importer import progress
from modelyard_serving.importer.run import run_import
from modelyard_serving.importer.sources.transfer import LONGEST_PAUSE_SECONDS, MAX_RETRIES, UnreachableError
from modelyard_serving.secret_files import fingerprint

logger = logging.getLogger(__name__)

WORTH_RETRYING = {Reason.HUB_UNREACHABLE, Reason.CRASHED}


def _trust(certificates: str, stack: ExitStack) -> None:
    """Adds a CA bundle. The hub and S3 clients each take one file, so it includes the usual CAs too."""
    usual = Path(ssl.get_default_verify_paths().cafile or where()).read_bytes()
    bundle = stack.enter_context(NamedTemporaryFile())  # noqa: SIM115
    Path(bundle.name).write_bytes(b"\n".join([usual, certificates.encode()]))
    os.environ["SSL_CERT_FILE"] = os.environ["AWS_CA_BUNDLE"] = bundle.name


def _run_within_rate_limits(spec: ImporterSpec, meter: progress.ProgressMeter) -> ModelFacts:
    """Waits out the source's 429s while listing and reading headers. A file's transfer does so itself."""
    for _ in range(MAX_RETRIES):
        try:
            return run_import(spec, meter)
        except UnreachableError as error:
            if not 0 < error.retry_after <= LONGEST_PAUSE_SECONDS:
                raise
            logger.warning("%s Waiting %d s, as it asks.", error, error.retry_after)
            time.sleep(error.retry_after)
    return run_import(spec, meter)


def main() -> int:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("modelyard_serving").setLevel(logging.INFO)
    spec, meter = ImporterSpec.model_validate_json(os.environ[SPEC_VARIABLE]), progress.ProgressMeter()
    # Fingerprinted before the Secret is used, so that no later change is missed.
    used_secret = spec.secret_folder and fingerprint(Path(spec.secret_folder))
    try:
        with ExitStack() as stack:
            if spec.ca_bundle:
                _trust(spec.ca_bundle, stack)
            if spec.progress_port:
                progress.serve(meter, spec.progress_port)
            Report(facts=_run_within_rate_limits(spec, meter)).send()
    except Exception as error:
        known = error if isinstance(error, ModelError) else None
        failure = known or ModelError(
            Reason.CRASHED, f"The importer failed with {type(error).__name__}: {error}"
        )
        # The CLI passes --no-failure-log, since it prints the report itself.
        if not (known and "--no-failure-log" in sys.argv):
            logger.error("%s", failure, exc_info=not known)
        Report.of_error(failure).model_copy(update={"secret_fingerprint": used_secret}).send()
        return 1 if failure.reason in WORTH_RETRYING else EXIT_PERMANENT
    return 0


if __name__ == "__main__":
    sys.exit(main())
