from dataclasses import dataclass, field

from modelyard.wire.complete import FinishReason
from modelyard_serving.text.generation import Generation, Step


@dataclass(eq=False)
class Sequence:
    """A generation on its way through the engine."""

    generation: Generation
    tokens: list[int] = field(init=False)
    # How many of the tokens the model has read.
    computed: int = 0
    cached_tokens: int = 0
    # Its place in the paged cache, and what each of its full blocks is known by there.
    blocks: list[int] = field(default_factory=list)
    keys: list[bytes] = field(default_factory=list)
    # It was in a step that failed.
    suspect: bool = False
    # The one field that another thread writes.
    cancelled: bool = False

    def __post_init__(self) -> None:
        self.tokens = list(self.generation.prompt)

    @property
    def generated(self) -> int:
        return len(self.tokens) - len(self.generation.prompt)

    def append(self, token: int) -> Step:
        self.tokens.append(token)
        finish: FinishReason | None = None
        if token in self.generation.stop_tokens:
            finish = "stop"
        elif self.generated >= self.generation.max_new_tokens:
            finish = "length"
        return Step(token, finish, self.cached_tokens)
