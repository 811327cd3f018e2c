"""Carrying uniforms to the fragment stage as flat varyings.

llvmpipe reads a uniform afresh for each pixel, with a check of its bounds. That takes as long as ten
operations, and makes compile time grow with the square of a shader's size. A flat varying takes one.
"""

from fxloom._codegen.stages import Shader

_VARYINGS = 28
"""How many vec4s to fill, of the 32 that llvmpipe has."""
_FEWEST_ON_A_MESH = 4


def with_flat_varyings(shader: Shader) -> tuple[str, str]:
    """Return the vertex and the fragment stage of a shader that draws exactly the same pixels."""
    vertex, fragment = shader.stages
    names = {slot: f"carried{slot}" for slot in sorted(fragment.slots)[: max(_VARYINGS - shader.varyings, 0)]}
    # A varying costs something at each vertex, and instances tend to have few pixels for their vertices.
    if len(names) < (_FEWEST_ON_A_MESH if shader.on_mesh else 1) or shader.reads_instance:
        return shader.vertex, shader.fragment
    count = len(shader.uniforms) // 4
    # The new `u` hides the uniform one only after its own initial value.
    hiding = f"vec4 u[{count}] = vec4[]({', '.join(names.get(slot, f'u[{slot}]') for slot in range(count))});"
    given = [] if shader.on_mesh else [f"uniform vec4 u[{count}];"]
    return (
        vertex.text(
            [*given, *(f"flat out vec4 {name};" for name in names.values())],
            [f"{name} = u[{slot}];" for slot, name in names.items()],
        ),
        fragment.text([f"flat in vec4 {name};" for name in names.values()], [hiding]),
    )
