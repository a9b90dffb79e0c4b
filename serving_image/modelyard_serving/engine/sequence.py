from dataclasses import dataclass, field

from modelyard.wire.complete import FinishReason
from modelyard_serving.text.generation import Generation, Score, Step


@dataclass(eq=False)
class Sequence:
    """A generation on its way through the engine."""

    generation: Generation
    tokens: list[int] = field(init=False)
    generated: int = 0
    # How many of the tokens the model has read.
    computed: int = 0
    cached_tokens: int = 0
    prompt_scores: list[Score] = field(default_factory=list)
    # Its place in the paged cache, and what each of its full blocks is known by there.
    blocks: list[int] = field(default_factory=list)
    keys: list[bytes] = field(default_factory=list)
    # Another's block, whose start it copies into its own.
    borrowed: list[int] = field(default_factory=list)
    # It was in a step that failed.
    suspect: bool = False
    # The one field that another thread writes.
    cancelled: bool = False

    def __post_init__(self) -> None:
        generation = self.generation
        self.tokens = list(generation.prompt)
        # A token is scored by the output of the one before it, so nothing needs the last one's.
        if not (generation.max_new_tokens or generation.wants_state) and len(self.tokens) > 1:
            self.tokens.pop()

    @property
    def unscored(self) -> range:
        """The prompt's tokens that still need a score."""
        first, count = self.generation.scored_from, len(self.generation.prompt)
        return range(count if first is None else first + len(self.prompt_scores), count)

    @property
    def first_wanted(self) -> int:
        """The first token whose output is needed, and so the last that the cache cannot stand in for."""
        return unscored.start - 1 if (unscored := self.unscored) else len(self.tokens) - 1

    def identity(self, start: int, end: int) -> list[int]:
        """These tokens, in a form that tells pictures apart."""
        known = list(self.generation.pictures.identity[start:end]) if self.generation.pictures else []
        return known + self.tokens[start + len(known) : end]

    def append(self, token: int, score: Score | None = None) -> Step:
        self.tokens.append(token)
        self.generated += 1
        finish: FinishReason | None = None
        if token in self.generation.stop_tokens:
            finish = "stop"
        elif self.generated >= self.generation.max_new_tokens:
            finish = "length"
        return Step(
            token, finish, self.cached_tokens, score, self.prompt_scores if self.generated == 1 else ()
        )
