"""Reads a file of the pod's ConfigMap, which the kubelet rewrites while the pod runs."""

import logging
import math
import time
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from modelyard.resources.schema import Schema
from modelyard_serving.secret_files import read_text

logger = logging.getLogger(__name__)

REREAD_SECONDS = 0.2

Content = TypeVar("Content", bound=Schema)


class SettingsFile(Generic[Content]):
    def __init__(self, path: str, default: Content) -> None:
        self._path, self._content, self._text, self._read_at = Path(path), default, "", -math.inf

    def current(self) -> Content:
        """The same object for as long as the file is the same."""
        if time.monotonic() - self._read_at > REREAD_SECONDS:
            text, self._read_at = read_text(self._path), time.monotonic()
            if text != self._text:
                self._text = text
                try:
                    self._content = self._content.model_validate_json(text, extra="ignore")
                except ValidationError:
                    logger.warning("%s cannot be read, so its last content holds.", self._path)
        return self._content
