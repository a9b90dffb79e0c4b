"""Earlier releases, from this repository's history. As a program, it installs one in the sandbox."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hack.control_plane import ROOT
from modelyard.resources.schema import Json

COMMITS = {"0.1.0": "46bedbb", "0.2.0": "395b5d3"}
SANDBOX = ROOT / "hack/sandbox"
# The release's code on today's packages, which saves installing them a second time.
DOCKERFILE = """
FROM localhost/modelyard-{part}
USER root
RUN rm -r /app/modelyard*
COPY sdk/ /app/
COPY {folder} /app/
RUN chmod -R a+rX /app && python3 -m compileall -q /app
USER 65532:65532
"""


def check_out(release: str, folder: Path) -> Path:
    """`release` is a version, or any commit."""
    archive = subprocess.run(
        ["git", "-C", ROOT, "archive", COMMITS.get(release, release)], check=True, stdout=subprocess.PIPE
    )
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def build_images(source: Path) -> Json:
    """Loads a checked-out release's images into the sandbox, and returns the chart's values for them."""
    values = {}
    for part, folder in {"operator": "operator", "serving": "serving_image"}.items():
        (source / "Dockerfile").write_text(DOCKERFILE.format(part=part, folder=folder))
        said = subprocess.check_output([SANDBOX, "build", f"released-{part}", source], text=True)
        repository, tag = said.split()[-1].split(":")
        values[part] = {"image": {"repository": repository, "tag": tag}}
    return values


def build_own_app(source: Path) -> str:
    """Loads the release's example of a user's image, on the image of `build_images`. Returns its name."""
    dockerfile = source / "examples/own-app/Dockerfile"
    dockerfile.write_text(dockerfile.read_text().replace("${BASE_IMAGE}", "localhost/released-serving"))
    return subprocess.check_output([SANDBOX, "build", "released-app", dockerfile.parent], text=True).split()[
        -1
    ]


def install(release: str) -> None:
    """`hack/sandbox up` goes back to this tree."""
    helm: list[str | Path] = [SANDBOX, "exec", "--", "helm", "--namespace", "modelyard"]
    hub = json.loads(subprocess.check_output([*helm, "get", "values", "modelyard", "-o=json"]))["huggingFace"]
    with TemporaryDirectory(dir=ROOT / ".sandbox") as folder:
        values = build_images(source := check_out(release, Path(folder))) | {"huggingFace": hub}
        command = [*helm, "upgrade", "modelyard", source / "helm/modelyard", "--wait", "-f", "-"]
        subprocess.run(command, input=json.dumps(values), text=True, check=True)


if __name__ == "__main__":
    install(sys.argv[1])
