"""`fxloom info`."""

from typing import Annotated

from cyclopts import Parameter

from fxloom._cli.options import Graph, Json, Output, Settings, Size, open_stage
from fxloom._cli.report import print_json, print_table, printable


def info(
    graph: Graph,
    /,
    *,
    settings: Settings = (),
    output: Output = None,
    size: Size = None,
    shaders: Annotated[bool, Parameter(show_default=False)] = False,
    json: Json = False,
) -> None:
    """Show a graph's parameters, outputs and passes. It needs no OpenGL.

    Parameters
    ----------
    shaders
        Print the GLSL of each pass, with its variables named after their nodes.
    """
    from fxloom._document import brief
    from fxloom._render.survey import outputs_of, parameters_of, passes_of

    stage = open_stage(graph, settings, size)
    id = stage.output(output)
    outputs, frozen = outputs_of(stage)
    drawable = any(each["name"] == stage.graph[id].place.node and each["drawable"] for each in outputs)
    passes = passes_of(stage.shot(id), shaders) if drawable else []
    parameters = parameters_of(stage, frozen)
    if json:
        canvas = {**stage.document.canvas, "size": stage.canvas_size}
        print_json({"canvas": canvas, "parameters": parameters, "outputs": outputs, "passes": passes})
    elif shaders:
        for number, each in enumerate(passes, 1):
            for draw in each["shaders"]:
                for name, text in draw.items():
                    print(f"// Pass {number} of {len(passes)}, {name} shader\n{text}")
    else:
        width, height = stage.canvas_size
        print(f"{printable(graph)}: {width}x{height}\n")
        rows = [
            (p["name"], p["kind"] + ("" if p["live"] else " (setting)"), brief(p["value"]), p["help"])
            for p in parameters
        ]
        print_table("Parameters", rows)
        print_table("Outputs", [(each["name"], each["type"]) for each in outputs])
        rows = [
            (str(number), each["when"], "{}x{}".format(*each["size"]), _some(each["nodes"]))
            for number, each in enumerate(passes, 1)
        ]
        print_table(f"Passes of {stage.graph[id].place.node}", rows)


def _some(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
