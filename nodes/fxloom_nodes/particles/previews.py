"""How the editor previews emitters, particles and colliders."""

from typing import Any

from fxloom.node import hints

_BACKDROP = "#10131c"


def _particles_2d(graph: hints.PreviewGraph, particles: Any) -> Any:
    return graph.add(
        "picture", "draw_particles_2d", particles=particles, size=0.025, softness=0.3, base=_BACKDROP
    )


def _emitter_2d(graph: hints.PreviewGraph) -> Any:
    return _particles_2d(graph, graph.add("particles", "particles_2d", emitter=graph.subject))


def _collider_2d(graph: hints.PreviewGraph) -> Any:
    """Rain on it."""
    cloud = graph.add("cloud", "box", center=(0, 0.49), size=(1.6, 0.02))
    spot = graph.add("spot", "point_in_shape", shape=cloud)
    rain = graph.add("rain", "emitter_2d", offset=spot, speed=0, rate=600, lifetime=3)
    falling = graph.add("particles", "particles_2d", emitter=rain, force=(0, -1), colliders=[graph.subject])
    return _particles_2d(graph, falling)


def _particles_3d(graph: hints.PreviewGraph, particles: Any) -> Any:
    drawn = graph.add(
        "dots", "draw_particles_3d", particles=particles, size=0.08, softness=0.3, color="#ffb454"
    )
    camera = graph.add("camera", "orbit_camera", target=(0, 1, 0), distance=8, elevation=15)
    return graph.add(
        "scene", "render", objects=[drawn], camera=camera, background=_BACKDROP, smooth_edges=False
    )


def _emitter_3d(graph: hints.PreviewGraph) -> Any:
    return _particles_3d(graph, graph.add("particles", "particles_3d", emitter=graph.subject))


def _collider_3d(graph: hints.PreviewGraph) -> Any:
    """Rain on it."""
    rain = graph.add(
        "rain", "emitter_3d", position=(0, 3, 0), shape="box", size=(3, 0, 3), speed=0, rate=800, lifetime=3
    )
    falling = graph.add(
        "particles", "particles_3d", emitter=rain, force=(0, -5, 0), colliders=[graph.subject]
    )
    return _particles_3d(graph, falling)


PREVIEWS_2D = (
    hints.Preview("particles2d", lambda graph: _particles_2d(graph, graph.subject), thumbnail=True),
    hints.Preview("emitter2d", _emitter_2d, thumbnail=True),
    hints.Preview("collider2d", _collider_2d),
)
PREVIEWS_3D = (
    hints.Preview("particles3d", lambda graph: _particles_3d(graph, graph.subject), thumbnail=True),
    hints.Preview("emitter3d", _emitter_3d, thumbnail=True),
    hints.Preview("collider3d", _collider_3d),
)
