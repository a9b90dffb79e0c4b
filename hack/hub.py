"""A small Hugging Face mirror over a local hub cache, for pods that have no route out."""

import argparse
import functools
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from huggingface_hub import constants, snapshot_download

REPO = r"(?P<repo>[^/]+(?:/[^/]+)?)"
INFO_ROUTE = re.compile(rf"/api/models/{REPO}/revision/(?P<revision>[^/]+)")
FILE_ROUTE = re.compile(rf"/{REPO}/resolve/(?P<revision>[^/]+)/(?P<file>.+)")


class Hub(ThreadingHTTPServer):
    def __init__(self, host: str, port: int, cache: Path) -> None:
        super().__init__((host, port), HubHandler)
        self.cache = cache


class HubHandler(BaseHTTPRequestHandler):
    server: Hub

    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        route = INFO_ROUTE.fullmatch(path) or FILE_ROUTE.fullmatch(path)
        if route is None:
            return self.refuse(404, "")
        repo = self.server.cache / f"models--{route['repo'].replace('/', '--')}"
        if not repo.is_dir():
            # The real hub does not tell a private repo from a missing one.
            return self.refuse(401, "")
        snapshots = {snapshot.name: snapshot for snapshot in repo.glob("snapshots/*")}
        commits = {name: ref.read_text() for name, ref in files_under(repo / "refs").items()}
        revision = unquote(route["revision"])
        snapshot = snapshots.get(commits.get(revision, revision))
        if snapshot is None:
            return self.refuse(404, "RevisionNotFound")
        files = files_under(snapshot)
        if route.re is INFO_ROUTE:
            siblings = [{"rfilename": name} for name in sorted(files)]
            return self.send_json({"id": route["repo"], "sha": snapshot.name, "siblings": siblings})
        if (file := files.get(unquote(route["file"]))) is None:
            return self.refuse(404, "EntryNotFound")
        return self.send_file(file, snapshot.name)

    def do_HEAD(self) -> None:
        self.do_GET()

    def answer(self, status: int, length: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": str(length), **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def refuse(self, status: int, code: str) -> None:
        self.answer(status, 0, {"X-Error-Code": code})

    def send_json(self, document: object) -> None:
        body = json.dumps(document).encode()
        self.answer(200, len(body), {"Content-Type": "application/json"})
        self.wfile.write(body)

    def send_file(self, file: Path, commit: str) -> None:
        size = file.stat().st_size
        headers = {"X-Repo-Commit": commit, "ETag": f'"{content_hash(file, file.stat().st_mtime_ns)}"'}
        first, last = 0, size - 1
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            first, last = int(span[1]), min(int(span[2] or last), last)
            headers["Content-Range"] = f"bytes {first}-{last}/{size}"
        self.answer(206 if span else 200, last - first + 1, headers)
        if self.command == "GET" and size:
            self.send_bytes(file, first, last - first + 1)

    def send_bytes(self, file: Path, first: int, count: int) -> None:
        with file.open("rb") as content:
            self.connection.sendfile(content, first, count)


@functools.cache
def content_hash(file: Path, _modified: int) -> str:
    # In a hub cache, a file is mostly a link to a blob that is named by its hash.
    if file.is_symlink():
        return file.resolve().name
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def files_under(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


def fetch(repo: str) -> Path:
    """Puts a repo's configs, tokenizer and safetensors weights in the hub cache."""
    patterns = ["*.json", "*.txt", "*.model", "*.jinja", "*.safetensors"]
    return Path(snapshot_download(repo, allow_patterns=patterns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fetch", metavar="REPO", help="download REPO into the cache, and do not serve")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8080)
    arguments = parser.parse_args()
    if arguments.fetch:
        print(fetch(arguments.fetch))
    else:
        Hub(arguments.host, arguments.port, Path(constants.HF_HUB_CACHE)).serve_forever()


if __name__ == "__main__":
    main()
