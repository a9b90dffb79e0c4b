import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from modelyard_serving.errors import BadRequestError, TooLargeError

# Pillow knows many more, and hands some to other programs.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
MOST_PIXELS = 64_000_000


@dataclass(frozen=True)
class PictureFile:
    content: bytes
    # The request's field that it came from.
    param: str

    def digest(self) -> bytes:
        return hashlib.sha256(self.content).digest()


def _too_large(file: PictureFile) -> TooLargeError:
    return TooLargeError(
        f"{file.param}: a request's pictures may have {MOST_PIXELS:,} pixels in all.", file.param
    )


def _open(file: PictureFile) -> Image.Image:
    """Reads only the header."""
    try:
        return Image.open(BytesIO(file.content), formats=FORMATS)
    except Image.DecompressionBombError:
        raise _too_large(file) from None
    except UnidentifiedImageError:
        message = f"{file.param} is no picture in one of these formats: {', '.join(FORMATS)}."
    except Exception as error:
        message = f"{file.param} is a damaged picture: {error}."
    raise BadRequestError(message, file.param)


def check_sizes(files: Sequence[PictureFile]) -> None:
    pixels = 0
    for file in files:
        picture = _open(file)
        if (pixels := pixels + picture.width * picture.height) > MOST_PIXELS:
            raise _too_large(file)


def _as_rgb(picture: Image.Image, keeps_alpha: bool) -> Image.Image:
    if picture.mode.startswith("I"):
        # Converting 16 bits would clip them, not scale them.
        picture = picture.point(lambda value: value / 257)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    if keeps_alpha:
        return picture.convert("RGBA")
    colours, white = picture.convert("RGBA"), Image.new("RGB", picture.size, "white")
    white.paste(colours, mask=colours)
    return white


def decode(file: PictureFile, *, keeps_alpha: bool = False) -> Image.Image:
    """The picture as a viewer shows it: upright, on white, and its first frame."""
    check_sizes([file])
    picture = _open(file)
    try:
        ImageOps.exif_transpose(picture, in_place=True)
        return _as_rgb(picture, keeps_alpha)
    # Pillow's decoders raise many kinds.
    except Exception as error:
        raise BadRequestError(f"{file.param} is a damaged picture: {error}.", file.param) from None


def encode(picture: Image.Image, kind: str = "png") -> bytes:
    picture.save(file := BytesIO(), kind, quality=95)
    return file.getvalue()


def in_a_common_form(file: PictureFile) -> tuple[bytes, str]:
    """The bytes and their media type, for a provider. They are decoded only if it might misread them."""
    picture = _open(file)
    is_turned = "exif" in picture.info and picture.getexif().get(ExifTags.Base.Orientation, 1) != 1
    kind = "jpeg" if picture.format in ("JPEG", "MPO") else str(picture.format).lower()
    if kind in ("png", "jpeg", "webp") and picture.mode in ("RGB", "RGBA", "L", "P") and not is_turned:
        return file.content, f"image/{kind}"
    kind = "jpeg" if kind == "jpeg" else "png"
    return encode(decode(file), kind), f"image/{kind}"
