"""Running jobs on OpenGL. Importing this package does not load OpenGL; asking for the device does."""

from fxloom._backends.gl.device import Device, shared_device
from fxloom._backends.gl.texture_ref import TextureRef

__all__ = ["Device", "TextureRef", "shared_device"]
