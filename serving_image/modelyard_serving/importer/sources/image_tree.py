"""An image's files, as a container runtime has them once it has unpacked the layers in order."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from modelyard.errors import ModelError
from modelyard.quantities import MIB
from modelyard.resources.reasons import Reason
from modelyard_serving.importer.sources import checksums
from modelyard_serving.importer.sources.tar_layers import Member, TarLayer
from modelyard_serving.importer.sources.transfer import RemoteFile

WHITEOUT, OPAQUE = ".wh.", ".wh..wh..opq"
# The most symlinks to follow in one path, as on Linux.
MOST_LINKS = 40
# Bounds the time and memory spent on paths, since links to folders can turn a few entries into billions.
MOST_PATH_BYTES, ENTRY_BYTES = 512 * MIB, 200


@dataclass(frozen=True)
class Symlink:
    target: str


# A folder's entries by name. None is an entry that cannot be read, such as a device.
Entries = dict[str, "Entries | RemoteFile | Symlink | None"]
Entry = Entries | RemoteFile | Symlink | None


class ImageTree:
    def __init__(self, title: str) -> None:
        self._title, self._room = title, MOST_PATH_BYTES
        self._root: Entries = {}

    def _refusal(self, problem: str) -> ModelError:
        return ModelError(Reason.UNSUPPORTED_MODEL, f"{self._title} {problem}.")

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise self._refusal("has too many paths")

    def _follow(self, path: str, *, create: bool = False) -> list[Entry]:
        """The entries from the root to the path's target. Empty if the path leads nowhere.

        As in a container, no link leaves the root.
        With `create`, each entry that is not a folder becomes one.
        """
        way: list[Entry] = [self._root]
        ahead, links = path.split("/")[::-1], 0
        while ahead:
            name, folder = ahead.pop(), way[-1]
            self._spend(len(name) + 1)
            if not isinstance(folder, dict) or links > MOST_LINKS:
                return []
            if name in ("", ".", ".."):
                del way[max(1, len(way) - (name == "..")) :]
            elif isinstance(entry := folder.get(name), Symlink):
                links += 1
                ahead += entry.target.split("/")[::-1]
                way = [self._root] if entry.target.startswith("/") else way
            else:
                if create and not isinstance(entry, dict):
                    self._spend(ENTRY_BYTES)
                    entry = folder[name] = {}
                way.append(entry)
        return way

    def _folder(self, path: str, *, create: bool = False) -> Entries:
        """The folder at `path`. If there is none, an empty one that is not part of the tree."""
        way = self._follow(path, create=create)
        return way[-1] if way and isinstance(way[-1], dict) else {}

    def put(self, path: str, entry: Entry) -> None:
        """Adds an entry. A folder over a folder keeps its contents, and anything else is replaced."""
        parent, name = posixpath.split(path)
        folder = self._folder(parent, create=True)
        if name and not (isinstance(entry, dict) and isinstance(folder.get(name), dict)):
            folder[name] = entry

    def _white_out(self, path: str) -> None:
        parent, name = posixpath.split(path)
        if name == OPAQUE:
            self._folder(parent).clear()
        else:
            self._folder(parent).pop(name.removeprefix(WHITEOUT), None)

    def _hard_linked(self, member: Member) -> Entry:
        """The hard link's target as it is now, so that a later layer's change to it leaves the link alone."""
        parent, name = posixpath.split(posixpath.normpath(member.target))
        if isinstance(entry := self._folder(parent).get(name, {}), dict):
            raise self._refusal(f"has a hard link from {member.name} to {member.target}, which is no file")
        return entry

    def _entry(self, member: Member, layer: TarLayer, digest: str) -> Entry:
        match member.kind:
            case "file":
                check, stream = checksums.plain("sha256", member.sha256), partial(layer.stream, member)
                return RemoteFile(
                    member.name, member.size, check, stream, archive=digest, offset=member.offset
                )
            case "hard link":
                return self._hard_linked(member)
            case "symlink":
                return Symlink(member.target)
        return {} if member.kind == "folder" else None

    def add_layer(self, layer: TarLayer, digest: str) -> None:
        members = layer.members()
        whiteouts = {one.name for one in members if posixpath.basename(one.name).startswith(WHITEOUT)}
        # Whiteouts are applied first, since they hide only lower layers.
        # Folders are too, so that no whiteout follows a link that this layer replaces.
        for member in members:
            if member.name in whiteouts:
                self._white_out(member.name)
            elif member.kind == "folder":
                self.put(member.name, {})
        for member in members:
            if member.name not in whiteouts:
                self.put(member.name, self._entry(member, layer, digest))

    def files(self, top: str, *, through_links: bool) -> Iterator[RemoteFile]:
        """The files under `top`. Links to files are followed, and with `through_links` those to folders."""
        way = self._follow(top)
        ahead = [("", self._folder(top), frozenset(map(id, way)))]
        while ahead:
            prefix, folder, above = ahead.pop()
            for name, written in folder.items():
                path, entry = prefix + name, written
                self._spend(ENTRY_BYTES + len(path))
                if isinstance(written, Symlink):
                    entry = next(reversed(self._follow(f"{top}/{path}")), None)
                if isinstance(entry, RemoteFile):
                    yield replace(entry, name=path)
                elif (
                    isinstance(entry, dict) and id(entry) not in above and (through_links or entry is written)
                ):
                    self._spend(8 * len(above))
                    ahead.append((f"{path}/", entry, above | {id(entry)}))
