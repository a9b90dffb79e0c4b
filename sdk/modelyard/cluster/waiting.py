"""Polls a resource until it is ready, and prints its progress."""

import sys
import time
from collections.abc import Callable
from http import HTTPStatus

from modelyard.cluster.status import ResourceStatus
from modelyard.errors import ClusterError, DeploymentError, WaitTimeoutError
from modelyard.terminal import printable

POLL_SECONDS = 0.5
WAIT_SECONDS = 3600
# The operator normally answers well within this time, so a shorter silence is not printed.
QUIET_SECONDS = 3

# A callback for each change of status, or True to print the changes to standard error.
Progress = bool | Callable[[ResourceStatus], object]


class _Printer:
    """Prints each status. In a terminal or notebook, a download's percentage overwrites the last one."""

    def __init__(self, began: float) -> None:
        self._began, self._open_line = began, ""
        self._can_overwrite = sys.stderr.isatty() or "ipykernel" in sys.modules

    def __call__(self, status: ResourceStatus) -> None:
        line = printable(f"{time.monotonic() - self._began:4.0f} s  {status}")
        if self._can_overwrite and status.progress and self._open_line == status.message:
            print(f"\r{'':8}{status.progress}", end="", file=sys.stderr, flush=True)
            return
        self.finish()
        if self._can_overwrite and status.progress:
            self._open_line = status.message
            line = f"{line.removesuffix(status.progress)}\n{'':8}{status.progress}"
        print(line, end="" if self._open_line else "\n", file=sys.stderr, flush=True)

    def finish(self) -> None:
        if self._open_line:
            print(file=sys.stderr)
        self._open_line = ""


class Wait:
    def __init__(self, look: Callable[[], ResourceStatus], timeout: float | None, progress: Progress) -> None:
        self._look, self._timeout, self._began = look, timeout, time.monotonic()
        self._report = _Printer(self._began) if progress is True else progress
        self._reported = ""

    def step(self) -> ResourceStatus | None:
        """Polls once. Returns the status if the resource is ready, and raises if it has failed."""
        waited = time.monotonic() - self._began
        is_late = self._timeout is not None and waited >= self._timeout
        try:
            status = self._look()
        except ClusterError as error:
            # Keeps polling through a brief API server outage, since the deployment continues regardless.
            if is_late or not self._reported or (error.status or 500) < HTTPStatus.TOO_MANY_REQUESTS:
                raise
            return None
        if str(status) != self._reported and (status.reason or waited >= QUIET_SECONDS):
            self._reported = str(status)
            if self._report and (status.ready or not status.is_final):
                self._report(status)
        if status.ready or not (status.is_final or is_late):
            return status if status.ready else None
        if isinstance(self._report, _Printer):
            self._report.finish()
        title = f"{status.kind} {status.name}"
        if status.is_final:
            raise DeploymentError(f"{title}: {status}", status.reason)
        raise WaitTimeoutError(f"{title} is not ready after {self._timeout:g} s. {status}", status.reason)
