"""Any tar layer reads as tarfile wrote it, and a damaged one is refused."""

import gzip
import hashlib
import io
import tarfile
from contextlib import suppress

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from modelyard.errors import ModelError
from modelyard_serving.importer.sources import checksums
from modelyard_serving.importer.sources.tar_layers import TarLayer
from modelyard_serving.importer.sources.transfer import RemoteFile
from tests.support.seeded import seeded

PACKERS = {
    "tar": bytes,
    "tar+gzip": lambda data: gzip.compress(data, mtime=0),
    "tar+zstd": zstandard.compress,
}
PARTS = st.sampled_from(["..", ".", "", "a", "猫", "x" * 120])
NAMES = st.builds(
    lambda folders, name: "/".join([*folders, name]),
    st.lists(PARTS, max_size=3),
    st.sampled_from(["config.json", "model.safetensors", "weights.bin"]),
)
FILES = st.lists(st.tuples(NAMES, st.binary(max_size=2000)), min_size=1, max_size=5)
KINDS = st.sampled_from(list(PACKERS))


def packed(files, kind):
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as writer:
        for name, content in files:
            (info := tarfile.TarInfo(name)).size = len(content)
            writer.addfile(info, io.BytesIO(content))
    return PACKERS[kind](archive.getvalue())


def layer(blob, kind, vouched):
    def stream(start, end):
        wanted = blob[start:end]
        yield from (wanted[at : at + 700] for at in range(0, len(wanted), 700))

    check = checksums.plain("sha256", hashlib.sha256(vouched).hexdigest())
    return TarLayer(RemoteFile("layer", len(blob), check, stream), kind)


@seeded(60)
@given(FILES, KINDS, st.integers(0, 2000))
def test_each_file_reads_back_from_any_byte_and_no_name_leaves_the_root(files, kind, start):
    blob = packed(files, kind)
    members = (archive := layer(blob, kind, blob)).members()
    for member, (_, content) in reversed(list(zip(members, files, strict=True))):
        assert not {"..", ".", ""} & set(member.name.split("/"))
        assert member.sha256 == hashlib.sha256(content).hexdigest()
        at = min(start, len(content))
        assert b"".join(archive.stream(member, at, None)) == content[at:]


@seeded(150)
@given(FILES, KINDS, st.integers(0, 2000), st.integers(1, 255), st.booleans())
def test_a_damaged_layer_is_refused_by_its_digest_and_never_crashes(files, kind, at, flip, is_cut):
    damaged = bytearray(blob := packed(files, kind))
    damaged[(at := at % len(blob))] ^= flip
    damaged = bytes(damaged[: at + 1] if is_cut else damaged)
    with pytest.raises(ModelError):
        layer(damaged, kind, blob).members()
    # Its publisher may vouch for it as it is.
    with suppress(ModelError):
        layer(damaged, kind, damaged).members()
