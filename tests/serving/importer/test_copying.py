"""A pod's copy of a volume, from the real file server."""

import asyncio
import os
import shutil
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from modelyard.errors import ModelError
from modelyard_common.launch import FileServerSpec
from modelyard_serving.importer.file_server import file_server
from modelyard_serving.store.copying import copy_files
from modelyard_serving.store.record import RECORD, checksum_of, read_record
from tests.support.machine import ROOT

VOLUMES = sorted(ROOT.glob("tests/stored/*/volume/model"))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def copy(source, target, token="secret", middleware=None):
    async def run():
        app = file_server(FileServerSpec(folder=str(source), token="secret", port=0))
        app.middlewares.extend(filter(None, [middleware]))
        async with TestServer(app) as server:
            await copy_files(str(server.make_url(f"/{token}")), target)

    asyncio.run(run())


@pytest.fixture
def volume(tmp_path):
    folder = shutil.copytree(VOLUMES[0], tmp_path / "volume")
    (folder / "sub dir").mkdir()
    (folder / "sub dir/é.bin").write_bytes(os.urandom(9_000_000))
    (folder / "empty").touch()
    sums = {str(name): checksum_of(folder / name) for name in contents(folder) if name != Path(RECORD)}
    (folder / RECORD).write_text(read_record(folder).model_copy(update={"files": sums}).model_dump_json())
    return folder


@pytest.mark.parametrize("stored", VOLUMES, ids=lambda path: path.parts[-3])
def test_a_volume_of_an_earlier_release_is_copied_whole(stored, tmp_path):
    copy(stored, tmp_path / "model")
    assert contents(tmp_path / "model") == contents(stored)


def test_a_broken_copy_resumes_from_its_last_byte(volume, tmp_path):
    starts = []

    @web.middleware
    async def break_once(request, handler):
        response = await handler(request)
        if getattr(response, "_path", Path()).name == "é.bin":
            starts.append(request.http_range.start)
            if len(starts) == 1:
                await (response := web.StreamResponse(headers={"Content-Length": "9000000"})).prepare(request)
                await response.write((volume / "sub dir/é.bin").read_bytes()[:8_000_000])
                await asyncio.sleep(0.3)
                request.transport.abort()
        return response

    with pytest.raises(aiohttp.ClientError):
        copy(volume, tmp_path / "model", middleware=break_once)
    assert not (tmp_path / "model").exists()
    copy(volume, tmp_path / "model", middleware=break_once)
    assert (contents(tmp_path / "model") == contents(volume), starts[1] > 4_000_000) == (True, True)


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(bytes(9_000_000)), Path.unlink])
def test_a_damaged_volume_is_noticed(volume, tmp_path, damage):
    damage(volume / "sub dir/é.bin")
    with pytest.raises(ModelError, match=r"é\.bin") as error:
        copy(volume, tmp_path / "model")
    assert (error.value.reason, (tmp_path / "model").exists()) == ("FilesDamaged", False)


def test_another_token_gets_nothing(volume, tmp_path):
    with pytest.raises(aiohttp.ClientResponseError, match="404"):
        copy(volume, tmp_path / "model", token="guess")
