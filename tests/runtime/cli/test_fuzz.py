"""The first seeds of each target of `fuzzing.py`, and those that once found a fault."""

import pytest

import fuzzing

SEEDS = {
    "graphs": [*range(100), 162, 662],
    "inputs": range(150),
    "settings": range(400),
    "takes": range(300),
    "formulas": range(100),
    "cubes": range(80),
    "gltfs": [*range(80), 579],
    "objs": range(10),
    "fbxs": range(10),
}


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_damaged_input_gets_a_result_or_one_clear_error(target):
    for seed in SEEDS[target]:
        try:
            fuzzing.run(target, seed)
        except Exception as error:
            error.add_note(f"To repeat it: python tests/support/fuzzing.py {target} 1 {seed}")
            raise
