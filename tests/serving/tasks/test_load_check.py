"""No task is served with a weight that its files did not give."""

import shutil
from functools import partial

import pytest
import torch
import transformers as hf
from sentence_transformers import SentenceTransformer

from modelyard.errors import ModelError
from modelyard.tasks import Task
from modelyard_serving.models.pretrained import check_checkpoint, load_pretrained
from tests.support import engines, tiny_models, tiny_tasks
from tests.support.server import in_process
from tests.support.tiny_tasks import edit_json, edit_weights

HEADED = hf.BertForSequenceClassification
DAMAGES = {
    "missing": lambda _name, _weight: {},
    "renamed": lambda name, weight: {f"{name}_of_another_kind": weight},
    "misshapen": lambda name, weight: {name: weight[:-1].clone()},
}
# How to save each task's model, and a weight that it uses.
TASKS = {
    "text": (lambda folder: tiny_models.save("qwen3", folder), "layers.1.mlp.up_proj.weight"),
    "rewriter": (tiny_tasks.save_rewriter, "decoder.final_layer_norm.weight"),
    "embedding": (tiny_tasks.save_embedder, "layer.1.output.LayerNorm.bias"),
    "rerank": (partial(tiny_tasks.save_bert, kind=HEADED, num_labels=1), "classifier.weight"),
    "classification": (partial(tiny_tasks.save_bert, kind=HEADED, num_labels=3), "pooler.dense.bias"),
    "depth": (tiny_tasks.save_depth, "head.conv1.weight"),
}


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("task", TASKS)
def test_a_weight_that_the_checkpoint_does_not_give_is_named(task, damage, tmp_path):
    save, name = TASKS[task]
    edit_weights(save(tmp_path), name, DAMAGES[damage])
    with pytest.raises(ModelError, match=f"lacks a weight .*{name}"), in_process(tmp_path):
        pass


def test_a_text_model_with_only_another_kind_of_tokenizers_files_is_refused(tmp_path):
    for file in tiny_models.save("qwen3", tmp_path).glob("tokenizer*"):
        file.unlink()
    (tmp_path / "vocab.txt").write_text("a\nb\n")
    with pytest.raises(ModelError, match="no vocabulary"), in_process(tmp_path):
        pass


def test_a_draft_model_is_checked_too(tiny_llama, tmp_path):
    edit_weights(draft := shutil.copytree(tiny_llama, tmp_path / "draft"), "model.norm.weight")
    with pytest.raises(ModelError, match=r"model\.norm\.weight"):
        engines.load(tiny_llama, draft=draft, speculation={"method": "draft", "modelRef": "draft"})


@pytest.mark.parametrize(
    ("part", "words"), [("layers.1.self_attn.q_proj", "q_proj"), ("layers.0.mlp.experts.1.up_proj", "expert")]
)
def test_a_checkpoint_for_vllm_is_checked_by_its_headers(part, words, tmp_path):
    check_checkpoint(str(tiny_models.save("qwen3_moe", tmp_path)))
    edit_weights(tmp_path, part)
    with pytest.raises(ModelError, match=words):
        check_checkpoint(str(tmp_path))


def test_a_quantized_one_may_have_other_tensors_for_a_layer_but_not_none(tmp_path):
    def pack(name, weight):
        return {name.replace(".weight", ".qweight"): weight[:, :8].int()}

    edit_weights(tiny_models.save("qwen3", tmp_path), "_proj.weight", pack)
    edit_json(tmp_path / "config.json", quantization_config={"quant_method": "awq", "bits": 4})
    check_checkpoint(str(tmp_path))
    edit_weights(tmp_path, "layers.1.mlp.down_proj")
    with pytest.raises(ModelError, match=r"a weight .*layers\.1\.mlp\.down_proj"):
        check_checkpoint(str(tmp_path))


def test_an_embedder_may_lack_the_pooler_that_it_never_reads(tmp_path):
    expected = SentenceTransformer(str(tiny_tasks.save_embedder(tmp_path))).encode("a cat")
    edit_weights(tmp_path, "pooler")
    with in_process(tmp_path) as server:
        [answer] = server.post("/v1/embeddings", input="a cat")["data"]
    assert answer["embedding"] == pytest.approx(expected, abs=1e-5)


def test_an_llm_reranker_may_not_lack_its_output_layer(tmp_path):
    edit_weights(tiny_tasks.save_llm(tmp_path), "lm_head")
    with pytest.raises(ModelError, match="lm_head"), in_process(tmp_path, task=Task.RERANK):
        pass


def test_a_depth_model_may_lack_a_layer_that_it_never_runs(tmp_path):
    def depth():
        model = load_pretrained(hf.AutoModelForDepthEstimation, str(tmp_path), torch.float32, False)
        return model(torch.linspace(0, 1, 3 * 56 * 56).view(1, 3, 56, 56)).predicted_depth

    tiny_tasks.save_depth(tmp_path)
    expected = depth()
    edit_weights(tmp_path, "fusion_stage.layers.0.residual_layer1")
    assert torch.equal(depth(), expected)


def test_pegasus_may_lack_the_position_tables_that_follow_from_its_config(tmp_path):
    sizes = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "vocab_size": 32}
    whole = hf.PegasusForConditionalGeneration(hf.PegasusConfig(**sizes))
    whole.save_pretrained(tmp_path)
    edit_weights(tmp_path, "embed_positions")
    model = load_pretrained(hf.AutoModelForSeq2SeqLM, str(tmp_path), torch.float32, False)
    assert torch.equal(model.get_encoder().embed_positions.weight, whole.get_encoder().embed_positions.weight)
