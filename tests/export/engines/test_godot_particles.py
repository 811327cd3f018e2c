"""3D particle effects in a real Godot: their pictures, and how a game moves, plays and stops them."""

import numpy as np

import effect_cases as cases
from browsing import alike
from effect_cases import BURST_SECONDS, MISSILE_LIFETIME, MISSILE_ROTATION, flight_path
from graphing import to_linear
from world_cases import RATE
from world_stages import godot_stage, rendered

BACKGROUND = (51, 102, 153)


def test_a_burst_matches_its_render_wherever_it_is_put_and_ends_by_itself(export, godot):
    export("godot", cases.burst(), "--object", "it")
    shown = godot(
        godot_stage()
        + """
    var away = Transform3D(Basis(Vector3.UP, 2.0).scaled(Vector3.ONE * 2), Vector3(30, 2, -7))
    var other = scene("effect_it.tscn", view, {"transform": away, "time": 0.45})
    it.time = 0.7
    await shot("bounced", 15)
    var eye = camera.transform
    camera.transform = (away * eye).orthonormalized()
    it.hide()
    await shot("other")
    camera.transform = eye
    it.show()
    other.free_when_finished = true
    other.playing = true
    other.hide()
    other.stop()
    await other.tree_exited
    it.playing = true
    await it.finished
    report("end", [it.time, int(it.idle)])
    await shot("ended")
    it.play()
    it.playing = false
    it.time = 0.15
    await shot("again", 4)
    it.free()
    scene("effect_it.tscn", view, {"autoplay": false, "playing": true})
    await shot("waiting", 3)
    """
    )
    assert alike(shown["bounced"], rendered(cases.burst(), time=0.7))
    assert alike(shown["other"], rendered(cases.burst(), time=0.45))
    assert alike(shown["again"], rendered(cases.burst(), time=0.15))
    assert BURST_SECONDS <= shown["end"][0] <= BURST_SECONDS + 0.051
    assert shown["end"][1]
    assert (shown["ended"] == BACKGROUND).all()
    assert (shown["waiting"] == BACKGROUND).all()


def test_what_a_moving_node_emits_stays_behind_and_dies_down_when_it_is_stopped(export, godot):
    export("godot", cases.missile(False), "--object", "it")
    times = np.arange(0, 0.8, 0.7 / RATE).round(4)
    shown = godot(
        godot_stage()
        + f"""
    it.rotation_degrees = Vector3{MISSILE_ROTATION}
    for frame in {[[time, *flight_path(time)] for time in times.tolist()]}:
        it.time = frame[0]
        it.position = Vector3(frame[1], frame[2], frame[3])
        await RenderingServer.frame_post_draw
    await shot("flying")
    report("lamp", [it.lights[0].global_position.x, it.lights[0].light_energy])
    var stopped = it.time
    it.reparent(add(Node3D.new()))
    it.stop()
    it.playing = true
    while it.time < stopped + 0.3:
        await RenderingServer.frame_post_draw
    report("fading", [it.lights[0].light_energy])
    await shot("stopped")
    await it.finished
    report("waited", [it.time - stopped])
    await shot("ended")
    report("dark", [int(it.lights[0].visible)])
    """
    )
    assert alike(shown["flying"], rendered(cases.missile(True), time=times[-1]))
    assert np.allclose(shown["lamp"], [flight_path(times[-1])[0], 2])
    assert 0 < shown["fading"][0] < 1
    white, red = ((shown["stopped"] == color).all(axis=2) for color in ((255, 255, 255), (255, 0, 0)))
    assert 0 < white.sum() < (shown["flying"] == 255).all(axis=2).sum() * 0.7
    assert not red.any()
    assert MISSILE_LIFETIME <= shown["waited"][0] <= MISSILE_LIFETIME + 0.11
    assert (shown["ended"] == BACKGROUND).all()
    assert not shown["dark"][0]


def test_a_particle_is_soft_against_the_game_s_floor_and_hidden_by_it(export, godot):
    export("godot", cases.haze(), "--object", "it")
    shown = godot(
        godot_stage()
        + """
    RenderingServer.set_default_clear_color(Color.BLACK)
    var black = StandardMaterial3D.new()
    black.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
    black.albedo_color = Color.BLACK
    add(MeshInstance3D.new(), {"mesh": PlaneMesh.new(), "material_override": black}).scale *= 20
    it.time = 0.1
    await shot("soft", 3)
    """
    )
    # This renderer adds light to encoded values, so its numbers are the render's light.
    assert alike(shown["soft"], np.round(to_linear(rendered(cases.haze(), time=0.1) / 255) * 255))
