"""Writing small model files for tests."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
SQUARE = [(-1, 1, 0), (-1, -1, 0), (1, 1, 0), (1, -1, 0)]
"""As a strip that faces +z."""
SQUARE_UVS = [(0, 0), (0, 1), (1, 0), (1, 1)]


def about_z(degrees):
    return [0, 0, np.sin(np.radians(degrees) / 2), np.cos(np.radians(degrees) / 2)]


def png(pixels):
    Image.fromarray(np.array(pixels, np.uint8)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def data_uri(content):
    return f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"


class Gltf:
    def __init__(self):
        self.json, self.binary = {"asset": {"version": "2.0"}}, b""

    def add(self, kind, /, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, content, **more):
        start, self.binary = len(self.binary), self.binary + content + bytes(-len(content) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(content), **more)

    def array(self, values, dtype="float32", **more):
        rows = np.array(values, dtype).reshape(len(values), -1)
        kind = {"componentType": _COMPONENTS[dtype], "type": _TYPES[rows.shape[1]], "count": len(rows)}
        return self.add("accessors", bufferView=self.view(rows.tobytes()), **kind, **more)

    def primitive(self, positions=TRIANGLE, **more):
        """Upper-case keywords are attributes: lists of floats, or accessors."""
        given = {"POSITION": positions} | {name: more.pop(name) for name in list(more) if name.isupper()}
        attributes = {name: v if isinstance(v, int) else self.array(v) for name, v in given.items()}
        return {"attributes": attributes, **more}

    def mesh(self, positions=TRIANGLE, **more):
        return self.add("meshes", primitives=[self.primitive(positions, **more)])

    def texture(self, pixels, **sampler):
        image = self.add("images", bufferView=self.view(png(pixels)), mimeType="image/png")
        return {"index": self.add("textures", source=image, sampler=self.add("samplers", **sampler))}

    def clip(self, name, *channels):
        """Each channel is a node, a path, times, values and an interpolation."""
        samplers = [
            {"input": self.array(times), "output": self.array(values), "interpolation": how}
            for _, _, times, values, how in channels
        ]
        targets = [{"sampler": i, "target": {"node": c[0], "path": c[1]}} for i, c in enumerate(channels)]
        self.add("animations", name=name, samplers=samplers, channels=targets)

    def save(self, path, uri=None):
        """As GLB or as text, by the name. With a `uri`, the buffer is for the caller to write."""
        buffer = {"byteLength": len(self.binary)}
        if path.suffix.lower() == ".glb":
            text = json.dumps(self.json | {"buffers": [buffer]}).encode()
            text += b" " * (-len(text) % 4)
            body = struct.pack("<I4s", len(text), b"JSON") + text
            body += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
            path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        else:
            buffers = [buffer | {"uri": uri or data_uri(self.binary)}]
            path.write_text(json.dumps(self.json | {"buffers": buffers}, indent=1))
        return path


def _fbx_array(name, values):
    numbers = np.ravel(values).tolist()
    return f"{name}: *{len(numbers)} {{\n a: {','.join(map(str, numbers))}\n}}\n"


def fbx_arm(picture):
    """A text FBX, z up and in centimetres: an upright square metre whose top edge follows the bone `elbow`.

    The bone is 1 m up. The clip `slide`, from 1 s to 2 s on the timeline, moves it 50 cm along x and takes
    the morph `lean`, which moves the first corner 30 cm along x, from 0 to 1. The picture is embedded.
    """
    second, raised = 46186158000, np.eye(4)
    raised[3, 2] = 100

    def curve(id, end):
        keys = _fbx_array("KeyTime", [second, 2 * second]) + _fbx_array("KeyValueFloat", [0, end])
        linear = [("KeyAttrFlags", [4]), ("KeyAttrDataFloat", [0] * 4), ("KeyAttrRefCount", [2])]
        return (
            f'AnimationCurve: {id}, "AnimCurve::", "" {{\n{keys}{"".join(_fbx_array(*a) for a in linear)}}}'
        )

    def number(name, value):
        return f'P: "{name}", "Number", "", "A", {value}\n'

    axes = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1, "CoordAxis": 0, "UnitScaleFactor": 1}
    links = [(1, 0), (2, 1), (3, 0), (4, 2), (5, 4), (3, 5), (6, 1), (8, 7), (10, 2), (11, 10), (12, 11)]
    links += [(21, 20), (22, 21), (24, 21)]
    ties = [(7, 6, "DiffuseColor"), (22, 3, "Lcl Translation"), (23, 22, "d|X")]
    ties += [(24, 11, "DeformPercent"), (25, 24, "d|DeformPercent")]
    connections = [f'C: "OO", {a}, {b}\n' for a, b in links] + [
        f'C: "OP", {a}, {b}, "{p}"\n' for a, b, p in ties
    ]
    return f"""; FBX 7.5.0 project file
FBXHeaderExtension: {{\n FBXVersion: 7500\n}}
GlobalSettings: {{\n Properties70: {{\n{"".join(number(*each) for each in axes.items())}}}\n}}
Objects: {{
Model: 1, "Model::sleeve", "Mesh" {{\n}}
Geometry: 2, "Geometry::", "Mesh" {{
{_fbx_array("Vertices", [0, 0, 0, 100, 0, 0, 100, 0, 100, 0, 0, 100])}
{_fbx_array("PolygonVertexIndex", [0, 1, 2, -4])}
LayerElementUV: 0 {{\n MappingInformationType: "ByPolygonVertex"\n ReferenceInformationType: "Direct"
{_fbx_array("UV", [0, 0, 1, 0, 1, 1, 0, 1])}}}
}}
Model: 3, "Model::elbow", "LimbNode" {{\n Properties70: {{
P: "Lcl Translation", "Lcl Translation", "", "A", 0, 0, 100\n}}\n}}
Deformer: 4, "Deformer::", "Skin" {{\n}}
Deformer: 5, "SubDeformer::", "Cluster" {{
{_fbx_array("Indexes", [2, 3])}{_fbx_array("Weights", [0.9, 0.9])}
{_fbx_array("Transform", np.linalg.inv(raised))}{_fbx_array("TransformLink", raised)}}}
Material: 6, "Material::cloth", "" {{\n ShadingModel: "lambert"\n Properties70: {{
P: "DiffuseColor", "Color", "", "A", 0, 0, 0\n}}\n}}
Texture: 7, "Texture::", "" {{\n RelativeFilename: "C:\\art\\cloth.png"\n}}
Video: 8, "Video::", "Clip" {{\n RelativeFilename: "C:\\art\\cloth.png"
Content: , "{base64.b64encode(picture).decode()}"\n}}
Deformer: 10, "Deformer::", "BlendShape" {{\n}}
Deformer: 11, "SubDeformer::lean", "BlendShapeChannel" {{\n DeformPercent: 0
{_fbx_array("FullWeights", [100])}}}
Geometry: 12, "Geometry::lean", "Shape" {{\n{_fbx_array("Indexes", [0])}{_fbx_array("Vertices", [30, 0, 0])}}}
AnimationStack: 20, "AnimStack::slide", "" {{\n Properties70: {{
P: "LocalStart", "KTime", "Time", "", {second}\n P: "LocalStop", "KTime", "Time", "", {2 * second}\n}}\n}}
AnimationLayer: 21, "AnimLayer::", "" {{\n}}
AnimationCurveNode: 22, "AnimCurveNode::T", "" {{\n Properties70: {{
{number("d|X", 0)}{number("d|Y", 0)}{number("d|Z", 100)}}}\n}}
{curve(23, 50)}
AnimationCurveNode: 24, "AnimCurveNode::", "" {{\n Properties70: {{\n{number("d|DeformPercent", 0)}}}\n}}
{curve(25, 100)}
}}
Connections: {{\n{"".join(connections)}}}
"""
