"""A model's prompts, found by the names that each API has for a query and a document."""

from collections.abc import Mapping

from modelyard_serving.errors import BadRequestError

# The prompt names for each sentence-transformers task, in order of preference.
NAMES = {
    "query": ("query", "search_query", "retrieval.query"),
    "document": ("document", "passage", "corpus", "search_document", "retrieval.passage"),
}
HOW_TO_ADD = (
    "Give the model the prompts of its model card in config.options, such as "
    'prompts: {query: "query: ", document: "passage: "}, or empty ones if it needs none.'
)


def task_of(name: str | None) -> str | None:
    """`query` or `document`, if the prompt name stands for one of them."""
    return next((task for task, names in NAMES.items() if name in names), None)


class Prompts:
    def __init__(
        self, own: Mapping[str, str], default_name: str | None, added: Mapping[str, str], *, has_routes: bool
    ) -> None:
        """`has_routes` says that the model tells a query from a document by other means than a prompt."""
        # The library gives every model empty `query` and `document` prompts, even one that needs a prefix.
        self._prompts = {name: text for name, text in own.items() if text or name not in NAMES}
        # The deployment's prompt for a task replaces the model's, under whichever name.
        replaced = {task_of(name) for name in added} - {None}
        self._prompts = {name: text for name, text in self._prompts.items() if task_of(name) not in replaced}
        self._prompts |= added
        # Many models have a prompt for only one of query and document.
        if has_routes or self._find("document"):
            self._declare_empty("query")
        if has_routes or any(self._prompts.values()):
            self._declare_empty("document")
        self._default = (default_name and self._find(default_name)) or ""

    def _declare_empty(self, task: str) -> None:
        if self._find(task) is None:
            self._prompts[task] = ""

    def _find(self, name: str) -> str | None:
        other_names = NAMES.get(task_of(name) or "", ())
        by_lower_case = {own.lower(): text for own, text in self._prompts.items()}
        others = (by_lower_case[one] for one in (name.lower(), *other_names) if one in by_lower_case)
        return self._prompts.get(name, next(others, None))

    def named(self, name: str | None, param: str = "prompt_name") -> str:
        """The prompt with this name. With no name, the model's default prompt."""
        if name is None:
            return self._default
        if (prompt := self._find(name)) is None:
            own = f"Its prompts are {', '.join(self._prompts)}." if self._prompts else "It declares none."
            raise BadRequestError(f"{param}: this model has no prompt {name!r}. {own} {HOW_TO_ADD}", param)
        return prompt
