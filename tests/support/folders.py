"""Looking at what a command left in a folder."""

from pathlib import Path

import numpy as np
from PIL import Image


def pixels(path):
    with Image.open(path) as file:
        return np.array(file.convert("RGBA"))


def contents(folder):
    """Every file below a folder, hidden ones too, with its bytes."""
    files = (path for path in sorted(Path(folder).rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def paint(path, color, size=(2, 2)):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGBA", size, color).save(path)
