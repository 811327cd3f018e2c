"""Running jobs on OpenGL. Importing this package does not load OpenGL; asking for the device does."""

from fxloom._backends.gl.device import Device, Held, shared_device

__all__ = ["Device", "Held", "shared_device"]
