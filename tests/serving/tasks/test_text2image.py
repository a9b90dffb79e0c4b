import base64
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import diffusers
import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file, save_file

from hack.processes import eventually
from modelyard.errors import ModelError
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.folder import Folder
from tests.support import tiny_tasks
from tests.support.server import in_process
from tests.support.tiny_vision import data_url, encoded, noise

ASKED = {"prompt": "A fox", "steps": 3, "guidance": 2.5, "size": 64, "seed": 7}


@pytest.fixture(scope="module", params=["unet", "transformer"])
def folder(request, tmp_path_factory):
    return tiny_tasks.save_pipeline(request.param, tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="module")
def server(folder):
    with in_process(folder, options={"steps": 2, "size": 48}) as server:
        yield server


@pytest.fixture
def unet(tmp_path):
    return tiny_tasks.save_pipeline("unet", tmp_path / "model")


def opened(text):
    return Image.open(BytesIO(base64.b64decode(text)))


def direct(folder, kind=diffusers.AutoPipelineForText2Image, tiled=False, seed=7, variant=None, **options):
    pipeline = kind.from_pretrained(folder, variant=variant)
    if tiled:
        pipeline.vae.enable_tiling()
    usual = {"num_inference_steps": 3, "guidance_scale": 2.5, "width": 64, "height": 64}
    return (
        pipeline("A fox", generator=torch.Generator().manual_seed(seed), **usual | options)
        .images[0]
        .tobytes()
    )


def test_an_image_is_the_pipelines_own_pixel_for_pixel(server, folder):
    answer = server.post("/generate", **ASKED)
    picture = opened(answer.pop("image"))
    assert (picture.format, picture.tobytes()) == ("PNG", direct(folder))
    assert answer.pop("duration_s") > 0
    assert answer == {"width": 64, "height": 64, "steps": 3, "guidance": 2.5, "seed": 7}


def test_a_reference_is_turned_upright_and_shrunk_and_gives_its_shape(server, folder):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = noise(0, (200, 100))
    answer = server.post("/generate", **ASKED, strength=0.7, image=data_url(encoded(photo, exif=exif)))
    start = photo.transpose(Image.Transpose.ROTATE_270).resize((32, 64), Image.Resampling.LANCZOS)
    expected = direct(folder, diffusers.AutoPipelineForImage2Image, image=start, strength=0.7, width=32)
    assert (answer["width"], answer["height"], opened(answer["image"]).tobytes()) == (32, 64, expected)


def test_defaults_come_from_the_config_and_the_seed_that_was_drawn_repeats_the_image(server):
    first = server.post("/generate", prompt="A fox " * 100, truncate=True)
    assert (first["width"], first["steps"], first["guidance"], first["truncated_prompt_tokens"] > 0) == (
        48,
        2,
        4.0,
        True,
    )
    again = server.post("/generate", prompt="A fox " * 100, truncate=True, seed=first["seed"])
    assert again["image"] == first["image"]


def test_the_openai_client_generates_and_edits(server, folder):
    options = {"prompt": "A fox", "extra_body": {"steps": 3, "guidance": 2.5, "seed": 7}}
    made = server.openai.images.generate(
        model="any", size="64x32", n=2, response_format="b64_json", **options
    )
    assert [opened(one.b64_json).tobytes() for one in made.data] == [
        direct(folder, height=32, seed=seed) for seed in (7, 8)
    ]
    file = ("start.jpg", encoded(noise(0, (32, 48)).convert("CMYK"), "JPEG"))
    for image in (file, [file]):
        [edited] = server.openai.images.edit(image=image, output_format="webp", n=1, **options).data
        assert (opened(edited.b64_json).format, opened(edited.b64_json).size) == ("WEBP", (32, 48))


@pytest.mark.parametrize(
    ("path", "fields", "status"),
    [
        ("/generate", {"size": 100_000}, 400),
        ("/generate", {"steps": 0}, 400),
        ("/generate", {"steps": 10**6}, 400),
        ("/generate", {"strength": 0.5}, 400),
        ("/generate", {"strength": 0.01, "image": data_url(encoded(noise(0)))}, 400),
        ("/generate", {"image": "not base64!"}, 400),
        ("/generate", {"image": base64.b64encode(b"no picture").decode()}, 400),
        ("/generate", {"image": data_url(encoded(Image.new("1", (9000, 9000))))}, 413),
        ("/generate", {"sampler": "euler"}, 400),
        ("/v1/images/generations", {"size": "large"}, 400),
        ("/v1/images/generations", {"response_format": "url"}, 501),
        ("/v1/images/generations", {"width": 64}, 400),
        ("/v1/images/generations", {"scheduler": "euler"}, 501),
        ("/v1/images/edits", {"size": "64x64", "image": data_url(encoded(noise(0, (64, 32))))}, 400),
        ("/generate", {"negative_prompt": "Red", "guidance": 1}, 400),
        ("/generate", {"negative_prompt": "Red " * 600}, 400),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_by_its_field(server, path, fields, status):
    assert server.refusal(path, prompt="A fox", **fields)[:2] == (status, next(iter(fields)))


def test_a_negative_prompt_is_used_or_refused(server, folder):
    if "unet" in folder.name:
        picture = opened(server.post("/generate", **ASKED, negative_prompt="Red")["image"])
        assert picture.tobytes() == direct(folder, negative_prompt="Red") != direct(folder)
    else:
        assert server.refusal("/generate", **ASKED, negative_prompt="Red")[:2] == (400, "negative_prompt")


def test_a_size_that_the_model_cannot_make_is_cut_from_the_next_one_up(server, folder):
    [made] = server.post("/v1/images/generations", **ASKED | {"size": "60x62"})["data"]
    whole = Image.frombytes("RGB", (64, 64), direct(folder))
    assert opened(made["b64_json"]).tobytes() == whole.crop((2, 1, 62, 63)).tobytes()


def test_an_edit_keeps_the_images_size_or_has_the_one_that_was_asked_for(server):
    edit = ASKED | {"image": data_url(encoded(noise(0, (45, 30))))}
    sizes = [server.post("/v1/images/edits", **edit | {"size": size})["size"] for size in ("auto", "90x60")]
    assert sizes == ["45x30", "90x60"]


def test_diffusers_names_for_steps_and_guidance_are_applied(server, folder):
    asked = {"prompt": "A fox", "size": "64x64", "seed": 7, "num_inference_steps": 3, "guidance_scale": 2.5}
    [made] = server.post("/v1/images/generations", **asked)["data"]
    assert opened(made["b64_json"]).tobytes() == direct(folder)
    assert server.refusal("/v1/images/generations", **asked, cfg_scale=7)[:2] == (400, "cfg_scale")


def test_a_prompt_that_the_model_cannot_read_whole_is_refused(server, folder):
    status, param, message = server.refusal("/generate", prompt="A fox " * 600)
    limit = 77 if "unet" in folder.name else 512
    assert (status, param, f"the limit is {limit}." in message) == (400, "prompt", True)


def test_an_image_that_is_not_a_number_is_an_error_and_not_black(server):
    with server.app.pipelines.from_text.vae.decoder.register_forward_hook(lambda _, __, out: out * np.nan):
        status, _, message = server.refusal("/generate", **ASKED)
    assert (status, "not a number" in message) == (500, True)


def change_json(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_the_default_size_is_the_models_own_also_in_a_repo_saved_for_edits(unet):
    change_json(unet / "unet/config.json", sample_size=4)
    change_json(unet / "model_index.json", _class_name="StableDiffusionImg2ImgPipeline")
    with in_process(unet) as server:
        picture = opened(server.post("/generate", prompt="A fox", steps=3, guidance=2.5, seed=7)["image"])
    assert (picture.size, picture.tobytes()) == ((32, 32), direct(unet, width=32, height=32))


def test_guidance_is_refused_by_a_model_that_has_none(tmp_path):
    folder = tiny_tasks.save_pipeline("transformer", tmp_path)
    change_json(folder / "transformer/config.json", guidance_embeds=False)
    with in_process(folder) as server:
        assert server.refusal("/generate", **ASKED)[:2] == (400, "guidance")
        assert server.post("/generate", **ASKED | {"guidance": 0})["guidance"] is None


@pytest.mark.parametrize("component", ["unet", "vae", "text_encoder"])
def test_a_component_that_lacks_a_weight_is_refused(unet, component):
    [file] = (unet / component).glob("*.safetensors")
    weights = {name: one.clone() for name, one in load_file(file).items()}
    del weights[max(weights)]
    save_file(weights, file, {"format": "pt"})
    with pytest.raises(ModelError, match=f"of {component} lacks a weight"), in_process(unet):
        pass


def test_a_pipeline_that_needs_a_mask_is_refused(unet):
    change_json(unet / "model_index.json", _class_name="StableDiffusionInpaintPipeline")
    with pytest.raises(ModelError, match="from a prompt alone"), in_process(unet):
        pass


def test_a_client_that_leaves_stops_the_work_between_steps(server):
    pipeline, steps = server.app.pipelines.from_text, []
    denoiser = pipeline.components.get("unet") or pipeline.transformer
    with denoiser.register_forward_hook(lambda *_: steps.append(1)):
        with server.send("/v1/images/generations", {"prompt": "", "steps": 200, "n": 10}):
            eventually(lambda: steps)
            assert server.http.get("/healthz").status_code == 200
        eventually(lambda: server.metric("requests_running", "requests_waiting") == 0)
    assert len(steps) < 200


def test_a_small_image_is_made_between_a_large_ones_steps_and_neither_changes(server, folder):
    def generated(size, **fields):
        [made] = server.post("/v1/images/generations", **ASKED | {"size": size} | fields)["data"]
        return opened(made["b64_json"]).tobytes()

    def before_step(_, arguments, named):
        sizes.append((arguments[0] if arguments else named["hidden_states"]).numel())
        if len(sizes) == 1:
            eventually(lambda: server.metric("requests_waiting"))

    pipeline, sizes = server.app.pipelines.from_text, []
    denoiser = pipeline.components.get("unet") or pipeline.transformer
    with denoiser.register_forward_pre_hook(before_step, with_kwargs=True), ThreadPoolExecutor() as pool:
        large = pool.submit(generated, "528x32")
        eventually(lambda: sizes)
        assert generated("64x64", steps=2, guidance=7) == direct(
            folder, num_inference_steps=2, guidance_scale=7
        )
        assert large.result() == direct(folder, tiled=True, width=528, height=32)
    assert [size == sizes[0] for size in sizes] == [True, False, False, True, True]


def test_a_large_image_is_decoded_in_tiles(unet):
    with in_process(unet) as server:
        [made] = server.post("/v1/images/generations", **ASKED | {"size": "528x16"})["data"]
    size = {"width": 528, "height": 16}
    assert opened(made["b64_json"]).tobytes() == direct(unet, tiled=True, **size) != direct(unet, **size)


@pytest.mark.slow
def test_compile_covers_the_denoiser_and_the_text_encoder_and_not_the_vae(unet, compiled_graphs):
    with in_process(unet, compile=True, options={"size": 64}) as server:
        graphs, parts = len(compiled_graphs), server.app.pipelines.from_text.components
        picture = opened(server.post("/generate", **ASKED)["image"])
        assert server.http.get("/info").json()["compile"] == "ready"
    assert [name for name, part in parts.items() if getattr(part, "_compiled_call_impl", None)] == [
        "text_encoder",
        "unet",
    ]
    assert (picture.tobytes(), len(compiled_graphs), graphs >= 2) == (direct(unet), graphs, True)


def test_the_import_takes_one_copy_of_each_component_and_nothing_else(unet):
    needed = sorted(str(path.relative_to(unet)) for path in unet.rglob("*") if path.is_file())
    tiny_tasks.save_pipeline("unet", unet, variant="fp16")
    (unet / "vae_decoder").mkdir()
    clutter = [
        "README.md",
        "sample.png",
        "v1-5-pruned.safetensors",
        "vae_decoder/config.json",
        "unet/model.onnx",
    ]
    for name in (
        *clutter,
        "unet/diffusion_pytorch_model.bin",
        "unet/diffusion_pytorch_model.non_ema.safetensors",
    ):
        (unet / name).write_text("clutter")
    facts, names = inspect(Folder(unet), None)
    assert (facts.task, sorted(names)) == ("text2image", needed)
    parts = diffusers.DiffusionPipeline.from_pretrained(unet).components.values()
    assert facts.parameters == sum(
        part.num_parameters() for part in parts if isinstance(part, torch.nn.Module)
    )
    shutil.rmtree(unet / "vae")
    with pytest.raises(ModelError, match="lacks the folder vae"):
        inspect(Folder(unet), None)


def test_a_pipeline_that_has_only_a_sharded_variant_is_served(tmp_path):
    folder = tiny_tasks.save_pipeline("unet", tmp_path, variant="fp16", max_shard_size="40KB")
    assert len(inspect(Folder(folder), None)[1]) == sum(path.is_file() for path in folder.rglob("*"))
    with in_process(folder) as server:
        assert opened(server.post("/generate", **ASKED)["image"]).tobytes() == direct(folder, variant="fp16")


def test_a_misspelt_option_is_named(unet):
    with (
        pytest.raises(ModelError, match=r"options: step: unknown field.*steps"),
        in_process(unet, options={"step": 4}),
    ):
        pass
