"""Regenerate the node reference and the manual's pictures."""

import argparse
import sys

import figures
import generated
import motion
import node_examples
import node_pages
import node_pictures
from drawing import ROOT


def reference() -> generated.Files:
    """All that belongs in docs/nodes."""
    types = node_pages.own_types()
    examples = {type.name: example for type in types if (example := node_examples.example_of(type))}
    captions = {name: node_pictures.caption(each) for name, each in examples.items()}
    pictures = {node_pages.picture_path(name): node_pictures.picture(each) for name, each in examples.items()}
    return {**node_pages.pages(types, captions, node_pictures.SIZE), **pictures}


FOLDERS = {"docs/nodes": reference, "docs/images/manual": figures.figures, "docs/motion": motion.motion}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only list what is stale, and exit 1 if any is")
    parser.add_argument("--only", choices=FOLDERS, help="leave the other folders alone")
    arguments = parser.parse_args()
    check = arguments.check
    act = generated.stale if check else generated.update
    folders = {folder: make() for folder, make in FOLDERS.items() if arguments.only in (None, folder)}
    changed = [f"{folder}/{name}" for folder, files in folders.items() for name in act(ROOT / folder, files)]
    for path in changed:
        print(path)
    return int(check and bool(changed))


if __name__ == "__main__":
    sys.exit(main())
