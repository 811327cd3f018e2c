"""The results as a table, a chart and JSON."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from contest import FXLOOM, Result
from targets import WORKS

Results = Mapping[str, Sequence[Result]]
_HEAD = (
    "| Work | Contender | Compile, ms | Draw, ms | Readback, ms | Peak, MB | Time over fxloom's | Target |"
)


def misses(work: str, result: Result) -> bool:
    return result.ratio < WORKS[work].targets.get(result.contender, 0)


def _milliseconds(value: float | None) -> str:
    return "" if value is None else f"{value:,.{1 if value < 20 else 0}f}"


def rows(work: str, results: Sequence[Result]) -> str:
    lines = []
    for result in results:
        target, bold = WORKS[work].targets.get(result.contender), "**" * misses(work, result)
        cells = [
            "" if lines else WORKS[work].title,
            result.contender,
            *map(_milliseconds, (result.compile, result.draw, result.readback)),
            f"{result.megabytes:,.0f}",
            "" if result.contender == FXLOOM else f"{bold}{result.ratio:.2f}{bold}",
            f"≥ {target:.3g}" if target else "",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def write(results: Results, setting: Mapping[str, object], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    table = [_HEAD, "|---|---|" + "--:|" * 6, *(rows(*each) for each in results.items()), ""]
    (folder / "table.md").write_text("\n".join(table), "utf-8")
    found = {work: [result._asdict() for result in each] for work, each in results.items()}
    (folder / "results.json").write_text(json.dumps({**setting, "results": found}, indent=1) + "\n")
    _chart(results, folder / "chart.png")


def _chart(results: Results, path: Path) -> None:
    from matplotlib.figure import Figure

    columns = min(len(results), 2)
    counts = [len(each) for each in results.values()]
    heights = [max(counts[at : at + columns]) for at in range(0, len(counts), columns)]
    figure = Figure(
        (5.5 * columns, 0.4 + sum(0.5 + 0.26 * height for height in heights)), dpi=120, layout="constrained"
    )
    grid = figure.add_gridspec(len(heights), columns, height_ratios=heights, hspace=0.08)
    figure.suptitle("Time over fxloom's: shorter is faster", fontweight="bold")
    for index, (work, each) in enumerate(results.items()):
        axes = figure.add_subplot(grid[index])
        colors = ["#e8843c" if result.contender == FXLOOM else "#8d99b3" for result in each]
        bars = axes.barh(
            [result.contender for result in each], [result.ratio for result in each], color=colors
        )
        axes.bar_label(bars, [f"{result.ratio:.2f}×" for result in each], padding=4)
        axes.set(xticks=[], ylim=(heights[index // columns] - 0.5, -0.5), xmargin=0.18)
        axes.set_title(WORKS[work].title, loc="left")
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    figure.savefig(path)
