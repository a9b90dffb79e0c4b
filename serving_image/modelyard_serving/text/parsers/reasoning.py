"""The markers that a model writes around its reasoning and its content."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reasoning:
    opener: str = "<think>"
    closer: str = "</think>"
    # Whether the prompt already ends with the opener.
    begun: bool = False


@dataclass(frozen=True)
class ContentMarkers:
    opener: str = ""
    closer: str = ""
