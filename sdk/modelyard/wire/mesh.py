"""POST /mesh. Its request is `image` and the app's own options."""

from pydantic import BaseModel

from modelyard.resources.schema import Json


class MeshAnswer(BaseModel):
    """The arrays are base64, little-endian, three values a row."""

    vertices: str
    faces: str
    colours: str
    params: Json
    duration_s: float
