import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import transformers as hf
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from hack.hub import fetch
from hack.processes import eventually
from modelyard_serving.admission import batch_queue
from tests.support import tiny_tasks
from tests.support.server import in_process
from tests.support.tiny_tasks import edit_json

TEXTS = [
    f"translate English to German: {text}"
    for text in ("Hello.", "The house is small.", "Where is the old station, please?")
]


def direct(folder, texts, **options):
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    outputs = (model.generate(**tokenizer(text, return_tensors="pt"), **options)[0] for text in texts)
    return [tokenizer.decode(output, skip_special_tokens=True) for output in outputs]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_tasks.save_rewriter(tmp_path_factory.mktemp("rewriter"))


@pytest.fixture(scope="module")
def server(tiny):
    with in_process(tiny) as server:
        yield server


@pytest.mark.model
def test_concurrent_requests_share_a_batch_and_get_what_transformers_gives(monkeypatch):
    folder, rows = fetch("google/flan-t5-small"), []
    # The queue waits for all six, however slowly they come.
    monkeypatch.setattr(batch_queue, "BATCH_WAIT_SECONDS", 60)
    with in_process(folder) as server, ThreadPoolExecutor(6) as clients:
        server.app.queue._last_running = 6
        server.app.rewriter.model.get_encoder().register_forward_hook(
            lambda _, __, output: rows.append(len(output[0]))
        )
        for options in (
            {},
            {"num_beams": 3, "length_penalty": 2.0, "no_repeat_ngram_size": 2, "min_new_tokens": 4},
        ):
            # First, since transformers changes torch's defaults for all threads while it loads.
            expected = direct(folder, TEXTS, max_new_tokens=512, **options)
            answers = clients.map(
                lambda text, options=options: server.post("/rewrite", text=text, **options), TEXTS * 2
            )
            assert list(answers) == [{"text": text, "finish_reason": "stop"} for text in expected * 2]
    assert ("Haus" in expected[1], rows) == (True, [6, 6])


def test_a_seed_repeats_a_sample_and_a_temperature_of_zero_takes_the_likeliest(server, tiny):
    def rewrite(**options):
        return server.post("/rewrite", text="Hello", max_new_tokens=20, **options)["text"]

    assert (
        rewrite(temperature=50, seed=1) == rewrite(temperature=50, seed=1) != rewrite(temperature=50, seed=2)
    )
    assert [rewrite(do_sample=True, temperature=0, top_p=0.5)] == direct(tiny, ["Hello"], max_new_tokens=20)


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "x" * 5000},
        {"max_new_tokens": 10**6},
        {"min_new_tokens": 4097},
        {"num_beams": 999},
        {"tgt_lang": "deu_Latn"},
        {"streamer": 1},
    ],
    ids=lambda fields: next(iter(fields)),
)
def test_bad_input_is_refused_by_its_field(server, fields):
    assert server.refusal("/rewrite", **{"text": "Hello"} | fields)[:2] == (400, *fields)


def test_a_client_that_leaves_stops_the_work(server):
    steps = []
    with server.app.rewriter.model.register_forward_hook(lambda *_: steps.append(1)):
        with server.send("/rewrite", {"text": "", "min_new_tokens": 4000, "max_new_tokens": 4000}):
            eventually(lambda: steps)
        eventually(lambda: server.metric("requests_running") == 0)
    assert len(steps) < 4000


def seeded_reply(tokens):
    return {"text": "Hi", "min_new_tokens": tokens, "max_new_tokens": tokens, "temperature": 50, "seed": 1}


def overlapping(server, first, second, after_steps):
    """Both answers, and the steps at which a text was encoded. `second` arrives while `first` runs."""

    def step(*_):
        steps.append(1)
        if len(steps) == after_steps:
            eventually(lambda: server.metric("requests_waiting"))

    steps, encoded_at, model = [], [], server.app.rewriter.model
    with (
        model.register_forward_hook(step),
        model.get_encoder().register_forward_hook(lambda *_: encoded_at.append(len(steps))),
        ThreadPoolExecutor() as clients,
    ):
        running = clients.submit(server.post, "/rewrite", **first)
        eventually(lambda: len(steps) == after_steps)
        answer = server.post("/rewrite", **second)
        return [running.result(), answer], encoded_at


def test_a_short_reply_does_not_wait_for_a_long_one_whose_seed_still_holds(server):
    long, short = seeded_reply(300), {"text": "Hi", "max_new_tokens": 5, "temperature": 50}
    expected = server.post("/rewrite", **long)
    [answer, _], encoded_at = overlapping(server, long, short, after_steps=150)
    assert (answer, encoded_at) == (expected, [0, 150])


def test_a_reply_that_outgrows_the_one_that_it_preempted_starts_again_after_it(server):
    short, long = seeded_reply(40), seeded_reply(300)
    expected = [server.post("/rewrite", **one) for one in (short, long)]
    answers, encoded_at = overlapping(server, short, long, after_steps=30)
    assert answers == expected
    # The long one is stopped at twice the other's size, and the short one then has 10 steps left.
    assert len(encoded_at) == 3
    assert encoded_at[1] == 30 < encoded_at[2] - 10 < 130


@pytest.mark.model
def test_a_reply_is_sent_when_it_ends_and_not_when_its_batch_does():
    def step(_, __, output):
        rows.append(len(output.logits))
        if len(rows) == 1:
            eventually(lambda: server.metric("requests_waiting") == 2)
        if rows.count(2) == 6:
            eventually(short.done)

    folder, rows = fetch("google/flan-t5-small"), []
    texts = [TEXTS[0], TEXTS[2]]
    with in_process(folder) as server, ThreadPoolExecutor() as clients:
        server.app.rewriter.model.register_forward_hook(step)
        clients.submit(server.post, "/rewrite", text="Hi", max_new_tokens=1)
        eventually(lambda: rows)
        short, long = (clients.submit(server.post, "/rewrite", text=text) for text in texts)
        assert [one.result()["text"] for one in (short, long)] == direct(folder, texts, max_new_tokens=512)
    assert rows.count(2) > 6


@pytest.mark.slow
def test_compiled_it_pads_to_a_few_lengths_and_gives_the_same(tiny, compiled_graphs):
    texts, lengths = ["a" * length for length in (3, 31, 32, 200, 600)], []
    with in_process(tiny, compile=True) as server:
        server.app.rewriter.model.register_forward_pre_hook(
            lambda _, __, inputs: lengths.append(inputs["attention_mask"].shape[1]), with_kwargs=True
        )
        answers = [server.post("/rewrite", text=text, max_new_tokens=1)["text"] for text in texts]
        assert server.http.get("/info").json()["compile"] == "ready"
    assert (answers, lengths) == (direct(tiny, texts, max_new_tokens=1), [32, 32, 64, 256, 601])
    assert compiled_graphs


def test_a_marian_model_whose_tokenizer_is_written_in_python(tmp_path):
    folder = tiny_tasks.save_marian(tmp_path, TEXTS)
    with in_process(folder) as server:
        answers = [server.post("/rewrite", text=text, max_new_tokens=8)["text"] for text in TEXTS]
        assert server.refusal("/rewrite", text="Hello. " * 200)[:2] == (400, "text")
    assert answers == direct(folder, TEXTS, max_new_tokens=8) != [""] * 3


@pytest.mark.parametrize("file", ["generation_config.json", "config.json"])
def test_the_models_own_length_and_prefix_apply_and_a_cut_reply_says_so(tiny, tmp_path, file):
    folder = shutil.copytree(tiny, tmp_path / "model")
    edit_json(folder / file, max_length=9, no_repeat_ngram_size=1)
    edit_json(folder / "config.json", prefix="fix: ")
    if file == "config.json":
        (folder / "generation_config.json").unlink()
    [expected] = direct(tiny, ["fix: Hello"], max_length=9, no_repeat_ngram_size=1)
    with in_process(folder) as server:
        for text in ("Hello", "fix: Hello"):
            assert server.post("/rewrite", text=text) == {"text": expected, "finish_reason": "length"}
        assert server.metric("prompt_tokens_total") == 2 * (1 + len("fix: Hello"))


def test_a_long_text_is_cut_only_on_request(server, tiny):
    answer = server.post("/rewrite", text="Hello" * 2000, truncate_prompt_tokens=8, max_new_tokens=5)
    assert [answer["text"]] == direct(tiny, ["HelloHe"], max_new_tokens=5)


def test_a_model_of_many_languages_is_told_which_to_read_and_to_write(tmp_path):
    torch.manual_seed(0)
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "\u2581", *"abcdefgh"]
    tokenizer = hf.NllbTokenizer(
        {piece: number for number, piece in enumerate(pieces)}, [], src_lang="fra_Latn"
    )
    sizes = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "init_std": 1.0}
    model = hf.M2M100ForConditionalGeneration(hf.M2M100Config(vocab_size=len(tokenizer), **sizes)).eval()
    for part in (tokenizer, model):
        part.save_pretrained(tmp_path)
    with in_process(tmp_path) as server:
        given = []
        server.app.rewriter.model.get_encoder().embed_tokens.register_forward_pre_hook(
            lambda _, inputs: given.append(inputs[0][0].tolist())
        )
        assert server.refusal("/rewrite", text="a bad cab")[:2] == (400, "tgt_lang")
        assert server.refusal("/rewrite", text="a bad cab", tgt_lang="de")[:2] == (400, "tgt_lang")
        written = []
        server.app.rewriter.model.get_decoder().embed_tokens.register_forward_pre_hook(
            lambda _, inputs: written.append(int(inputs[0][0, -1]))
        )
        for source in ("ita_Latn", None):
            server.post("/rewrite", text="a bad cab", src_lang=source, tgt_lang="deu_Latn", max_new_tokens=2)
    assert tokenizer.convert_ids_to_tokens([one[0] for one in given]) == ["ita_Latn", "fra_Latn"]
    assert tokenizer.convert_ids_to_tokens(written) == ["</s>", "deu_Latn"] * 2
