"""The errors that Modelyard raises."""

from modelyard.resources.reasons import Reason


class ModelyardError(Exception):
    """The root of every error that is meant for a user's eyes."""


class ManifestError(ModelyardError):
    """A file does not hold valid Modelyard resources."""


class ModelError(ModelyardError):
    """A model cannot be imported or loaded."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason
