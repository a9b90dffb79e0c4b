"""Exits when a mounted Secret changes. The operator may not watch Secrets, so it watches this pod."""

import math
import os
import time
from pathlib import Path

from modelyard_common.launch import SPEC_VARIABLE, SecretWait
from modelyard_serving.secret_files import fingerprint


def main() -> None:
    wait = SecretWait.model_validate_json(os.environ[SPEC_VARIABLE])
    deadline = time.monotonic() + (wait.seconds or math.inf)
    while fingerprint(Path(wait.secret_folder)) == wait.fingerprint and time.monotonic() < deadline:
        time.sleep(1)


if __name__ == "__main__":
    main()
