"""`fxloom test`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fxloom._cli.options import PATH, Force, Json, Switch
from fxloom._cli.progress import interruptible
from fxloom._cli.report import print_json, print_line, report


def test(
    path: Path = Path(),
    /,
    *,
    approved: Annotated[Path | None, PATH, Parameter(metavar="DIR")] = None,
    out: Annotated[Path | None, PATH, Parameter(name=["--out", "-o"], metavar="DIR")] = None,
    update: Switch = False,
    force: Force = False,
    json: Json = False,
) -> int:
    """Compare graphs with their approved pictures. It exits 1 if one differs or has none.

    Parameters
    ----------
    path
        A folder of graphs, or one graph file.
    approved
        The folder of approved pictures and of `shots.json`. By default `approved`, beside the graphs.
    out
        The folder for the difference pictures. By default that of the approved ones.
    update
        Approve each picture that is new or differs.
    """
    from fxloom._vcs.approval import open_suite

    suite, results = open_suite(path, approved, out, force), []
    with interruptible() as cancelled:
        for result in suite.run(update):
            if cancelled.is_set():
                raise KeyboardInterrupt
            results.append(result)
            if not json:
                reason = f": {result.reason}" if result.reason else ""
                picture = f"; see {result.picture}" if result.picture else ""
                print_line(f"{result.status:<8}{result.name}{reason}{picture}")
    report(suite.notices)
    tally = Counter(result.status for result in results)
    if json:
        shots = [vars(each) | {"picture": each.picture and str(each.picture)} for each in results]
        print_json({"shots": shots, "notices": [notice.to_json() for notice in suite.notices]})
    else:
        advice = (
            "; --update approves them as they are now"
            if not update and any(v.picture for v in results)
            else ""
        )
        print(", ".join(f"{count:,} {status}" for status, count in sorted(tally.items())) + advice)
    return int("failed" in tally)
