@tool
## Draws an exported 3D object. The graph's world is this node's own space, unless the graph follows the node.
extends "stoppable.gd"

const Device = preload("device.gd")
const Ground = preload("ground.gd")
const Lights = preload("lights.gd")
const Motion = preload("motion.gd")
const Underside = preload("underside.gd")
## Shaders place the vertices, so the engine cannot know where they are.
const EVERYWHERE = AABB(Vector3.ONE * -1e5, Vector3.ONE * 2e5)
const NO_PLAYER = Vector3(0, -100, 0)
## In metres. A player that moves farther in one frame has been put there, and has not walked.
const LONGEST_STEP = 5.0

## The character that it follows. Its origin is at its feet.
@export var player: Node3D
## What it lies on: a body with a collision shape, or any node above some. Without one, it keeps the graph's.
@export var ground: Node3D:
	set(value):
		ground = value
		refresh_ground()
## The most samples of the ground along each side.
@export_range(32, 1024) var ground_samples := 256
## Other nodes whose meshes press into it, as the player's do.
@export var touching: Array[Node3D] = []
@export_flags_3d_render var layers := 1
## The reflection's size, as a fraction of the viewport's.
@export_range(0.1, 1.0) var reflection_scale := 0.5
## In metres. A cut-out part, such as a tree's leaves, casts no shadow on what is this close behind it.
@export_range(0.0, 2.0, 0.01, "or_greater") var shadow_offset := 0.0
## The ambient light from above, if the scene has neither an exported sky nor an ambient colour.
@export_color_no_alpha var sky_color := Color(0.523, 0.601, 0.726)
## The same from below.
@export_color_no_alpha var ground_color := Color(0.354, 0.317, 0.29)

## The graph's point and spot lights. It sets their places, colours, ranges and cones, and the rest is yours.
var lights: Array[Light3D]:
	get: return _lights.nodes

## Instances share these, so that a game can make many.
static var _meshes := []

var _node: Node3D = self as Node
var _lights := Lights.new(self)
var _motion := Motion.new()
var _parts: Array[MultiMeshInstance3D] = []
var _ground := Ground.new()
var _underside: Underside
var _mirror: Mirror
var _walked := {"position": null, "heading": 0.0, "distance": 0.0}


func _init() -> void:
	if _meshes.is_empty() or _in_editor: # The editor keeps static variables when a new export reloads this script.
		_meshes = Plan.PART_MESHES.map(Device._mesh)
	for part in Plan.PARTS:
		var instance := MultiMeshInstance3D.new()
		# Its position only says where it is sorted.
		instance.top_level = true
		instance.sorting_use_aabb_center = false
		instance.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		instance.multimesh = MultiMesh.new()
		instance.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		instance.multimesh.mesh = _meshes[part.mesh].shape
		instance.multimesh.custom_aabb = EVERYWHERE
		instance.custom_aabb = EVERYWHERE
		instance.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
		instance.cast_shadow = (
			GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY if part.only_shadow
			else GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED if part.casts_shadow
			else GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		)
		instance.material_override = _new_material(_parts.size())
		instance.material_override.render_priority = -1 if part.draws_early else 0
		instance.material_override.set_shader_parameter("fx_mesh", _meshes[part.mesh].attributes)
		add_child(instance, false, INTERNAL_MODE_BACK)
		_parts.append(instance)
	if "underside" in Plan.SUPPLIES:
		_underside = Underside.new()
		add_child(_underside, false, INTERNAL_MODE_BACK)
	if "mirror_point" in Plan.RESULTS:
		_mirror = Mirror.new()
		add_child(_mirror, false, INTERNAL_MODE_BACK)


func restart() -> void:
	super()
	_motion = Motion.new()


## How far the object moves a point of its surface at rest, as waves do. Both are in the game's world.
func offset_at(point: Vector3) -> Vector3:
	if not Plan.HAS_OFFSET:
		push_error("This object's offset depends on its mesh or on an image, so only its shader knows it.")
		return Vector3.ZERO
	if _results.is_empty():
		return Vector3.ZERO
	_playback.set_input("engine point", _space().affine_inverse() * point)
	var offset := _playback.read_out()
	return _space().basis * Vector3(offset[0], offset[1], offset[2])


## The height in the game's world of a level surface, such as the sea's, above or below a point.
func height_at(point: Vector3) -> float:
	var level := _vector("mirror_point").y if _mirror and _results else 0.0
	var local := _space().affine_inverse() * point
	var target := _space() * Vector3(local.x, level, local.z)
	var rest := target
	for _round in 4: # Waves also move points sideways, so this finds the one that arrives here.
		rest = target - offset_at(rest).slide(_space().basis.y.normalized())
	return (rest + offset_at(rest)).y


## Measures the ground again. Call it after the terrain has changed.
func refresh_ground() -> void:
	_ground = Ground.new()


func _validate_property(property: Dictionary) -> void:
	var needs := {"player": "player", "ground": "ground", "ground_samples": "ground", "touching": "underside"}
	var unused: bool = property.name in needs and needs[property.name] not in Plan.SUPPLIES
	unused = unused or (property.name == "shadow_offset" and not Plan.HAS_CARDS)
	if unused or (property.name == "reflection_scale" and "mirror_point" not in Plan.RESULTS):
		property.usage &= ~PROPERTY_USAGE_EDITOR


func _process(_delta: float) -> void:
	if _in_editor and playing and Plan.MOVES: # The editor draws only when something has changed.
		for instance in _parts:
			instance.layers = instance.layers


func _physics_process(_delta: float) -> void:
	if _has_ground() and _results:
		var area: Array = _results[Plan.RESULTS.ground_area]
		_ground.measure(ground, _space(), Rect2(area[0], area[1], area[2] - area[0], area[3] - area[1]), ground_samples)


func _has_ground() -> bool:
	return "ground" in Plan.SUPPLIES and is_instance_valid(ground) and ground.is_inside_tree()


## The graph's world in the game's.
func _space() -> Transform3D:
	return _motion.space if "transform" in Plan.SUPPLIES else _node.get_global_transform_interpolated()


func _show_frame() -> void:
	for instance in _parts:
		instance.visible = not idle
	if idle:
		_lights.switch_off()
	if idle or not _node.is_visible_in_tree() or parameters == null:
		return
	if "transform" in Plan.SUPPLIES:
		_motion.give(_playback, _node.get_global_transform_interpolated())
	var space := _space()
	var camera := _camera()
	var is_placed := not _has_ground() or _ground.place.z > 0.0
	_playback.begin_frame(get_viewport())
	_playback.set_input("engine emitting", emitting)
	_give_ambient_light()
	var feet := _give_player(space)
	_playback.set_picture("engine ground", _ground.texture)
	_playback.set_input("engine ground_place", _ground.place)
	if _underside:
		var place := _underside.capture([player] + touching, space, Vector3.ZERO if feet == NO_PLAYER else feet)
		_playback.set_picture("engine underside", _underside.get_texture())
		_playback.set_input("engine underside_place", place if is_placed else Vector4.ZERO)
	_run(camera, space)
	if "duration" in Plan.RESULTS:
		_playback.duration = _results[Plan.RESULTS.duration][0]
	_lights.show(_results, space, _fade() if is_placed else 0.0)
	var reflection: Texture2D
	if _mirror and camera:
		_mirror.resolution = reflection_scale
		var up := (space.basis * _vector("mirror_normal")).normalized()
		reflection = _mirror.reflect(camera, space * _vector("mirror_point"), up)
	for index in _parts.size():
		var instance := _parts[index]
		var material: ShaderMaterial = instance.material_override
		var part: Dictionary = Plan.PARTS[index]
		var count := _fill(material, part) if is_placed else 0
		if instance.multimesh.instance_count < count:
			instance.multimesh.instance_count = nearest_po2(count)
		instance.multimesh.visible_instance_count = count
		var order: Array = _results[part.order]
		instance.transform = Transform3D(space.basis, space * Vector3(order[0], order[1], order[2]))
		instance.sorting_offset = order[3] * space.basis.y.length()
		instance.force_update_transform()
		if part.has_own_fog:
			_give_fog(material, camera.environment if camera and camera.environment else _node.get_world_3d().environment)
		instance.layers = layers if part.reflected and not _mirror else Mirror.HIDDEN_BY_DEFAULT
		material.set_shader_parameter("fx_to_world", Projection(space))
		material.set_shader_parameter("fx_to_object", Projection(space.affine_inverse()))
		material.set_shader_parameter("fx_shadow_offset", shadow_offset)
		material.set_shader_parameter("mirror", reflection)


## Returns where the player's feet are.
func _give_player(space: Transform3D) -> Vector3:
	var is_there := is_instance_valid(player) and player.is_inside_tree()
	var feet := space.affine_inverse() * player.global_position if is_there else NO_PLAYER
	if is_there and _walked.position != null:
		var step := Vector2(feet.z - _walked.position.z, feet.x - _walked.position.x)
		if step.length() > 0.0001 and step.length() < LONGEST_STEP:
			_walked.heading = rad_to_deg(step.angle())
			_walked.distance += step.length()
	_walked.position = feet if is_there else null
	_playback.set_input("engine player_position", feet)
	_playback.set_input("engine player_heading", _walked.heading)
	_playback.set_input("engine player_distance", _walked.distance)
	_playback.set_input("engine player_grounded", is_there and (player is not CharacterBody3D or player.is_on_floor()))
	return feet


func _give_ambient_light() -> void:
	var colors := [sky_color.srgb_to_linear(), ground_color.srgb_to_linear()]
	var sky := get_tree().get_first_node_in_group(SKIES)
	var environment := _node.get_world_3d().environment
	if sky:
		colors = [sky.sky_color, sky.ground_color]
	elif environment and environment.ambient_light_source == Environment.AMBIENT_SOURCE_COLOR:
		colors.fill(environment.ambient_light_color.srgb_to_linear() * environment.ambient_light_energy)
	_playback.set_input("engine sky_color", [colors[0].r, colors[0].g, colors[0].b])
	_playback.set_input("engine ground_color", [colors[1].r, colors[1].g, colors[1].b])
