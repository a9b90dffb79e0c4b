"""A MkDocs hook: puts the repository's files that the docs link to into the site, each as a page of text.

The links stay relative in the Markdown, so that they also work when it is read in the repository.
"""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).parent.parent
LINK = re.compile(r"\]\(\.\./([^)#]+)(?:#[^)]*)?\)")


def _page_name(path: str) -> str:
    return f"file-{re.sub(r'[/.]+', '-', path)}.md"


def _listing(path: Path) -> str:
    files = sorted(one for one in path.iterdir() if one.is_file()) if path.is_dir() else [path]
    return "\n".join(f"# {one.relative_to(ROOT)}\n\n````\n{one.read_text()}````\n" for one in files)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for path in {path for page in files.documentation_pages() for path in LINK.findall(page.content_string)}:
        content = _listing(ROOT / path)
        files.append(
            File.generated(config, _page_name(path), content=content, inclusion=InclusionLevel.NOT_IN_NAV)
        )
    return files


def on_page_markdown(markdown: str, **_: object) -> str:
    return LINK.sub(lambda link: f"]({_page_name(link[1])})", markdown)
