"""Decodes and encodes images, within limits on formats and pixels."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

from PIL import ExifTags, Image, ImageCms, PngImagePlugin, UnidentifiedImageError

from modelyard.quantities import MIB
from modelyard_serving.errors import BadRequestError, TooLargeError

# An allowlist, since Pillow knows many more formats and hands some to other programs.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
MAX_PIXELS = 64_000_000
# Resizing takes memory and time for each row, however narrow the image is.
LONGEST_SIDE = 32_768
# Photo editors write XMP of several MiB. Pillow still caps all of a PNG's text together at 64 MiB.
PngImagePlugin.MAX_TEXT_CHUNK = 32 * MIB
SRGB = ImageCms.createProfile("sRGB")
PNG_METADATA = (b"eXIf", b"Raw profile type exif", b"XML:com.adobe.xmp")
# The transposition that makes an image upright, by its EXIF orientation.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class ImageFile:
    content: bytes
    # The request field that the image came from.
    param: str

    def digest(self) -> bytes:
        return hashlib.sha256(self.content).digest()


def _too_large(file: ImageFile) -> TooLargeError:
    return TooLargeError(
        f"{file.param}: a request's pictures may have {MAX_PIXELS:,} pixels in all.", file.param
    )


def _open(file: ImageFile) -> Image.Image:
    """Opens the image, reading only its header."""
    try:
        return Image.open(BytesIO(file.content), formats=FORMATS)
    except Image.DecompressionBombError:
        raise _too_large(file) from None
    except UnidentifiedImageError:
        message = f"{file.param} is no picture in one of these formats: {', '.join(FORMATS)}."
    except Exception as error:
        message = f"{file.param} is a damaged picture: {error}."
    raise BadRequestError(message, file.param)


def check_sizes(files: Sequence[ImageFile]) -> list[tuple[int, int]]:
    """Enforces the pixel limits, and returns each image's width and height."""
    pixels, sizes = 0, []
    for file in files:
        image = _open(file)
        if max(image.size) > LONGEST_SIDE:
            raise TooLargeError(
                f"{file.param}: a picture's side may have {LONGEST_SIDE:,} pixels.", file.param
            )
        if (pixels := pixels + image.width * image.height) > MAX_PIXELS:
            raise _too_large(file)
        sizes.append(image.size)
    return sizes


def _turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    # Image viewers also ignore broken EXIF data.
    except Exception:
        return None


def _as_8_bits(image: Image.Image) -> Image.Image:
    """Scales 16-bit grey to 8 bits. Pillow's own conversion would clip the values."""
    wide = image.convert("I")
    grey = wide.point([round(value / 257) for value in range(2**16)], "L")
    if (clear := grey.info.pop("transparency", None)) is not None:
        grey.putalpha(wide.point([0 if value == clear else 255 for value in range(2**16)], "L"))
    return grey


def _other_profile(image: Image.Image) -> ImageCms.ImageCmsProfile | None:
    """The colour profile of a print file or a wide-gamut photo. None for sRGB, or a broken profile."""
    if embedded := image.info.get("icc_profile"):
        with suppress(OSError, ImageCms.PyCMSError):
            profile = ImageCms.ImageCmsProfile(BytesIO(embedded))
            return None if "sRGB" in ImageCms.getProfileDescription(profile) else profile
    return None


def _in_srgb(image: Image.Image) -> Image.Image:
    """Converts an RGB, RGBA or CMYK image to sRGB. Like a viewer, it ignores an unsuitable profile."""
    if profile := _other_profile(image):
        with suppress(OSError, ImageCms.PyCMSError):
            if image.mode == "CMYK":
                image = ImageCms.profileToProfile(image, profile, SRGB, outputMode="RGB") or image
            else:
                ImageCms.profileToProfile(image, profile, SRGB, inPlace=True)
    image.info.pop("icc_profile", None)
    return image


def _as_rgb(image: Image.Image, keeps_alpha: bool) -> Image.Image:
    """Each step replaces `image`, since a copy of the largest takes 256 MB."""
    if image.mode.startswith("I"):
        image = _as_8_bits(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in (mode, "CMYK"):
        image = image.convert(mode)
    image = _in_srgb(image)
    if image.mode == "CMYK":
        return image.convert("RGB")
    if mode == "RGB" or keeps_alpha:
        return image
    white = Image.new("RGB", image.size, "white")
    white.paste(image, mask=image)
    return white


def _upright(file: ImageFile) -> Image.Image:
    """A copy, since the opened file keeps its decoder's buffers."""
    with _open(file) as image:
        image.load()
        return image.copy() if (turn := _turn(image)) is None else image.transpose(turn)


def decode(file: ImageFile, *, keeps_alpha: bool = False) -> Image.Image:
    """The image as a viewer shows it: the first frame, upright, and on white unless `keeps_alpha`."""
    check_sizes([file])
    try:
        return _as_rgb(_upright(file), keeps_alpha)
    except MemoryError:
        message = f"{file.param} is too large for this pod. Scale it down, or raise requirements.memory."
        raise TooLargeError(message, file.param, "out_of_memory") from None
    # Pillow's decoders raise many kinds of exception.
    except Exception as error:
        raise BadRequestError(f"{file.param} is a damaged picture: {error}.", file.param) from None


def encode(image: Image.Image, kind: str = "png") -> bytes:
    image.save(file := BytesIO(), kind, quality=95)
    return file.getvalue()


def scaled_down(file: ImageFile, longest: int, *, keeps_alpha: bool) -> ImageFile:
    image = decode(file, keeps_alpha=keeps_alpha)
    image.thumbnail((longest, longest))
    return ImageFile(encode(image), file.param)


def _is_opaque(image: Image.Image) -> bool:
    if image.mode != "RGBA":
        return not image.has_transparency_data
    # Most screenshots have an alpha channel that hides nothing.
    try:
        return image.getchannel("A").getextrema()[0] == 255
    # `decode` reports the damage later.
    except Exception:
        return False


def _is_plain(image: Image.Image, content: bytes) -> bool:
    """Whether a reader that takes the pixels as they are stored sees what a viewer shows."""
    is_animated = image.format != "MPO" and getattr(image, "is_animated", False)
    if image.mode not in ("RGB", "RGBA", "L", "P") or is_animated or _other_profile(image):
        return False
    if not _is_opaque(image):
        return False
    # Checks the bytes first, since Pillow decodes a whole PNG to look for its EXIF.
    may_be_turned = image.format != "PNG" or any(mark in content for mark in PNG_METADATA)
    return not may_be_turned or _turn(image) is None


def in_standard_format(file: ImageFile) -> tuple[bytes, str]:
    """The bytes and media type for a provider or vLLM. An image that they might misread is converted."""
    check_sizes([file])
    image = _open(file)
    kind = "jpeg" if image.format in ("JPEG", "MPO") else str(image.format).lower()
    if kind in ("png", "jpeg", "webp") and _is_plain(image, file.content):
        return file.content, f"image/{kind}"
    # It may hold the pixels, and `decode` reads them again.
    del image
    kind = "jpeg" if kind == "jpeg" else "png"
    return encode(decode(file), kind), f"image/{kind}"
