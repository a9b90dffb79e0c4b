"""What an embedder and a reranker share: the load check, prompts, and running a batch."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from sentence_transformers.base.modules import Router, Transformer

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard_serving.errors import BadRequestError, nan_error
from modelyard_serving.memory import keep_freed_memory
from modelyard_serving.models.load_check import check_weights, unloaded_weights
from modelyard_serving.models.padding import LONG, SHORT, can_pad
from modelyard_serving.models.runtime import Runtime
from modelyard_serving.models.sentences.prompts import NAMES, Prompts
from modelyard_serving.models.sentences.text_input import TextInput, TransformerInput
from modelyard_serving.models.token_counter import Texts
from modelyard_serving.models.unpadded import UnpaddedLinears
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.sentence_files import input_folders


def load_options(runtime: Runtime) -> Json:
    """Options for SentenceTransformer or CrossEncoder. The model stays on the CPU until it is checked."""
    return {
        "device": "cpu",
        "trust_remote_code": runtime.spec.config.trust_remote_code,
        "local_files_only": True,
        # Mismatched sizes are left to our own check, which names the weight where transformers does not.
        "model_kwargs": {"dtype": runtime.follow_config(), "ignore_mismatched_sizes": True},
    }


def _routes(router: Router) -> dict[str | None, str]:
    """The Router's route for text under each task that has one, in the library's order of preference."""
    routes = {}
    for task in (None, *NAMES):
        keys = [(task, "text"), (task, None), (None, "text"), (None, None)]
        names = [*map(router.route_mappings.get, keys), task, "text", None if task else router.default_route]
        if route := next((name for name in names if name and name in router.sub_modules), None):
            routes[task] = route
    return routes


class SentenceModel:
    # The feature that holds the model's output, and the number of texts in one input.
    output: str
    texts: int

    def __init__(self, model: Any, runtime: Runtime, prompts: Mapping[str, str]) -> None:
        self.model, self._runtime, self._unpadded = (
            model.eval().requires_grad_(False),
            runtime,
            UnpaddedLinears(),
        )
        self._inputs = self._text_inputs()
        self._choose_template()
        self._check_weights()
        has_routes = len(set(self._inputs.values())) > 1
        self._prompts = Prompts(model.prompts, model.default_prompt_name, prompts, has_routes=has_routes)
        self._drops_prompt = any(
            isinstance(one, TransformerInput) and one.drops_prompt(self.texts)
            for one in self._inputs.values()
        )
        model.to(runtime.device)
        if not any(
            isinstance(one, TransformerInput) and one.reads_every_layer for one in self._inputs.values()
        ):
            runtime.fuse(model)
        if runtime.device.type == "cpu" and not runtime.spec.config.compile:
            self._unpadded.replace_in(model)
        self.can_pad = can_pad(self._run_samples, runtime.dtype)
        keep_freed_memory()

    def _text_inputs(self) -> dict[str | None, TextInput]:
        """The text input for each task: query, document, or None."""
        first, spec = self.model[0], self._runtime.spec
        folders = input_folders(Folder(Path(spec.folder)))

        def text_input(module: Any, route: str = "") -> TextInput:
            if not isinstance(module, Transformer):
                return TextInput(module, spec.config.max_total_tokens)
            return TransformerInput(module, spec.config.max_total_tokens, Path(spec.folder, folders[route]))

        if not isinstance(first, Router):
            return dict.fromkeys((None, *NAMES), text_input(first))
        routes = _routes(first)
        if None not in routes:
            raise ModelError(Reason.UNSUPPORTED_MODEL, "The model's Router has no default route for text.")
        # Routes may share a module.
        modules = {first.sub_modules[route][0]: route for route in routes.values()}  # type: ignore[index]
        inputs = {module: text_input(module, route) for module, route in modules.items()}
        return {task: inputs[first.sub_modules[route][0]] for task, route in routes.items()}  # type: ignore[index]

    def _choose_template(self) -> None:
        for one in self._inputs.values():
            if not (isinstance(one, TransformerInput) and one.uses_template):
                continue
            if problem := one.template_problem(self.texts):
                raise ModelError(Reason.UNSUPPORTED_MODEL, f"The model's chat template {problem}.")

    def _check_weights(self) -> None:
        def probe() -> list[torch.Tensor]:
            sample = [(SHORT,) * self.texts]
            return [self._forward(self._features(sample, "", task), task) for task in self._inputs]

        check_weights(self.model, unloaded_weights(self.model), probe)

    def text_input(self, task: str | None = None) -> TextInput:
        return self._inputs.get(task, self._inputs[None])

    def prompt(self, name: str | None, param: str = "prompt_name") -> str:
        prompt = self._prompts.named(name, param)
        if name and prompt and self._drops_prompt:
            raise BadRequestError(f"{param}: this model's chat template has no place for a prompt.", param)
        return prompt

    def _task(self, task: str | None) -> Json:
        return {"task": task} if task and task in self._inputs else {}

    def _features(self, inputs: Sequence[Texts], prompt: str, task: str | None = None) -> Json:
        arguments = self.text_input(task).arguments(inputs, prompt, task)
        return dict(self.model.preprocess(**arguments, **self._task(task)))

    def _forward(self, features: Json, task: str | None = None) -> torch.Tensor:
        device = self.model.device
        on_device = {
            name: one.to(device) if isinstance(one, torch.Tensor) else one for name, one in features.items()
        }
        self._unpadded.expect(features.get("attention_mask"))
        outputs = self.model(on_device, **self._task(task))
        if self.output not in outputs:
            message = f"The model's modules give no {self.output}. Check its task and its modules.json."
            raise ModelError(Reason.UNSUPPORTED_MODEL, message)
        result: torch.Tensor = outputs[self.output].float().cpu()
        return result

    def _run(self, features: Json, task: str | None = None) -> torch.Tensor:
        if not (result := self._forward(features, task)).isfinite().all():
            raise nan_error()
        return result

    def _run_samples(self, texts: list[str]) -> torch.Tensor:
        return self._run(self._features([(text,) * self.texts for text in texts], ""))

    def probe(self) -> list[float]:
        return self._run_samples([SHORT]).flatten().tolist()

    def compile(self) -> None:
        samples = [SHORT, LONG] if self.can_pad else [SHORT]
        self._runtime.compile([self.model[0]], lambda: self._run_samples(samples), dynamic=True)
