"""Files that were damaged on the volume, after their download."""

import pytest

from modelyard.errors import ModelError
from modelyard_common.launch import ServingSpec
from modelyard_serving.store.file_checks import checking_files

CHAT = {"hugging_face": {"repo": "acme/chat"}}


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[-9] ^= 1
    file.write_bytes(content)


def start(folder):
    with checking_files(ServingSpec(model="a", task="text2text", folder=str(folder), app="own:App")):
        pass


@pytest.mark.parametrize(
    "damage", [flip_a_bit, lambda file: file.write_text("cut"), lambda file: file.unlink()]
)
def test_a_server_refuses_a_damaged_file_and_the_importer_fetches_that_one_again(
    hub, fetch, snapshot, tmp_path, damage
):
    facts, folder = fetch(**CHAT), tmp_path / "volume/model"
    before = sorted(folder.rglob("*"))
    damage(folder / "model.safetensors")
    with pytest.raises(ModelError, match=r"model\.safetensors of acme/chat is not as it was") as raised:
        start(folder)
    assert raised.value.reason == "FilesDamaged"

    # The branch has moved on since.
    (snapshot.parents[1] / "refs/main").write_text("d" * 40)
    hub.downloads.clear()
    assert fetch(**CHAT) == facts
    inspected = ("config.json", "generation_config.json", "tokenizer_config.json", "chat_template.jinja")
    assert [name for name, _ in hub.downloads if name not in inspected] == ["model.safetensors"]
    assert (folder / "model.safetensors").read_bytes() == (snapshot / "model.safetensors").read_bytes()
    assert sorted(folder.rglob("*")) == before
    start(folder)


def test_a_volume_of_a_later_format_is_named_and_left_alone(hub, fetch, tmp_path):
    fetch(**CHAT)
    record = tmp_path / "volume/model/modelyard.json"
    record.write_text(later := record.read_text().replace('"format":1', '"format":2'))
    with pytest.raises(ModelError, match="from a later release"):
        fetch(**CHAT)
    assert record.read_text() == later
