"""Follows the operator's list of adapters and checks while the pod runs, and reports how far it has got."""

import asyncio
import logging
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import gettempdir
from typing import Any
from urllib.parse import urlsplit

from starlette.types import ASGIApp

from modelyard.resources.reasons import Reason
from modelyard_common.launch import Failure, ServedAdapter, Trust
from modelyard_common.served import CHANGED, AdapterVersion, CheckRun, Served, ServedReport
from modelyard_serving.admission.adapters import Adapter, Adapters, on_trial
from modelyard_serving.admission.callers import RequestUsage
from modelyard_serving.load_failures import load_failure
from modelyard_serving.server.settings_file import REREAD_SECONDS, SettingsFile
from modelyard_serving.server.standby.turns import Turns
from modelyard_serving.store.file_checks import checking_copy
from modelyard_serving.store.files import partial_folder
from modelyard_serving.task_app import TaskApp

logger = logging.getLogger(__name__)

# An adapter that a pod still lacks after this long with no copy ending is reported, and not waited for.
PATIENCE_SECONDS = 60
# The pause after damaged files or a full disk, either of which may be mended.
RETRY_SECONDS = 10
MENDABLE = (Reason.FILES_DAMAGED, Reason.DISK_FULL)


@dataclass
class _Version:
    """What the pod has of an AdapterVersion."""

    folder: Path
    task: asyncio.Task[None] = field(init=False)
    adapter: Adapter[Any] | None = None
    fingerprint: str | None = None
    problem: Failure | None = None

    def delete_files(self) -> None:
        for folder in (self.folder, partial_folder(self.folder)):
            shutil.rmtree(folder, ignore_errors=True)

    @property
    def is_coming(self) -> bool:
        return not (self.adapter or self.problem)


class Updates:
    def __init__(
        self, file: str, app: TaskApp, api: ASGIApp, is_loaded: Callable[[], bool], turns: Turns | None = None
    ) -> None:
        self._turns = turns
        # In a pod, the folder outlasts a restart of the container.
        self._folder = Path(gettempdir(), "adapters")
        self._file, self._app, self._api, self._is_loaded = SettingsFile(file, Served()), app, api, is_loaded
        self._served, self._has_started, self._progress_at = Served(), False, 0.0
        # By id. A run's result is None if it has passed.
        self._versions: dict[str, _Version] = {}
        self._runs: dict[str, asyncio.Task[None]] = {}
        self._results: dict[str, Failure | None] = {}
        # By id: the removals of versions that still have requests.
        self._leaving: dict[str, asyncio.Task[None]] = {}
        self._loaded = asyncio.Event()

    async def run(self) -> None:
        while True:
            self._refresh()
            await asyncio.sleep(REREAD_SECONDS)

    def operator(self) -> Trust | None:
        return self._file.current().operator

    def _refresh(self) -> None:
        if not self._loaded.is_set() and self._is_loaded():
            self._loaded.set()
            self._choose()
        if (served := self._file.current()) is not self._served:
            self._follow(served)

    def _follow(self, served: Served) -> None:
        self._served, versions, runs = served, served.versions, {one.id: one for one in served.runs}
        for id_ in self._runs.keys() - runs.keys():
            self._runs.pop(id_).cancel()
            self._results.pop(id_, None)
        for id_ in self._versions.keys() - versions.keys():
            self._leaving[id_] = asyncio.create_task(self._remove(id_, self._versions.pop(id_)))
        for id_ in versions.keys() - self._versions.keys():
            # The same version may still be leaving, and would delete the new copy.
            folder = self._folder / (f"{id_}-{time.monotonic_ns()}" if id_ in self._leaving else id_)
            self._versions[id_] = own = _Version(folder)
            self._progress_at = time.monotonic()
            own.task = asyncio.create_task(self._obtain(versions[id_], own))
            own.task.add_done_callback(lambda _: self._choose())
        for id_ in runs.keys() - self._runs.keys():
            self._runs[id_] = asyncio.create_task(self._check(runs[id_]))
        self._choose()

    def _store(self) -> Adapters[Any]:
        adapters = self._app.lora_adapters()
        assert adapters
        return adapters

    def _choose(self) -> None:
        if not (self._loaded.is_set() and self._app.spec.adapter_parameters):
            return
        chosen = {one.name: self._versions[one.id] for one in self._served.adapters}
        trials = (one.adapter for one in self._served.runs if one.adapter and not self._results.get(one.id))
        coming = {name for name, one in chosen.items() if one.is_coming}
        coming |= {one.name for one in trials if not self._versions[one.id].problem}
        self._store().serve({name: one.adapter for name, one in chosen.items() if one.adapter}, coming)

    async def _wait(self, own: _Version, cause: str) -> None:
        if not own.problem and time.monotonic() > self._progress_at + PATIENCE_SECONDS:
            own.problem = Failure(reason=Reason.ADAPTER_UNAVAILABLE, message=cause)
            logger.warning("%s", cause)
            self._choose()
        await asyncio.sleep(REREAD_SECONDS)

    async def _copy(self, version: AdapterVersion, own: _Version) -> None:
        # Imported here, since aiohttp would slow the start of every pod.
        import aiohttp

        from modelyard_serving.store.copying import copy_files

        while not own.folder.exists():
            cause = "Its Job has not started."
            try:
                if url := self._served.urls.get(version.id):
                    await copy_files(url, own.folder)
                    self._progress_at = time.monotonic()
                    return
            except (aiohttp.ClientError, TimeoutError):
                cause = f"Let the pods reach port {urlsplit(url or '').port} of its Job."
            await self._wait(own, f"A pod cannot copy the adapter {version.name} for now. {cause}")

    def _read(self, name: str, folder: Path) -> Adapter[Any]:
        with checking_copy(folder):
            return self._store().read(ServedAdapter(name=name, folder=str(folder)))

    async def _obtain(self, version: AdapterVersion, own: _Version) -> None:
        while True:
            try:
                await self._copy(version, own)
                await self._loaded.wait()
                adapter = await asyncio.to_thread(self._read, version.name, own.folder)
                own.fingerprint, self._progress_at = adapter.fingerprint, time.monotonic()
                while self._served.fingerprints.get(version.id, own.fingerprint) != own.fingerprint:
                    await self._wait(own, CHANGED.format(name=version.name))
                own.adapter, own.problem = adapter, None
                break
            except Exception as error:
                own.problem = Failure.of(load_failure(error))
                logger.warning("The adapter %s did not load: %s", version.name, own.problem.message)
                own.delete_files()
            if own.problem.reason not in MENDABLE:
                break
            await asyncio.sleep(RETRY_SECONDS)

    async def _remove(self, id_: str, own: _Version) -> None:
        own.task.cancel()
        await asyncio.wait([own.task])
        try:
            if own.adapter:
                await self._store().retire(own.adapter)
        finally:
            own.delete_files()
            if self._leaving.get(id_) is asyncio.current_task():
                del self._leaving[id_]

    async def _try(self, run: CheckRun) -> Failure | None:
        # Imported here, since its libraries would slow the start of every pod.
        from modelyard_serving.server.checks import run_checks

        spec, adapter = self._app.spec, None
        if run.adapter:
            await asyncio.wait([(own := self._versions[run.adapter.id]).task])
            if not (adapter := own.adapter):
                return own.problem
        usage = RequestUsage()
        try:
            # A wait for room is no part of a check's time.
            if self._turns:
                await self._turns.awake(usage)
            if not adapter:
                await run_checks(self._api, spec, run.checks, [one.name for one in spec.adapters])
                return None
            await self._store().take(adapter)
            adapter.release()
            with on_trial(adapter):
                await run_checks(self._api, spec, run.checks, [adapter.name])
        finally:
            usage.end()
        return None

    async def _check(self, run: CheckRun) -> None:
        await self._loaded.wait()
        try:
            self._results[run.id] = await self._try(run)
        except Exception as error:
            self._results[run.id] = failure = Failure.of(load_failure(error))
            logger.warning("%s", failure.message)
        self._choose()

    def lacking(self) -> str | None:
        """Why a pod that has just loaded its model is not ready yet."""
        self._refresh()
        self._has_started |= not any(self._versions[one.id].is_coming for one in self._served.adapters)
        return None if self._has_started else "The adapters are still loading."

    async def report(self) -> ServedReport:
        self._refresh()
        versions = self._versions.items()
        return ServedReport(
            follows=self._served.id,
            adapters=tuple(one.id for one in self._served.adapters),
            fingerprints={id_: one.fingerprint for id_, one in versions if one.fingerprint},
            copied=tuple(id_ for id_, one in versions if one.task.done() or one.folder.exists()),
            problems={id_: one.problem for id_, one in versions if one.problem},
            passed=tuple(id_ for id_, failure in self._results.items() if not failure),
            failed={id_: failure for id_, failure in self._results.items() if failure},
        )
