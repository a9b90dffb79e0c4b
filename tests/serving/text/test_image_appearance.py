"""A model sees an image's colours and orientation as a viewer shows them, also behind vLLM or a provider."""

import base64
import zlib
from io import BytesIO

import pytest
from PIL import ExifTags, Image, ImageCms

from modelyard.clients.images import data_url
from modelyard_serving.media.images import ImageFile, decode, in_standard_format, scaled_down
from tests.support.tiny_vision import encoded, noise

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def swapped_profile():
    """sRGB's, with red and blue exchanged."""
    profile = SRGB.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    return profile.replace("sRGB".encode("utf-16-be"), "Swap".encode("utf-16-be"))


def corner(content):
    return decode(ImageFile(content, "image")).getpixel((0, 0))


@pytest.mark.parametrize(("mode", "kind"), [("RGB", "JPEG"), ("RGBA", "PNG"), ("P", "PNG")])
def test_a_colour_profile_is_applied_once(mode, kind):
    content = encoded(Image.new("RGB", (8, 8), "red").convert(mode), kind, icc_profile=swapped_profile())
    smaller = scaled_down(ImageFile(content, "image"), 4, keeps_alpha=True).content
    assert corner(content) == corner(smaller) == pytest.approx((0, 0, 255), abs=2)


@pytest.mark.parametrize(("mode", "profile"), [("RGB", b"broken"), ("CMYK", swapped_profile())], ids=range(2))
def test_a_profile_that_does_not_fit_is_ignored(mode, profile):
    content = encoded(Image.new("RGB", (8, 8), "red").convert(mode), "JPEG", icc_profile=profile)
    assert corner(content) == pytest.approx((255, 0, 0), abs=2)


def with_late_exif():
    """A PNG may have its EXIF after its pixels."""
    exif, png = Image.Exif(), encoded(noise(0))
    exif[ExifTags.Base.Orientation] = 6
    chunk = b"eXIf" + exif.tobytes().removeprefix(b"Exif\0\0")
    return png[:-12] + (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + png[-12:]


@pytest.mark.parametrize(
    "content",
    [
        encoded(Image.new("RGBA", (4, 4), (0, 0, 0, 0))),
        encoded(Image.new("P", (4, 4), (9, 9, 9)), transparency=0),
        encoded(Image.new("RGB", (4, 4)), transparency=(0, 0, 0)),
        with_late_exif(),
        encoded(noise(0), icc_profile=swapped_profile()),
    ],
    ids=["alpha", "palette", "colour key", "late exif", "profile"],
)
def test_a_provider_that_only_converts_to_rgb_sees_the_same(content):
    file = ImageFile(content, "image")
    sent = Image.open(BytesIO(in_standard_format(file)[0])).convert("RGB")
    assert sent.tobytes() == decode(file).tobytes() != Image.open(BytesIO(content)).convert("RGB").tobytes()


def test_an_opaque_screenshot_goes_to_a_provider_as_it_is():
    content = encoded(noise(0).convert("RGBA"), icc_profile=SRGB)
    assert in_standard_format(ImageFile(content, "image")) == (content, "image/png")


def test_the_sdk_sends_a_cmyk_image():
    url = data_url(Image.new("CMYK", (8, 8), (0, 255, 255, 0)))
    assert corner(base64.b64decode(url.partition(",")[2])) == pytest.approx((255, 0, 0), abs=2)
