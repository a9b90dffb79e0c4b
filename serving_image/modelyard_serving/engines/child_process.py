"""Starts vLLM as a child process that cannot outlive the server."""

import re
import subprocess
from collections.abc import Mapping, Sequence

# A read of standard input returns only when the parent's end of the pipe closes.
WRAPPER = 'exec 3<&0; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null'


def start_child_process(command: Sequence[str], variables: Mapping[str, str]) -> subprocess.Popen[str]:
    """Starts a process that ends, with all its children, when this one does, however that happens."""
    return subprocess.Popen(
        ["sh", "-c", WRAPPER, "sh", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=variables,
        process_group=0,
        text=True,
        errors="replace",
    )


def exception_in(line: str) -> str | None:
    """The text of a traceback's last line, after whatever prefix a logger gave it."""
    found = re.search(r"(?:^|[\s(])([\w.]*(?:Error|Exception|SymNode): .+)", line)
    return found[1] if found else None
