"""Each gallery graph against pictures that were looked at and approved. `golden/shots.json` lists the shots.

To approve a change, look at the picture that the failure names, and then run
`fxloom test graphs --approved tests/gallery/golden --update`.
"""

from pathlib import Path

import pytest

from fxloom._vcs.approval import open_suite

GOLDEN = Path(__file__).parent / "golden"
GRAPHS = Path(__file__).parents[2] / "graphs"


@pytest.mark.parametrize("path", sorted(GRAPHS.glob("*.json")), ids=lambda path: path.stem)
def test_a_gallery_graph_draws_its_approved_pictures(path, cli, tmp_path):
    code, printed, errors = cli("test", path, "--approved", GOLDEN, "-o", tmp_path)
    assert (code, errors) == (0, ""), printed
    assert f"passed  {path.stem}\n" in printed


def test_every_approved_picture_is_still_compared():
    assert {path.stem for path in GOLDEN.glob("*.png")} == set(open_suite(GRAPHS, GOLDEN, None).shots)
