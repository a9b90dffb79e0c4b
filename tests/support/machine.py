"""What the tests need of the machine."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def install(part):
    """Skips the test where the part cannot be had. In CI that is a failure."""
    check = subprocess.run([ROOT / "hack/install", "missing", part], capture_output=True, text=True)
    if check.returncode:
        reason = f"no {part} here: {check.stdout.strip()}"
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    subprocess.run([ROOT / "hack/install", part], check=True)
