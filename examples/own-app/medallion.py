"""An image2mesh app of one's own: a round medallion that shows an image's depth."""

import numpy as np
import torch
from PIL import Image, ImageOps
from pydantic import Field
from transformers import AutoModelForDepthEstimation
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from modelyard_serving.apps.image2mesh import Body, Image2Mesh, Mesh


class MedallionOptions(Body):
    rings: int = Field(default=48, ge=2, le=512)


class Medallion(Image2Mesh):
    Options = MedallionOptions
    minimum_vram = "3Gi"

    def load(self):
        self.processor = AutoImageProcessor.from_pretrained(self.spec.folder)
        self.model = self.runtime.load(AutoModelForDepthEstimation)

    def compile(self):
        self.runtime.compile([self.model], warm_up=lambda: self.nearness(Image.new("RGB", (256, 256))))

    def nearness(self, square):
        inputs = self.processor(square, return_tensors="pt").to(self.runtime.device, self.runtime.dtype)
        depth = self.model(**inputs).predicted_depth[None].float()
        depth = torch.nn.functional.interpolate(depth, square.size)[0, 0].cpu().numpy()
        return (depth - depth.min()) / max(np.ptp(depth), 1e-30)

    def make_mesh(self, picture, options):
        square, spokes = ImageOps.fit(picture, (256, 256)), 4 * options.rings
        radius = np.linspace(0.001, 0.5, options.rings)[:, None]
        angle = np.linspace(0, 2 * np.pi, spokes, endpoint=False)
        x, y = radius * np.cos(angle), radius * np.sin(angle)
        pixels = ((0.5 - y) * 255).astype(int), ((0.5 + x) * 255).astype(int)
        at = np.arange(x.size).reshape(x.shape)
        inner, outer = at[:-1], at[1:]
        next_inner, next_outer = np.roll(inner, -1, 1), np.roll(outer, -1, 1)
        return Mesh(
            vertices=np.stack([x, y, 0.1 * self.nearness(square)[pixels]], -1).reshape(-1, 3),
            faces=np.stack([inner, outer, next_outer, inner, next_outer, next_inner], -1).reshape(-1, 3),
            colours=np.asarray(square)[pixels].reshape(-1, 3),
            params={"spokes": spokes},
        )
