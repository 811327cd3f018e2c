import pytest

from particle_probe import define_probes


@pytest.fixture
def probes(own_nodes):
    define_probes()
