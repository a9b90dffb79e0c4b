"""The chart's values, as far as the operator reads them."""

from typing import Literal

from pydantic import Field

from modelyard.resources.schema import Schema, Size
from modelyard.resources.settings import Accelerator

SETTINGS_VARIABLE = "MODELYARD_SETTINGS"


class Settings(Schema):
    serving_image: str
    vllm_image: str | None = None
    allowed_images: tuple[str, ...] = ()
    image_pull_policy: Literal["Always", "IfNotPresent", "Never"] = "IfNotPresent"
    image_pull_secrets: tuple[str, ...] = ()
    accelerator: Accelerator = "auto"
    gpu_resource: str = "nvidia.com/gpu"
    hub_endpoint: str | None = None
    importer_memory: Size = "2Gi"
    resync_seconds: float = Field(default=60, gt=0)
