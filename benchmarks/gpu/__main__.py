"""Compares the built-in engine's GPU path with transformers, and times it. It needs no network."""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tiny", action="store_true", help="a tiny model on the CPU, in Triton's interpreter"
    )
    tiny = parser.parse_args().tiny
    # These are read when the libraries are imported.
    os.environ.update(TRITON_INTERPRET=str(int(tiny)), HF_HUB_OFFLINE="1", HF_HUB_DISABLE_PROGRESS_BARS="1")
    import torch

    if not (tiny or torch.cuda.is_available()):
        sys.exit("torch finds no GPU. To try the report on a CPU, pass --tiny: make gpu-report ARGS=--tiny")
    from benchmarks.gpu.report import Report

    # The largest shape writes 21 GB. TMPDIR says where.
    with TemporaryDirectory() as scratch:
        report = Report(Path(scratch), tiny=tiny)
        report.compare()
        report.time()
    sys.exit(f"\nFailed: {', '.join(report.failures)}" if report.failures else 0)


if __name__ == "__main__":
    main()
