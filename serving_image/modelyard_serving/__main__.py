"""The model server's entry point."""

import argparse
import logging
import os

from modelyard_common.launch import (
    METRICS_PORT_VARIABLE,
    SPEC_VARIABLE,
    STANDBY_VARIABLE,
    ServingSpec,
    StandbySettings,
)
from modelyard_serving.server.process import serve
from modelyard_serving.server.request_metrics import ACCESS_LOG


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Serves the model that {SPEC_VARIABLE} describes.")
    parser.add_argument("--host", help="every address when left out")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument(
        "--linger",
        type=int,
        default=5,
        help="seconds to take requests after SIGTERM, until proxies have let go",
    )
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    ACCESS_LOG.addHandler(logging.StreamHandler())
    ACCESS_LOG.propagate = False
    for chatty in ("uvicorn", "httpx2"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    spec = ServingSpec.model_validate_json(os.environ[SPEC_VARIABLE])
    if standby := os.environ.get(STANDBY_VARIABLE):
        spec = spec.model_copy(
            update={"standby": StandbySettings.model_validate_json(standby, extra="ignore")}
        )
    # A variable and not a spec field, so that the server in an older image ignores it.
    metrics_port = int(os.environ.get(METRICS_PORT_VARIABLE, 0)) or None
    serve(spec, arguments.host, arguments.port, metrics_port, arguments.linger)


if __name__ == "__main__":
    main()
