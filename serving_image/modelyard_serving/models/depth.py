"""A depth-estimation model of transformers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from torch.nn.functional import interpolate
from transformers import AutoModelForDepthEstimation
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from modelyard_serving.errors import nan_error
from modelyard_serving.models.runtime import Runtime

# These families predict a distance. The others predict its inverse, on no particular scale.
METRIC_FAMILIES = {"zoedepth", "glpn", "depth_pro", "prompt_depth_anything"}
# Some processors keep an image's size or aspect ratio, so a large or thin image would take too long.
LONGEST_SIDE, THINNEST = 1024, 4


class DepthEstimator:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.model = runtime, runtime.load(AutoModelForDepthEstimation)
        self._processor: Any = AutoImageProcessor.from_pretrained(
            runtime.spec.folder, trust_remote_code=runtime.spec.config.trust_remote_code
        )
        config = self.model.config
        self._is_metric = (
            config.model_type in METRIC_FAMILIES or getattr(config, "depth_estimation_type", None) == "metric"
        )
        self._warm_up()

    def _warm_up(self) -> None:
        self.nearness(Image.new("RGB", (256, 256)), 2, 2)

    def nearness(self, image: Image.Image, columns: int, rows: int) -> NDArray[np.float32]:
        """A grid of values from 0 for the farthest point to 1 for the nearest."""
        longest = min(LONGEST_SIDE, max(64, *image.size))
        width, height = (
            max(64, longest // THINNEST, side * longest // max(image.size)) for side in image.size
        )
        inputs = self._processor(image.resize((width, height)), return_tensors="pt")
        output = self.model(**inputs.to(self._runtime.device, self._runtime.dtype))
        # ZoeDepth's processor pads the image, and needs the original size to remove the padding.
        sizes = {"source_sizes": [(height, width)]} if self.model.config.model_type == "zoedepth" else {}
        depth = self._processor.post_process_depth_estimation(output, **sizes)[0]["predicted_depth"].float()
        if not depth.isfinite().all():
            raise nan_error()
        grid = interpolate(
            depth.reshape(1, 1, *depth.shape[-2:]), (rows, columns), mode="bilinear", antialias=True
        )[0, 0]
        grid = -grid if self._is_metric else grid
        nearness: NDArray[np.float32] = (
            ((grid - grid.min()) / (grid.max() - grid.min()).clamp(min=1e-30)).cpu().numpy()
        )
        return nearness

    def compile(self) -> None:
        self._runtime.compile([self.model], self._warm_up)
