"""Modelyard's resources as Python objects."""

from modelyard.errors import ManifestError, ModelyardError
from modelyard.resources.manifest import load_manifest
from modelyard.resources.model_deployment import ModelDeployment
from modelyard.resources.model_import import ModelImport

__all__ = ["ManifestError", "ModelDeployment", "ModelImport", "ModelyardError", "load_manifest"]
