"""Small shader files, and graphs that hold them."""

import json

from graphing import graph, node, picture, wire


def isf_text(code, *inputs, **header):
    """The code starts on line 2."""
    return f"/*{json.dumps({'ISFVSN': '2', 'INPUTS': inputs, **header})}*/\n{code}\n"


def main(statements):
    return f"void main() {{ {statements} }}"


def declared(name, type, **more):
    return {"NAME": name, "TYPE": type, **more}


INPUT_IMAGE = declared("inputImage", "image")


def saved(folder, text, name="shader.fs"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return str(folder / name)


def holding(file, canvas=None, pictures=None, **inputs):
    """A graph whose node `it` is the shader, with these pictures wired to the inputs of their names."""
    nodes = {f"picture_{name}": picture(pixels) for name, pixels in (pictures or {}).items()}
    inputs |= {name: wire(f"picture_{name}") for name in pictures or {}}
    return graph(
        canvas or ({} if pictures else {"size": [4, 2]}), **nodes, it=node("isf", file=file, **inputs)
    )
