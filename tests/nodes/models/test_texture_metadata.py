"""glTF reads a texture's pixels as they are stored, whatever the picture's file says about them."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from graphing import graph, node, render, wire
from modelling import SQUARE, SQUARE_UVS, Gltf

PIXELS = np.array([[(190, 90, 40), (30, 140, 70)], [(60, 50, 200), (120, 120, 120)]], np.uint8)


def swapped_profile():
    """sRGB with its red and green primaries exchanged."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")


def quarter_turn():
    exif = Image.Exif()
    exif[0x0112] = 6
    return exif


def gamma_and_primaries():
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", 100_000))
    chunks.add(b"cHRM", struct.pack(">8I", 31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600))
    return chunks


@pytest.mark.parametrize("embedded", [True, False])
@pytest.mark.parametrize(
    ("option", "value"),
    [("icc_profile", swapped_profile), ("exif", quarter_turn), ("pnginfo", gamma_and_primaries)],
)
def test_profiles_and_turns_are_ignored(tmp_path, option, value, embedded):
    Image.fromarray(PIXELS).save(encoded := io.BytesIO(), "PNG", **{option: value()})
    (tmp_path / "paint.png").write_bytes(encoded.getvalue())
    file = Gltf()
    image = file.add(
        "images", **{"bufferView": file.view(encoded.getvalue())} if embedded else {"uri": "paint.png"}
    )
    texture = file.add("textures", source=image, sampler=file.add("samplers", magFilter=9728))
    material = file.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    file.add("nodes", mesh=file.mesh(SQUARE, mode=5, TEXCOORD_0=SQUARE_UVS, material=material))
    content = graph(
        {"size": [2, 2]},
        file=node("model", file=str(file.save(tmp_path / "square.gltf"))),
        paint=node("material"),
        thing=node("object_3d", mesh=wire("file"), color=wire("paint")),
        eye=node("orthographic_camera", position=[0, 0, 5], size=2),
        seen=node("render", camera=wire("eye"), objects=[wire("thing")], smooth_edges=False),
    )
    assert render(content)[..., :3].tolist() == PIXELS.tolist()
