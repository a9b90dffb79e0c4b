"""Finds stop strings in streamed text."""

from collections.abc import Sequence


class StopStrings:
    """Passes text on up to the first stop string, holding back whatever may be the start of one."""

    def __init__(self, stops: Sequence[str]) -> None:
        self._stops = stops
        self._held = ""
        self.match: str | None = None

    @property
    def found(self) -> bool:
        return self.match is not None

    def push(self, piece: str) -> str:
        if not self._stops:
            return piece
        text = self._held + piece
        # The stop string that ends first wins, as it would if the text came one character at a time.
        if hits := [(start + len(stop), start) for stop in self._stops if (start := text.find(stop)) >= 0]:
            end, start = min(hits)
            self.match, self._held = text[start:end], ""
            return text[:start]
        safe = next(
            (
                start
                for start in range(len(text))
                if any(stop.startswith(text[start:]) for stop in self._stops)
            ),
            len(text),
        )
        self._held = text[safe:]
        return text[:safe]

    def flush(self) -> str:
        return self._held
