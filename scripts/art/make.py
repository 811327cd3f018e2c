"""Make the gallery's sample art into graphs/assets: `.venv/bin/python scripts/art/make.py`."""

from pathlib import Path

import foliage
import harbor
import hero
import pixel_sprite
import shrine
import valley
import wanderer

ASSETS = Path(__file__).resolve().parents[2] / "graphs" / "assets"


def main() -> None:
    mage = hero.paint()
    pictures = {
        "hero.png": mage.picture(),
        "hero_mask.png": mage.mask(),
        "leaves.png": foliage.paint_leaves(),
        "needles.png": foliage.paint_needles(),
        "pixel_sprite.png": pixel_sprite.paint(),
        "shrine_floor.png": shrine.paint_floor(),
        "shrine_walls.png": shrine.paint_walls(),
        "valley.png": valley.paint(),
    }
    for name, picture in pictures.items():
        path = ASSETS / name
        picture.save(path, optimize=True)
        print(f"{path}: {path.stat().st_size / 1000:.0f} kB")
    for name, model in {"harbor.glb": harbor.build(), "wanderer.glb": wanderer.build()}.items():
        print(f"{ASSETS / name}: {(ASSETS / name).write_bytes(model) / 1000:.0f} kB")


if __name__ == "__main__":
    main()
