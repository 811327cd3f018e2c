"""Make the gallery's sample art into graphs/assets: `.venv/bin/python scripts/art/make.py`."""

from pathlib import Path

import courtyard
import foliage
import harbor
import hero
import pixel_sprite
import rocket
import shrine
import valley
import wanderer

ASSETS = Path(__file__).resolve().parents[2] / "graphs" / "assets"


def main() -> None:
    mage = hero.paint()
    paintings, stage = courtyard.build()
    pictures = {
        **paintings,
        "hero.png": mage.picture(),
        "hero_mask.png": mage.mask(),
        "leaves.png": foliage.paint_leaves(),
        "needles.png": foliage.paint_needles(),
        "pixel_sprite.png": pixel_sprite.paint(),
        "rocket_lettering.png": rocket.paint_lettering(),
        "shrine_floor.png": shrine.paint_floor(),
        "shrine_walls.png": shrine.paint_walls(),
        "valley.png": valley.paint(),
    }
    for name, picture in pictures.items():
        path = ASSETS / name
        picture.save(path, optimize=True)
        print(f"{path}: {path.stat().st_size / 1000:.0f} kB")
    models = {
        "courtyard.glb": stage,
        "harbor.glb": harbor.build(),
        "rocket.glb": rocket.build(),
        "wanderer.glb": wanderer.build(),
    }
    for name, model in models.items():
        print(f"{ASSETS / name}: {(ASSETS / name).write_bytes(model) / 1000:.0f} kB")


if __name__ == "__main__":
    main()
