"""Earlier releases, from this repository's history."""

import subprocess
from pathlib import Path

from hack.control_plane import ROOT

COMMITS = {"0.1.0": "46bedbb"}


def check_out(release: str, folder: Path) -> Path:
    """`release` is a version, or any commit."""
    archive = subprocess.run(
        ["git", "-C", ROOT, "archive", COMMITS.get(release, release)], check=True, stdout=subprocess.PIPE
    )
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder
