"""Fetching and decoding, against servers on loopback."""

import asyncio
import base64
import struct
import subprocess
import sys
import threading
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import quote_from_bytes

import pytest
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from modelyard_serving.errors import BadRequestError, TooLargeError
from modelyard_serving.media.fetching import ImageFetcher
from modelyard_serving.media.images import ImageFile, check_sizes, decode, in_standard_format
from tests.support.tiny_vision import encoded, noise

PNG = encoded(noise(0))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers.get("Cookie")))
        route, _, target = self.path.partition("?")
        self.send_response({"/to": 302, "/loop": 307, "/gone": 404}.get(route, 200))
        self.send_header("Location", target or self.path)
        self.send_header("Set-Cookie", "who=first")
        self.end_headers()
        with suppress(ConnectionError):
            if route == "/slow":
                self.server.ending.wait(30)
            for _ in range(40 if route == "/huge" else 0):
                self.wfile.write(bytes(2**20))
            self.wfile.write(PNG)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.host, server.asked, server.ending = f"127.0.0.1:{server.server_port}", [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.ending.set()
            server.shutdown()


@pytest.fixture
def listed():
    with serving() as server:
        yield server


@pytest.fixture
def unlisted():
    with serving() as server:
        yield server


def fetch(hosts, *urls):
    files = asyncio.run(ImageFetcher(hosts).fetch({f"part{at}": url for at, url in enumerate(urls)}))
    return [file.content for file in files]


def test_a_listed_host_is_fetched_also_through_a_redirect(listed):
    assert (
        fetch([listed.host], f"http://{listed.host}/to?/a.png")
        == fetch(["127.0.0.1"], f"HTTP://{listed.host}/")
        == [PNG]
    )
    fetch([listed.host], *[f"http://{listed.host}/again"] * 2)
    assert listed.asked[-1] == ("/again", None)


def test_no_other_host_is_asked(listed, unlisted):
    for hosts, url in [
        ([], f"http://{unlisted.host}/"),
        ([listed.host], f"http://{unlisted.host}/"),
        ([listed.host], f"http://{listed.host}@{unlisted.host}/"),
        ([listed.host], f"http://{listed.host}/to?http://{unlisted.host}/"),
        ([listed.host], f"http://{listed.host}/to?//{unlisted.host}/"),
        (["*.127.0.0.1", "127.0.0"], f"http://{unlisted.host}/"),
    ]:
        with pytest.raises(BadRequestError, match=f"leads to {unlisted.host}, which config.imageHosts"):
            fetch(hosts, url)
    assert unlisted.asked == []


def test_a_star_stands_for_the_start_of_a_name(listed):
    assert fetch([f"*.0.0.1:{listed.server_port}"], f"http://{listed.host}/") == [PNG]


def test_a_file_is_never_read(listed, tmp_path):
    (file := tmp_path / "a.png").write_bytes(PNG)
    for url in (str(file), file.as_uri(), f"http://{listed.host}/to?{file.as_uri()}"):
        with pytest.raises(BadRequestError, match="must be a data URL"):
            fetch([listed.host], url)


@pytest.mark.parametrize(
    ("path", "error", "words"),
    [
        ("/gone", BadRequestError, "answered 404"),
        ("/loop", BadRequestError, "more than 5 times"),
        ("/huge", TooLargeError, "32 MiB"),
        ("/slow", BadRequestError, "must arrive within"),
        ("/\x00x", BadRequestError, "cannot be fetched"),
    ],
)
def test_a_fetch_that_goes_wrong_says_how(listed, monkeypatch, path, error, words):
    if path == "/slow":
        monkeypatch.setattr("modelyard_serving.media.fetching.MAX_SECONDS", 0.2)
    with pytest.raises(error, match=f"part0.*{words}"):
        fetch([listed.host], f"http://{listed.host}{path}")


def test_data_urls_as_clients_write_them():
    wrapped, plain = base64.encodebytes(PNG).decode(), base64.b64encode(PNG).decode()
    forms = [wrapped, base64.urlsafe_b64encode(PNG).decode().rstrip("="), plain.replace("+", "%2B")]
    urls = [f"data:image/jpeg;base64,{form}" for form in forms] + [f"DATA:,{quote_from_bytes(PNG)}"]
    assert fetch([], *urls) == [PNG] * 4
    with pytest.raises(BadRequestError, match="base64"):
        fetch([], "data:;base64,b'AAAA'")
    with pytest.raises(TooLargeError, match="33 pictures"):
        fetch([], *urls[:1] * 33)


def corner(content):
    picture = decode(ImageFile(content, "part"))
    return picture.mode, picture.size, picture.getpixel((0, 0))


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "shown"),
    [
        ("L", 128, "JPEG", 128),
        ("CMYK", (0, 0, 0, 0), "JPEG", 255),
        ("RGBA", (0, 0, 0, 0), "WEBP", 255),
        ("LA", (0, 127), "PNG", 128),
        ("I;16", 128 * 257, "PNG", 128),
        ("P", (128, 128, 128), "GIF", 128),
        ("1", 1, "BMP", 255),
    ],
)
def test_an_image_is_read_as_a_viewer_shows_it(mode, colour, kind, shown):
    assert corner(encoded(Image.new(mode, (3, 2), colour), kind)) == ("RGB", (3, 2), (shown,) * 3)


def test_a_photo_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert corner(encoded(noise(0), "JPEG", exif=exif))[1] == (40, 64)


@pytest.mark.parametrize("content", [b"", b"<svg/>", PNG[:20], PNG[:200], encoded(noise(0), "TIFF")], ids=len)
def test_what_is_no_whole_image_is_refused(content):
    with pytest.raises(BadRequestError, match=r"part is (no|a damaged) picture"):
        corner(content)


def claiming(side):
    header = b"IHDR" + struct.pack(">II", side, side) + PNG[24:29]
    return ImageFile(PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:], "part")


@pytest.mark.parametrize("sides", [[100_000], [8001], [6000, 6000]])
def test_too_many_pixels_are_refused_unread(sides):
    with pytest.raises(TooLargeError, match="64,000,000 pixels"):
        check_sizes(list(map(claiming, sides)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0not a tiff", b"Exif\0\0II*\0\xff\xff\xff\x7f"])
def test_broken_exif_is_ignored(kind, exif):
    noise(0).save(file := BytesIO(), kind, exif=exif)
    broken = ImageFile(file.getvalue(), "image")
    assert decode(broken).tobytes() == Image.open(BytesIO(broken.content)).convert("RGB").tobytes()
    assert in_standard_format(broken) == (broken.content, f"image/{kind.lower()}")


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_as_pillow_turns_it(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    noise(0).save(file := BytesIO(), "PNG", exif=exif)
    assert (
        decode(ImageFile(file.getvalue(), "image")).tobytes()
        == ImageOps.exif_transpose(Image.open(file)).tobytes()
    )


def test_a_png_may_have_much_xmp():
    info = PngImagePlugin.PngInfo()
    info.add_itxt("XML:com.adobe.xmp", "x" * 1_200_000, zip=True)
    noise(0).save(file := BytesIO(), "PNG", pnginfo=info)
    assert decode(ImageFile(file.getvalue(), "image")).tobytes() == noise(0).tobytes()


def test_16_bits_of_grey_keep_their_tone_beside_a_transparent_value():
    Image.frombytes("I;16", (3, 1), struct.pack("<3H", 0, 32896, 300)).save(
        file := BytesIO(), "PNG", transparency=300
    )
    assert decode(ImageFile(file.getvalue(), "image")).convert("L").tobytes() == bytes([0, 128, 255])


@pytest.mark.parametrize(("kind", "expected"), [("PNG", "image/png"), ("WEBP", "too large for this pod")])
def test_converting_holds_two_copies_and_what_needs_more_than_the_pod_has_is_refused(
    tmp_path, kind, expected
):
    """A copy takes 61 MiB, and Pillow's WebP decoder holds three more."""
    Image.new("RGBA", (4000, 4000)).save(tmp_path / "image", kind, lossless=True, method=0, quality=0)
    program = """
import pathlib, sys
from modelyard_serving import memory
from modelyard_serving.media.images import ImageFile, in_standard_format
folder = pathlib.Path(sys.argv[1])
(folder / "memory.max").write_text(str(memory.held_bytes() + memory.SPARE_BYTES + 160 * 2**20))
memory.limit_allocations(folder)
print(in_standard_format(ImageFile((folder / "image").read_bytes(), "image"))[1])
"""
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert expected in (done.stdout + done.stderr).splitlines()[-1]
