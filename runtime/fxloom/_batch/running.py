"""Doing a batch's jobs, in this process or on a cluster, and keeping account of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from fxloom._base.errors import Problem
from fxloom._batch.jobs import BatchSettings, Job, JobRunner, Outcome
from fxloom._batch.planning import Batch, Failure

Outcomes = Iterator[tuple[Job, Outcome]]
Crew = Callable[[BatchSettings, Sequence[Job], Callable[[int], None]], Outcomes]
"""Does jobs in any order. Now and then it tells how many frames of unfinished jobs are drawn."""


@dataclass
class BatchProgress:
    """It is filled in as the work goes, so it also tells how far an interrupted batch came."""

    todo: list[Job]
    skipped: list[Job]
    failures: list[Failure]
    notices: dict[Problem, None]
    written: list[Job] = field(default_factory=list)


def open_account(batch: Batch, resume: bool) -> BatchProgress:
    account = BatchProgress([], [], list(batch.failures), dict.fromkeys(batch.notices))
    for job in batch.jobs:
        done = batch.journal.is_done(job.recipe, job.files)
        (account.skipped if done and resume else account.todo).append(job)
    return account


def run(batch: Batch, account: BatchProgress, crew: Crew, show: Callable[[int, int], None]) -> None:
    """`show` is given the frames done and their total, and may raise to cancel."""
    done, total = 0, sum(job.weight for job in account.todo)

    def step(frames: int) -> None:
        show(done + frames, total)

    batch.journal.begin()
    for job, outcome in crew(batch.order, account.todo, step):
        if outcome.fault:
            account.failures.append(Failure(job.label, job.files, outcome.fault))
        else:
            batch.journal.add(job.recipe, outcome.written, job.files)
            account.written.append(job)
        account.notices.update(dict.fromkeys([*outcome.notices, *batch.journal.notices]))
        done += job.weight
        step(0)
    failed = {failure.label for failure in account.failures}
    for label, tail in batch.tails.items():
        if label not in failed:
            account.notices.update({Problem(text, severity="notice"): None for text in tail.clear()})


def in_this_process(order: BatchSettings, jobs: Sequence[Job], step: Callable[[int], None]) -> Outcomes:
    bench = JobRunner(order)
    return ((job, bench.perform(job, step)) for job in jobs)
