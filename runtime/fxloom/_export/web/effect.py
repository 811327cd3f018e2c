"""An effect as a JavaScript object. `player/effect.d.ts` describes it."""

from typing import Any

from fxloom import _limits
from fxloom._document import is_number
from fxloom._emit import scalar
from fxloom._export.recipe import Parameter, Recipe
from fxloom._export.web.packing import literal, packed
from fxloom._export.web.passes import Passes
from fxloom._lang.expr import Expr
from fxloom._ports import Curve, Gradient
from fxloom._problems import Problem, located
from fxloom._task import MAX_REPEAT, Task

MAX_CLIP_BYTES = 256 * 2**20
"""Of an animated picture's frames, all of which a page holds decoded."""


def effect_source(recipe: Recipe) -> tuple[str, list[Problem]]:
    playback, canvas = recipe.playback, recipe.document.canvas
    passes = Passes(playback.plan)
    data = {
        "size": recipe.size,
        "sizer": recipe.sizer,
        "padding": recipe.padding,
        "duration": recipe.duration,
        "stepRate": recipe.goal.step_rate,
        "pixelArt": canvas["pixel_art"],
        "moves": bool(playback.plan.states or playback.plan.frame),
        "limits": {"steps": _limits.STEPS, "repeat": MAX_REPEAT, "triangles": _limits.TRIANGLES},
        "controls": sorted(playback.controls),
        "values": list(recipe.values.items()),
        "parameters": [_parameter(each, recipe) for each in recipe.parameters],
        "palettes": [
            [title, [[name, _plain(value)] for name, value in values.items()]]
            for title, values in recipe.palettes.items()
        ],
        "states": [state.name for state in playback.plan.states],
        **passes.data(),
        "pictures": [_picture(name, recipe) for name in recipe.pictures],
    }
    fields = {name: literal(value) for name, value in data.items()}
    fields["starts"] = f"[{', '.join(_task(task, passes) for task in playback.starts)}]"
    fields["step"], fields["frame"] = _task(playback.step_task, passes), _task(playback.frame_task, passes)
    lines = "".join(f"{name}: {text},\n" for name, text in fields.items())
    return f"{{\n{lines}}}", list(dict.fromkeys(passes.notices))


def _task(task: Task, passes: Passes) -> str:
    function, names = scalar.javascript(task.groups)
    order = [[passes.indices[work.targets], at] for work, _, at in task.passes]
    roots = task.passes[0][2] if task.passes else len(task.groups)
    return f"{{roots: {roots}, passes: {literal(order)}, names: {literal(names)}, run: {function}}}"


def _picture(name: str, recipe: Recipe) -> dict[str, Any]:
    picture, use = recipe.pictures[name], recipe.uses.get(name)
    frames, clip = [picture], picture.clip
    if clip and use:
        count = len(clip.times) - 1
        with located(use.file._place):
            what = f"a page would have to hold {count:,} frames, or {{}} bytes"
            _limits.require(count * picture.pixels.nbytes, MAX_CLIP_BYTES, what)
        frames = list(map(clip.frame, range(count)))
    colorspace = use.colorspace if use else "data"
    return {
        "name": name,
        "size": picture.size,
        "profiled": colorspace == "auto",
        "decoded": colorspace == "auto" and not picture.srgb,
        "times": list(clip.times) if clip else [0, 1],
        "slack": clip.slack if clip else 0,
        "frames": [[frame.pixels.itemsize, packed(frame.pixels)] for frame in frames],
    }


def _parameter(parameter: Parameter, recipe: Recipe) -> dict[str, Any]:
    port, written = parameter.port, recipe.document.nodes[parameter.port.name].inputs
    ranges = {key: written.get(key) for key in ("min", "max")}
    return {
        "name": port.name,
        "kind": "choice" if port.options else port.type,
        "help": parameter.help,
        "options": port.options,
        **{
            key: value if is_number(value) or isinstance(value, list) else None
            for key, value in ranges.items()
        },
        "animated": parameter.switch is not None,
        "input": parameter.input,
        "switch": parameter.switch,
    }


def _plain(value: Expr | Gradient | Curve) -> Any:
    """As `set` in the player takes it."""
    if isinstance(value, Expr):
        return value._data[0] if len(value._data) == 1 else value._data
    return [[_plain(at), _plain(held)] for at, held in value.stops]
