import base64
import json
import shutil
import subprocess
import sys
from io import BytesIO
from typing import ClassVar

import numpy as np
import pytest
import torch
import transformers
import trimesh
from PIL import Image
from trimesh.exchange.gltf import load_glb

from modelyard.errors import ModelError
from modelyard_serving.apps.image2mesh import Body, DepthRelief, Image2Mesh, Mesh
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.models.depth import DepthEstimator
from modelyard_serving.store.folder import Folder
from tests.support import tiny_tasks
from tests.support.machine import ROOT
from tests.support.server import in_process, run
from tests.support.tiny_vision import encoded, noise

PICTURE = noise(0, (128, 64))
PICTURE.paste("red", (0, 0, 16, 16))
IMAGE = base64.b64encode(encoded(PICTURE)).decode()
TRIANGLE = {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [[0, 1, 2]], "colours": [[9, 9, 9]] * 3}


def arrays(answer):
    kinds = {"vertices": "<f4", "faces": "<i4", "colours": "u1"}
    return [
        np.frombuffer(base64.b64decode(answer[name]), kind).reshape(-1, 3) for name, kind in kinds.items()
    ]


def faces_the_viewer(vertices, faces):
    return (trimesh.Trimesh(vertices, faces, process=False).face_normals[:, 2] > 0).all()


@pytest.mark.parametrize(("kind", "sign"), [("relative", 1), ("metric", -1)])
def test_a_relief_has_the_images_frame_and_colours_and_what_is_near_stands_out(tmp_path, kind, sign):
    folder = tiny_tasks.save_depth(tmp_path, depth_estimation_type=kind)
    with in_process(folder, options={"depth": 0.5}) as server:
        answer = server.post("/mesh", image=IMAGE, resolution=16)
        glb = server.http.post(
            "/mesh", json={"image": IMAGE, "resolution": 16}, headers={"Accept": "model/gltf-binary"}
        )
        assert (
            len(
                arrays(server.post("/mesh", image=base64.b64encode(encoded(noise(0, (4000, 1)))).decode()))[0]
            )
            == 512
        )
    vertices, faces, colours = arrays(answer)
    assert (answer["params"], faces_the_viewer(vertices, faces)) == ({"resolution": 16, "depth": 0.5}, True)
    np.testing.assert_allclose(trimesh.Trimesh(vertices, faces).bounds, [[-0.5, -0.25, 0], [0.5, 0.25, 0.5]])
    assert colours[np.argmax(vertices[:, 1] - vertices[:, 0])].tolist() == [255, 0, 0]

    depth = transformers.pipeline("depth-estimation", folder)(PICTURE)["predicted_depth"]
    coarse = torch.nn.functional.adaptive_avg_pool2d(depth[None], (8, 16)).flatten()
    assert sign * np.corrcoef(coarse, vertices[:, 2])[0, 1] > 0.9

    loaded = trimesh.load_mesh(BytesIO(glb.content), "glb", process=False)
    assert glb.headers["content-type"] == "model/gltf-binary"
    np.testing.assert_array_equal(loaded.vertices, vertices)
    np.testing.assert_array_equal(loaded.faces, faces)
    [read] = load_glb(BytesIO(glb.content))["geometry"].values()
    linear = read["vertex_colors"]
    shown = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    np.testing.assert_array_equal(np.rint(255 * shown), colours)


def test_a_depth_that_is_not_a_number_is_blamed_on_the_model(tmp_path):
    with in_process(tiny_tasks.save_depth(tmp_path)) as server:
        server.app.estimator.model.head.register_forward_hook(lambda _, __, depth: depth * np.nan)
        status, _, message = server.refusal("/mesh", image=IMAGE)
    assert (status, "try bfloat16" in message) == (500, True)


class OwnRelief(DepthRelief):
    def make_mesh(self, picture, options):
        return super().make_mesh(picture, options)


def test_a_large_image_is_scaled_down_before_its_turn_unless_an_app_has_its_own_code(tmp_path, monkeypatch):
    folder, sizes, meshes, nearness = tiny_tasks.save_depth(tmp_path), [], [], DepthEstimator.nearness
    photo = base64.b64encode(encoded(PICTURE.resize((3000, 2000)))).decode()

    def noting_the_size(self, image, *grid):
        sizes.append(image.size)
        return nearness(self, image, *grid)

    for app in (None, f"{__name__}:OwnRelief"):
        with in_process(folder, app) as server, monkeypatch.context() as patch:
            patch.setattr(DepthEstimator, "nearness", noting_the_size)
            meshes.append(arrays(server.post("/mesh", image=photo, resolution=30)))
    assert sizes == [(1024, 683), (3000, 2000)]
    for scaled, whole, tolerance in zip(*meshes, (0.01, 0, 3), strict=True):
        np.testing.assert_allclose(scaled.astype(float), whole, atol=tolerance)


def test_when_compiling_fails_it_says_so_and_runs_eagerly(tmp_path, compiled_graphs):
    torch.compiler.set_stance(force_backend=lambda *_: 1 / 0)
    with in_process(tiny_tasks.save_depth(tmp_path), compile=True) as server:
        assert "ZeroDivisionError" in server.http.get("/info").json()["compile"]
        assert faces_the_viewer(*arrays(server.post("/mesh", image=IMAGE))[:2])


class Obedient(Image2Mesh):
    """Makes whatever mesh it is told to."""

    class Options(Body):
        changes: dict = {}  # noqa: RUF012
        terabytes: int = 0

    minimum_vram, keeps_alpha = "12Gi", True
    seen: ClassVar = []

    def load(self):
        self.word = (self.spec.config.options or {}).get("word")

    def make_mesh(self, picture, options):
        self.seen.append(picture.mode)
        torch.empty(options.terabytes * 2**40, dtype=torch.uint8)
        return Mesh(**TRIANGLE | options.changes, params={"word": self.word})


class Unfinished(Image2Mesh):
    def load(self):
        raise AssertionError


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "weights/deep").mkdir(parents=True)
    for name in ("weights/deep/model.ckpt", "config.yaml", "README.md", "teaser.gif"):
        (folder / name).write_text("1234")
    return folder


@pytest.fixture(scope="module")
def server(own):
    with in_process(own, f"{__name__}:Obedient", options={"word": "mine"}) as server:
        yield server


def test_an_app_of_ones_own_says_its_task_and_vram_and_gets_all_the_files(own):
    facts, names = inspect(Folder(own), None, f"{__name__}:Obedient")
    assert (facts.task, facts.minimum_vram_bytes, facts.weight_bytes) == ("image2mesh", 12 * 2**30, 4)
    assert names == ["config.yaml", "weights/deep/model.ckpt"]


@pytest.mark.parametrize(
    ("app", "task", "words"),
    [
        ("absent:App", None, "No module named 'absent'"),
        ("json:JSONDecoder", None, "no subclass"),
        (f"{__name__}:Unfinished", None, "lacks make_mesh"),
        (f"{__name__}:Obedient", "rerank", "is one for image2mesh"),
    ],
)
def test_a_wrong_app_is_explained_before_any_download(own, app, task, words):
    with pytest.raises(ModelError, match=words):
        inspect(Folder(own), task, app)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"vertices": [[0, 0]] * 3}, "vertices has the shape (3, 2)"),
        ({"vertices": [[0, 0, 1e300]] * 3}, "not finite"),
        ({"faces": [[0, 1, 3]]}, "outside 0 to 2"),
        ({"faces": [[0, 1, -1]]}, "outside 0 to 2"),
        ({"faces": []}, "faces has the shape"),
        ({"colours": [[0.5] * 3] * 3}, "colours has the type float"),
        ({"colours": [[0] * 3]}, "for each vertex"),
    ],
)
def test_a_mesh_that_is_not_valid_is_never_sent(server, changes, words):
    status, _, message = server.refusal("/mesh", image=IMAGE, changes=changes)
    assert (status, words in message) == (500, True), message


def test_bad_input_is_refused_before_any_compute(server):
    before = len(Obedient.seen)
    for fields in ({"image": "@"}, {"image": "AAAA"}, {"colour": 1, "image": IMAGE}):
        assert server.refusal("/mesh", **fields)[:2] == (400, next(iter(fields)))
    assert len(Obedient.seen) == before


def test_running_out_of_memory_fails_that_one_request(server):
    status, _, message = server.refusal("/mesh", image=IMAGE, terabytes=2**16)
    assert (status, "out of memory" in message) == (413, True)
    clear = base64.b64encode(encoded(Image.new("LA", (2, 2)))).decode()
    assert (server.post("/mesh", image=clear)["params"]["word"], Obedient.seen[-1]) == ("mine", "RGBA")


def test_memory_beyond_the_pods_limit_is_refused_and_not_granted(tmp_path):
    (tmp_path / "memory.max").write_text(f"{500 * 2**20}\n")
    program = (
        "import sys, pathlib, modelyard_serving.memory as own;"
        "own.limit_allocations(pathlib.Path(sys.argv[1]));"
        "print(len(bytes(200 * 2**20)), flush=True); bytes(500 * 2**20)"
    )
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert (int(done.stdout), done.stderr.split()[-1]) == (200 * 2**20, "MemoryError")


@pytest.mark.slow
def test_the_example_app_runs_with_no_cluster(tmp_path):
    example = shutil.copytree(ROOT / "examples/own-app", tmp_path / "example") / "medallion.yaml"
    volume = json.dumps({"claimName": "unused", "path": str(tiny_tasks.save_depth(tmp_path / "model"))})
    example.write_text(example.read_text().replace("huggingFace: ", f"volume: {volume} #"))
    with run(example, tmp_path) as server:
        answer = server.post("/mesh", image=IMAGE)
    assert (answer["params"], faces_the_viewer(*arrays(answer)[:2])) == ({"rings": 64, "spokes": 256}, True)
