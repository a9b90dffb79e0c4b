"""The modules of a sentence-transformers model, and the files that each of them loads."""

import posixpath
import re
from typing import NamedTuple

from modelyard.resources.schema import Json
from modelyard_serving.store.files import Files, read_document, read_json, unsupported
from modelyard_serving.store.tokenizer_files import check_tokenizer
from modelyard_serving.store.weights import WEIGHTS

MODULES, SETTINGS = "modules.json", "config_sentence_transformers.json"
ROUTERS, ROUTER_CONFIGS = ("Router", "Asym"), ("router_config.json", "config.json")
MODULE_CONFIG = re.compile(r"\d+_(Pooling|Dense|LogitScore|Transformer)/config\.json")
CONFIG = ("config.json",)
# By module class: for each file that the module loads, the names that the file may have.
NEEDED: dict[str, tuple[tuple[str, ...], ...]] = {
    "Transformer": (CONFIG, WEIGHTS),
    "Pooling": (CONFIG,),
    "Dense": (CONFIG, WEIGHTS),
    "LayerNorm": (CONFIG, WEIGHTS),
    "LogitScore": (CONFIG,),
    "StaticEmbedding": (("tokenizer.json",), WEIGHTS),
    **dict.fromkeys(ROUTERS, (ROUTER_CONFIGS,)),
}


class Module(NamedTuple):
    # The name of the module's class.
    kind: str
    # The module's folder. Empty for the top level.
    folder: str


def _module(files: Files, class_path: object, *folders: object) -> Module:
    path = posixpath.join(*(str(one or "") for one in folders))
    if path.startswith("/") or ".." in path.split("/"):
        raise unsupported(files, f"has a {MODULES} that leads outside it, to {path}.")
    folder = posixpath.normpath(path)
    return Module(str(class_path).rpartition(".")[2], "" if folder == "." else folder)


def _listed(files: Files) -> list[Module]:
    listed = read_document(files, MODULES)
    if not (isinstance(listed, list) and listed and all(isinstance(one, dict) for one in listed)):
        raise unsupported(files, f"has a {MODULES} that is no list of objects.")
    found = [_module(files, one.get("type"), one.get("path")) for one in listed]
    if not all(isinstance(one.get(key), str) for one in listed for key in ("name", "path", "type")):
        raise unsupported(files, f"has a {MODULES} with a module that lacks its name, path or type.")
    return found


def _routes(files: Files, router: Module) -> dict[str, list[Module]]:
    names = (posixpath.join(router.folder, name) for name in ROUTER_CONFIGS)
    if router.kind not in ROUTERS or not (name := next((one for one in names if one in files.names), None)):
        return {}
    config = read_json(files, name)
    types, routes = config.get("types"), config.get("structure")
    if not (isinstance(types, dict) and isinstance(routes, dict)):
        raise unsupported(files, f"has a {name} that lists no routes.")
    return {
        route: [_module(files, types.get(str(one)), router.folder, one) for one in folders]
        for route, folders in routes.items()
        if isinstance(folders, list) and folders
    }


def modules(files: Files) -> list[Module]:
    """All of the model's modules, including those of a Router's routes. Empty with no modules.json."""
    found = []
    for module in _listed(files) if MODULES in files.names else []:
        found += [module, *(one for route in _routes(files, module).values() for one in route)]
    return found


def input_folders(files: Files) -> dict[str, str]:
    """The folder of each route's first module. A model with no Router has one route, with no name."""
    first = _listed(files)[0] if MODULES in files.names else Module("Transformer", "")
    return {name: route[0].folder for name, route in _routes(files, first).items()} or {"": first.folder}


def settings(files: Files) -> Json:
    return read_json(files, SETTINGS) if SETTINGS in files.names else {}


def check_complete(files: Files) -> None:
    """Refuses incomplete files. With no modules.json, the library would guess the pooling and prompts."""
    if MODULES not in files.names:
        unused = sorted(filter(MODULE_CONFIG.fullmatch, files.names))
        prompts = settings(files).get("prompts")
        unused += [SETTINGS] if isinstance(prompts, dict) and any(prompts.values()) else []
        if unused:
            raise unsupported(files, f"has {unused[0]}, but lacks the {MODULES} that says how to use it.")
    is_cross_encoder = settings(files).get("model_type") == "CrossEncoder"
    for module in modules(files):
        needed = list(NEEDED.get(module.kind, ()))
        if module.kind == "Transformer" and is_cross_encoder:
            # This file says which of the model's outputs is the score.
            needed.append(("sentence_bert_config.json",))
        for names in needed:
            if not any(posixpath.join(module.folder, name) in files.names for name in names):
                lacking = posixpath.join(module.folder, names[0])
                raise unsupported(files, f"lacks {lacking}, which its {module.kind} module needs.")
        if module.kind == "Transformer":
            check_tokenizer(files, module.folder)
