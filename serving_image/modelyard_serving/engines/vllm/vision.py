"""Counts a prompt's image tokens with the model's processor. vLLM gets the images, and encodes them."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

from modelyard_serving.engines.interface import ImageInputs, Prompt
from modelyard_serving.engines.vision.preprocessor import ImagePreprocessor
from modelyard_serving.media.images import ImageFile, in_standard_format


@dataclass(frozen=True)
class ImageUrls(ImageInputs):
    # The prompt with one placeholder for each image, and how many tokens it has once they are expanded.
    tokens: Sequence[int]
    expanded_length: int
    urls: Sequence[str]
    digests: Sequence[str]


def _data_url(file: ImageFile) -> str:
    content, media_type = in_standard_format(file)
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


class VllmImages(ImagePreprocessor):
    async def encode(self, tokens: list[int], files: Sequence[ImageFile], adapter: str | None) -> Prompt:
        return await self.run_exclusive(lambda _: self._prompt(tokens, files))

    def _prompt(self, tokens: list[int], files: Sequence[ImageFile]) -> Prompt:
        spliced, hash_ids = self.expanded_together(tokens, files)
        urls, digests = list(map(_data_url, files)), [file.digest().hex() for file in files]
        return Prompt(spliced, ImageUrls(hash_ids, tokens, len(spliced), urls, digests))
