"""The reader of remote safetensors headers, against the library's own."""

import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from safetensors import SafetensorError, deserialize
from safetensors.numpy import save

from modelyard.errors import ModelError
from modelyard_serving.importer.sources.remote import Remote
from modelyard_serving.importer.sources.transfer import RemoteFile
from tests.support.seeded import seeded

WHOLE = save({"a": np.zeros((2, 3), "f4"), "b": np.zeros(0, "i1"), "c": np.array(1, "f2")}, {"format": "pt"})
END = 8 + int.from_bytes(WHOLE[:8], "little")
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=3)
    | st.sampled_from([10**400, 2**40]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
)


class InMemory(Remote):
    def __init__(self, content):
        super().__init__("The file", ["model"])
        self._content = content

    def _describe(self, name):
        return RemoteFile(
            name, len(self._content), None, lambda start, end: (one for one in [self._content[start:end]])
        )


def with_bytes_changed(start, length, scrap):
    return WHOLE[:start] + scrap + WHOLE[start + length :]


def with_a_value_changed(field, value):
    header = json.loads(WHOLE[8:END])
    header["a"] = header["a"] | {field: value} if field else value
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + WHOLE[END:]


@seeded(500)
@given(
    st.builds(
        with_bytes_changed,
        st.integers(0, len(WHOLE)),
        st.integers(0, 2) | st.just(999),
        st.binary(max_size=2),
    )
    | st.builds(with_a_value_changed, st.sampled_from(["shape", "data_offsets", "dtype", None]), VALUES)
)
def test_a_header_gives_the_librarys_shapes_or_is_called_damaged(content):
    try:
        expected = {name: tensor["shape"] for name, tensor in deserialize(content)}
    except SafetensorError:
        expected = None
    try:
        shapes = {name: one.shape for name, one in InMemory(content).tensors("model").items()}
    except ModelError as error:
        assert (expected, "has a damaged model" in str(error)) == (None, True)  # noqa: PT017
        return
    assert expected in (None, shapes)
    # A pod is sized by these, so they must not promise more than the file can hold.
    assert sum(np.prod(shape, dtype=object) for shape in shapes.values()) <= 2 * len(content)
