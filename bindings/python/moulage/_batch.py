"""One task over many files. The engine plans it, and knows what is finished."""

import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _checks, _core
from ._checks import Progress, StrPath
from ._errors import ArgumentError, Error, warn

if TYPE_CHECKING:
    from concurrent.futures import Executor

PROGRAM = os.path.join(os.path.dirname(__file__), "bin", "moulage")


@dataclass(frozen=True)
class Outcome:
    """What became of one input. `steps` is its report, if it was made."""

    input: Path
    status: Literal["made", "skipped", "failed"]
    outputs: list[Path]
    warnings: list[str]
    error: str | None
    seconds: float
    steps: list[dict[str, Any]]


@dataclass(frozen=True, repr=False)
class BatchResult:
    """An outcome for each input, in order. It is true if none failed."""

    outcomes: list[Outcome]
    summary: str

    @property
    def made(self) -> list[Outcome]:
        return [each for each in self.outcomes if each.status == "made"]

    @property
    def skipped(self) -> list[Outcome]:
        return [each for each in self.outcomes if each.status == "skipped"]

    @property
    def failed(self) -> list[Outcome]:
        return [each for each in self.outcomes if each.status == "failed"]

    def check(self) -> None:
        """Raises an Error that gives the summary, if any file failed."""
        if self.failed:
            raise Error(self.summary)

    def __bool__(self) -> bool:
        return not self.failed

    def __repr__(self) -> str:
        return self.summary


def batch(
    task: StrPath,
    inputs: StrPath | Iterable[StrPath],
    out_dir: StrPath,
    *,
    settings: Mapping[str, object] | None = None,
    executor: "Executor | None" = None,
    force: bool = False,
    threads: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> BatchResult:
    """Runs a recipe or gameready over many files, as `moulage batch` does.

    Finished outputs are skipped. A bad file does not stop the rest: it is among the result's
    `failed`, and there is a warning.

    Args:
        task: "gameready", or a recipe that uses ${input} and ${name}.
        inputs: Files, and folders of models.
        settings: The fields of gameready, with format, up and scale; or the recipe's variables.
        executor: Any concurrent.futures executor, such as a Dask client's get_executor(). Its
            workers need this package, and must see the files at the same paths.
        force: Make finished outputs again.
        threads: In all, by default one for each core. On an executor, for each file, by default 1.
        jobs: The most files at a time, without an executor.
        progress: Called with a task and a fraction. What it raises stops the batch.
    """
    import json

    start = time.monotonic()
    threads, jobs = _checks.count("threads", threads), _checks.count("jobs", jobs)
    if executor is not None and jobs:
        raise ArgumentError("an executor decides how many files run at a time; leave out jobs")
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    plan = _core.Batch(task, paths, out_dir, settings or {}, bool(force), threads)
    if executor is None:
        plan.run(PROGRAM, jobs, progress)
    else:
        _run_on(executor, plan, threads or 1, progress)

    outcomes = []
    for path, status, outputs, warnings, error, seconds, report in plan.outcomes():
        steps = json.loads(report)["steps"] if report else []
        files = [Path(each) for each in outputs]
        outcomes.append(Outcome(Path(path), status, files, warnings, error or None, seconds, steps))
    result = BatchResult(outcomes, plan.summary(time.monotonic() - start))
    if result.failed:
        warn(result.summary)
    return result


def _run_job(job: bytes, run: bytes) -> bytes:
    """`run` differs in each batch, or Dask would answer from its memory of an earlier one."""
    return _core.run_job(job, PROGRAM)


def _run_on(executor: Any, plan: _core.Batch, threads: int, progress: Progress | None) -> None:
    from concurrent.futures import BrokenExecutor, as_completed

    if hasattr(executor, "get_executor"):  # A Dask client
        executor = executor.get_executor()
    run = os.urandom(16)
    futures = {}
    try:
        for index, job in plan.jobs(threads):
            try:
                futures[executor.submit(_run_job, job, run)] = index
            except BrokenExecutor as error:
                plan.give_up(index, f"{type(error).__name__}: {error}")
        for done, future in enumerate(as_completed(futures), 1):
            if future.cancelled():
                plan.give_up(futures[future], "the executor cancelled it")
            elif lost := future.exception():
                plan.give_up(futures[future], f"{type(lost).__name__}: {lost}")
            else:
                plan.settle(futures[future], future.result())
            if progress:
                progress(f"{done} of {len(futures)} files", done / len(futures))
    finally:
        for future in futures:
            future.cancel()
