"""Serves a volume's files to the pods that cannot mount it: those on other nodes, and those that run."""

import asyncio
import os
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from aiohttp import web

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.launch import SPEC_VARIABLE, Failure, FileServerSpec
from modelyard_serving.store.confinement import check_confined
from modelyard_serving.store.files import stays_inside
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.lora_config import CONFIG, weights_file
from modelyard_serving.store.record import RECORD, FileChecksum, checksum_of, read_record

# A training run leaves checkpoints and an optimizer's state beside these, which are far larger.
TOKENIZER_FILES = (
    *("tokenizer*.json", "*.model", "vocab.*", "merges.txt", "special_tokens_map.json", "added_tokens.json"),
    *("chat_template.jinja", "additional_chat_templates/*.jinja"),
)


def _adapter_names(files: Folder) -> list[str]:
    own = (
        name
        for name in sorted(files.names)
        if any(fnmatch(name, one) and name.count("/") == one.count("/") for one in TOKENIZER_FILES)
    )
    return [name for name in (CONFIG, weights_file(files), *own) if name in files.names]


@cache
def _checksum(path: Path, _modified: int) -> FileChecksum:
    return checksum_of(path)


def _checksums(folder: Path) -> dict[str, FileChecksum]:
    """They are the download's own where it recorded them, so that a copy also reveals a damaged volume."""
    check_confined(folder)
    files, record = Folder(folder), read_record(folder)
    recorded = (record.files if record else None) or {}
    missing = [name for name in recorded if not (stays_inside(name) and (folder / name).is_file())]
    if missing or (record is None and RECORD in files.names):
        raise ModelError(
            Reason.FILES_DAMAGED, f"{min(missing, default=RECORD)} cannot be read from the volume."
        )
    names = [RECORD, *(recorded or sorted(files.names))] if record else _adapter_names(files)
    return {
        name: recorded.get(name) or _checksum(folder / name, (folder / name).stat().st_mtime_ns)
        for name in names
    }


def file_server(spec: FileServerSpec) -> web.Application:
    """Answers /TOKEN with each file's name and checksum, and /TOKEN/NUMBER with a file."""
    folder, names, reading = Path(spec.folder), list[str](), asyncio.Lock()

    async def listing(_: web.Request) -> web.Response:
        try:
            async with reading:
                checksums = await asyncio.to_thread(_checksums, folder)
        except ModelError as error:
            raise web.HTTPUnprocessableEntity(text=Failure.of(error).model_dump_json()) from None
        names[:] = checksums
        return web.json_response({name: one.to_json() for name, one in checksums.items()})

    async def file(request: web.Request) -> web.StreamResponse:
        if (number := int(request.match_info["number"])) >= len(names):
            raise web.HTTPNotFound
        return web.FileResponse(folder / names[number])

    app = web.Application()
    app.add_routes(
        [web.get(f"/{spec.token}", listing), web.get(f"/{spec.token}/{{number:[0-9]{{1,6}}}}", file)]
    )
    return app


def main() -> None:
    spec = FileServerSpec.model_validate_json(os.environ[SPEC_VARIABLE])
    web.run_app(file_server(spec), port=spec.port, access_log=None, shutdown_timeout=0, print=None)


if __name__ == "__main__":
    main()
