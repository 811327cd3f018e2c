@tool
## Draws an exported sky, and gives the scene its sun, its ambient light and its fog.
extends "world.gd"

## The light to turn and colour. Without one, it takes the scene's first, or else adds its own.
@export var sun: DirectionalLight3D
@export var sets_ambient_light := true
@export var sets_fog := true
## Materials that were exported with `--material`, whose ambient light and fog follow the sky.
@export var materials: Array[ShaderMaterial] = []

## The ambient light from above and from below, in linear light.
var sky_color := Color.BLACK
var ground_color := Color.BLACK

var _node: WorldEnvironment = self as Node
var _material := _new_material(0)
var _sky := Sky.new()
var _found_sun: DirectionalLight3D


func _init() -> void:
	add_to_group(SKIES)
	_sky.sky_material = _material
	_sky.process_mode = Sky.PROCESS_MODE_INCREMENTAL
	_sky.radiance_size = Sky.RADIANCE_SIZE_64


func _ready() -> void:
	if _node.environment == null:
		_node.environment = Environment.new()
	_node.environment.background_mode = Environment.BG_SKY
	_node.environment.sky = _sky


# Before the objects' `_show_frame`, and early enough for the sun's new transform to reach this frame.
func _process(_delta: float) -> void:
	if parameters == null:
		return
	_playback.begin_frame(get_viewport())
	_run(_camera(), Transform3D.IDENTITY)
	_fill(_material, Plan.PARTS[0])
	_set_sun()
	sky_color = _color("sky_color")
	ground_color = _color("ground_color")
	for material in materials.filter(func(each): return each != null):
		material.set_shader_parameter("sky_color", sky_color.linear_to_srgb())
		material.set_shader_parameter("ground_color", ground_color.linear_to_srgb())
		_give_fog(material, _node.environment)
	var environment := _node.environment
	if environment and sets_ambient_light: # It has one colour, and most of what is seen faces up.
		environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
		environment.ambient_light_color = sky_color.lerp(ground_color, 0.25).linear_to_srgb()
	if environment and sets_fog:
		environment.fog_density = _results[Plan.RESULTS.fog_density][0]
		environment.fog_enabled = environment.fog_density > 0.0
		environment.fog_light_color = _color("fog_color").linear_to_srgb()
		environment.fog_sky_affect = 0.0


func _set_sun() -> void:
	var light := sun if is_instance_valid(sun) else _any_sun()
	var direction := _vector("sun_direction")
	var color := _color("sun_color")
	var energy := maxf(maxf(color.r, color.g), maxf(color.b, 0.0001))
	light.global_basis = Basis.looking_at(-direction, Vector3.UP if absf(direction.y) < 0.999 else Vector3.FORWARD)
	light.light_color = Color(color / energy, 1.0).linear_to_srgb()
	light.light_energy = energy


func _any_sun() -> DirectionalLight3D:
	if not (is_instance_valid(_found_sun) and _found_sun.is_inside_tree()):
		var found := (owner if owner else get_parent()).find_children("*", "DirectionalLight3D", true, false)
		_found_sun = found[0] if found else DirectionalLight3D.new()
		if found.is_empty():
			_found_sun.shadow_enabled = true
			add_child(_found_sun, false, INTERNAL_MODE_BACK)
	return _found_sun


func _color(result: String) -> Color:
	var linear := _vector(result)
	return Color(linear.x, linear.y, linear.z)
