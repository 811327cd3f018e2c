"""Runs a batch's jobs, in this process or on a cluster, and tracks their progress."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from fxloom._base.errors import Problem
from fxloom._batch.jobs import BatchSettings, Job, JobResult, JobRunner
from fxloom._batch.planning import Batch, Failure

JobResults = Iterator[tuple[Job, JobResult]]
Executor = Callable[[BatchSettings, Sequence[Job], Callable[[int], None]], JobResults]
"""Runs jobs in any order. At intervals it reports how many frames of unfinished jobs are drawn."""


@dataclass
class BatchProgress:
    """The state of each job. It is updated as jobs finish, so it is also valid after an interruption."""

    todo: list[Job]
    skipped: list[Job]
    failures: list[Failure]
    notices: dict[Problem, None]
    written: list[Job] = field(default_factory=list)


def initial_progress(batch: Batch, resume: bool) -> BatchProgress:
    progress = BatchProgress([], [], list(batch.failures), dict.fromkeys(batch.notices))
    for job in batch.jobs:
        done = batch.journal.is_done(job.input_hash, job.files)
        (progress.skipped if done and resume else progress.todo).append(job)
    return progress


def run(batch: Batch, progress: BatchProgress, executor: Executor, show: Callable[[int, int], None]) -> None:
    """Run the remaining jobs.

    `show` is called with the frames done and their total, and may raise to cancel.
    """
    done, total = 0, sum(job.frame_count for job in progress.todo)

    def step(frames: int) -> None:
        show(done + frames, total)

    batch.journal.begin()
    for job, result in executor(batch.settings, progress.todo, step):
        if result.error:
            progress.failures.append(Failure(job.label, job.files, result.error))
        else:
            batch.journal.add(job.input_hash, result.written, job.files)
            progress.written.append(job)
        progress.notices.update(dict.fromkeys([*result.notices, *batch.journal.notices]))
        done += job.frame_count
        step(0)
    failed = {failure.label for failure in progress.failures}
    for label, tail in batch.tails.items():
        if label not in failed:
            progress.notices.update({Problem(text, severity="notice"): None for text in tail.clear()})


def in_this_process(settings: BatchSettings, jobs: Sequence[Job], step: Callable[[int], None]) -> JobResults:
    runner = JobRunner(settings)
    return ((job, runner.run_job(job, step)) for job in jobs)
