"""The gallery's character: a small traveller in a hooded poncho, skinned and animated.

In metres, y up, facing +z with the left hand at +x, and the soles on y = 0.
"""

from wanderer import clips, figure, glb, occlusion


def build() -> bytes:
    """The whole GLB file."""
    return glb.encode(occlusion.baked(figure.model()), clips.CLIPS)
