@tool
## What an exported 3D object and an exported sky share: the engine makes their last draws.
extends "effect.gd"

const Mirror = preload("mirror.gd")
const Parts = preload("parts.gd")
## The exported skies in a tree. Objects take their ambient light from the first.
const SKIES = &"fxloom_skies"
const FOG_UNIFORMS = [&"fx_fog_density", &"fx_fog_color", &"fx_fog_depth", &"fx_fog_height"]

## The last frame's results. They keep its images from being drawn over.
var _results := []


func _input(event: InputEvent) -> void:
	_playback.controls.read(event, Transform2D.IDENTITY.scaled(get_viewport().get_visible_rect().size))


## Gives the frame program a camera, in this space, and runs it.
func _run(camera: Camera3D, space: Transform3D) -> void:
	var eye := space.affine_inverse() * (camera.global_transform if camera else Transform3D.IDENTITY)
	var scale := eye.basis.z.length()
	var half_height := 1.0 / camera.get_camera_projection().y.y if camera else 0.5
	if camera and camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		half_height /= maxf(camera.global_position.distance_to(space.origin), 0.001)
	if _results.is_empty() or not Plan.STARTS: # A new size would start the state again.
		_playback.size = get_viewport().get_visible_rect().size.max(Vector2.ONE)
	_playback.set_input("engine viewer", eye.origin)
	_playback.set_input("engine viewer_up", eye.basis.y.normalized())
	_playback.set_input("engine viewer_forward", -eye.basis.z.normalized())
	_playback.set_input("engine viewer_half_height", half_height)
	_playback.set_input("engine viewer_near", (camera.near if camera else 0.05) * scale)
	_playback.set_input("engine viewer_far", (camera.far if camera else 4000.0) * scale)
	_playback.set_parameters(parameters)
	_results = _playback.draw()


func _new_material(part: int) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Parts.SHADERS[part]
	return material


## For a shader that adds or multiplies, to which the engine's own fog would give the wrong colour.
static func _give_fog(material: ShaderMaterial, environment: Environment) -> void:
	var values := [0.0, Vector3.ZERO, Vector3.ZERO, Vector2.ZERO]
	if environment and environment.fog_enabled:
		var color := environment.fog_light_color.srgb_to_linear() * environment.fog_light_energy
		var depths := Vector3(environment.fog_depth_begin, environment.fog_depth_end, environment.fog_depth_curve)
		values = [
			environment.fog_density,
			Vector3(color.r, color.g, color.b),
			depths if environment.fog_mode == Environment.FOG_MODE_DEPTH else Vector3.ZERO,
			Vector2(environment.fog_height, environment.fog_height_density),
		]
	for index in values.size():
		RenderingServer.material_set_param(material.get_rid(), FOG_UNIFORMS[index], values[index])


## Sets a part's uniforms and images, and returns its number of instances.
func _fill(material: ShaderMaterial, part: Dictionary) -> int:
	var floats := PackedFloat32Array()
	for index in part.vectors:
		floats.append_array(_results[part.first + 1 + index])
	RenderingServer.material_set_param(material.get_rid(), "u", floats)
	for slot in part.images:
		var picture = _results[part.first + 1 + part.vectors + slot]
		RenderingServer.material_set_param(material.get_rid(), "image%d" % slot, picture.texture)
	return _results[part.first][0]


func _vector(result: String) -> Vector3:
	var numbers: Array = _results[Plan.RESULTS[result]]
	return Vector3(numbers[0], numbers[1], numbers[2])


func _camera() -> Camera3D:
	return Mirror.camera_of(self, _in_editor)
