import logging
import os
import ssl
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import NamedTemporaryFile

from botocore.httpsession import where

from modelyard.errors import ModelError
from modelyard.launch import EXIT_PERMANENT, SPEC_VARIABLE, ImportOrder, Report
from modelyard.resources.reasons import Reason
from modelyard_serving.importer import progress
from modelyard_serving.importer.orders import carry_out
from modelyard_serving.secret_files import fingerprint

logger = logging.getLogger(__name__)

WORTH_RETRYING = {Reason.HUB_UNREACHABLE, Reason.CRASHED}


def _trust(certificates: str, stack: ExitStack) -> None:
    """Both clients take one file of certificates, in place of the usual ones."""
    usual = Path(ssl.get_default_verify_paths().cafile or where()).read_bytes()
    bundle = stack.enter_context(NamedTemporaryFile())  # noqa: SIM115
    Path(bundle.name).write_bytes(b"\n".join([usual, certificates.encode()]))
    os.environ["SSL_CERT_FILE"] = os.environ["AWS_CA_BUNDLE"] = bundle.name


def main() -> int:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("modelyard_serving").setLevel(logging.INFO)
    order, meter = ImportOrder.model_validate_json(os.environ[SPEC_VARIABLE]), progress.Meter()
    # Before the Secret is used, so that no change of it is missed.
    used_secret = order.secret_folder and fingerprint(Path(order.secret_folder))
    try:
        with ExitStack() as stack:
            if order.ca_bundle:
                _trust(order.ca_bundle, stack)
            if order.progress_port:
                progress.serve(meter, order.progress_port)
            Report(facts=carry_out(order, meter)).send()
    except Exception as error:
        known = error if isinstance(error, ModelError) else None
        failure = known or ModelError(
            Reason.CRASHED, f"The importer failed with {type(error).__name__}: {error}"
        )
        # Whoever started it by hand prints the report itself.
        if not (known and "--no-failure-log" in sys.argv):
            logger.error("%s", failure, exc_info=not known)
        Report.of_error(failure).model_copy(update={"secret_fingerprint": used_secret}).send()
        return 1 if failure.reason in WORTH_RETRYING else EXIT_PERMANENT
    return 0


if __name__ == "__main__":
    sys.exit(main())
