"""A reference that keeps a texture of the pool alive."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class TextureRef:
    """A claim on a texture's content. The texture is not reused while this is alive."""

    key: bytes
    size: tuple[int, int]
    format: str
    byte_count: int
