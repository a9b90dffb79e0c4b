"""Parses a Hugging Face repo in any of the forms that people paste."""

import re
from urllib.parse import unquote

_PART = "[A-Za-z0-9_][-A-Za-z0-9_.]*?"
_ID = f"({_PART}/)?{_PART}"
_REVISION = "(refs/(pr|heads|tags)/)?([-A-Za-z0-9_.+]|%2[Ff])+"
_SITE = r"(https?://)?(www\.)?(huggingface\.co|hf\.co)/"
_TAIL = r"/?([?#][^\x00-\x20]*)?"
# No form names a folder inside a repo, since only a repo's top level is imported.
_FORMS = (
    f"{_SITE}<id>/(tree|commits?)/<revision>{_TAIL}",
    f"{_SITE}<id>/(blob|resolve|raw)/<revision>/[-A-Za-z0-9_.]+{_TAIL}",
    "(hf://(models/)?)?<id>@<revision>/?",
    rf"{_SITE}<id>(\.git)?{_TAIL}",
    "(hf://(models/)?)?<id>/?",
)


def _pattern(forms: tuple[str, ...], id_: str = _ID, revision: str = _REVISION) -> str:
    return "|".join(forms).replace("<id>", id_).replace("<revision>", revision)


ANY_FORM = _pattern(_FORMS)
WITH_REVISION = _pattern(tuple(form for form in _FORMS if "<revision>" in form))
LONGEST = 255


def parse_repo(text: str) -> tuple[str, str | None] | None:
    """The repo's id, and the revision if the text names one."""
    for form in _FORMS if len(text) <= LONGEST else ():
        if found := re.fullmatch(_pattern((form,), f"(?P<id>{_ID})", f"(?P<revision>{_REVISION})"), text):
            return found["id"], unquote(found.groupdict().get("revision", "")) or None
    return None
