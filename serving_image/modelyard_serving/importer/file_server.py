"""Serves an adapter's files to the running pods, which cannot mount its volume."""

import os
from fnmatch import fnmatch
from pathlib import Path

from aiohttp import web

from modelyard.errors import ModelError
from modelyard_common.launch import SPEC_VARIABLE, Failure, FileServerSpec
from modelyard_serving.store.confinement import check_confined
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.lora_config import CONFIG, weights_file
from modelyard_serving.store.record import RECORD, read_record

# A training run leaves checkpoints and an optimizer's state beside these, which are far larger.
TOKENIZER_FILES = (
    *("tokenizer*.json", "*.model", "vocab.*", "merges.txt", "special_tokens_map.json", "added_tokens.json"),
    *("chat_template.jinja", "additional_chat_templates/*.jinja"),
)


def _names(folder: Path) -> list[str]:
    check_confined(folder)
    files = Folder(folder)
    if (record := read_record(folder)) and record.files:
        return [name for name in (RECORD, *record.files) if name in files.names]
    own = (
        name
        for name in sorted(files.names)
        if any(fnmatch(name, one) and name.count("/") == one.count("/") for one in TOKENIZER_FILES)
    )
    return [name for name in (CONFIG, weights_file(files), *own) if name in files.names]


def file_server(spec: FileServerSpec) -> web.Application:
    """Answers /TOKEN with the files' names, and /TOKEN/NUMBER with a file."""
    folder, names = Path(spec.folder), list[str]()

    async def listing(_: web.Request) -> web.Response:
        try:
            names[:] = _names(folder)
        except ModelError as error:
            raise web.HTTPUnprocessableEntity(text=Failure.of(error).model_dump_json()) from None
        return web.json_response(names)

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
