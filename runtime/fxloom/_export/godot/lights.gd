@tool
## Makes the engine's own lights of an object's point and spot lights, and sets them from each frame's results.
extends RefCounted

const Plan = preload("plan.gd")
## Godot squares the fade towards a light's range, and the graph does not. With a longer range they nearly agree.
const RANGE_FACTOR = 1.1

var nodes: Array[Light3D] = []


func _init(parent: Node) -> void:
	for described in Plan.LIGHTS:
		var light: Light3D = SpotLight3D.new() if "direction" in described else OmniLight3D.new()
		light.set_param(Light3D.PARAM_ATTENUATION, 2.0)
		light.shadow_enabled = "shadows" in described
		light.light_bake_mode = Light3D.BAKE_DISABLED
		light.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		light.top_level = true
		light.visible = false
		parent.add_child(light, false, Node.INTERNAL_MODE_BACK)
		nodes.append(light)


func switch_off() -> void:
	for light in nodes:
		light.visible = false


## `space` is the graph's world in the game's, and `strength` multiplies each light.
func show(results: Array, space: Transform3D, strength: float) -> void:
	var scale := space.basis.y.length()
	for index in nodes.size():
		var light := nodes[index]
		var described: Dictionary = Plan.LIGHTS[index]
		var place: Array = results[described.place]
		var color := _vector(results[described.color]) * (strength * scale * scale)
		var energy := color[color.max_axis_index()]
		light.visible = energy > 0.0 and place[3] > 0.0
		if not light.visible:
			continue
		light.light_color = Color(color.x / energy, color.y / energy, color.z / energy).linear_to_srgb()
		light.light_energy = energy
		light.set_param(Light3D.PARAM_RANGE, place[3] * scale * RANGE_FACTOR)
		light.position = space * _vector(place)
		if light is SpotLight3D:
			_aim(light, (space.basis * _vector(results[described.direction])).normalized(), results[described.angles])
		light.force_update_transform()


## Godot's cone is 1 − rim ^ (1 / attenuation), and has no inner angle. It is half as bright where the graph's is.
static func _aim(light: SpotLight3D, direction: Vector3, angles: Array) -> void:
	light.basis = Basis.looking_at(direction, Vector3.UP if absf(direction.y) < 0.999 else Vector3.FORWARD)
	light.spot_angle = clampf(angles[1], 0.01, 89.9)
	var outer := cos(deg_to_rad(light.spot_angle))
	var half := lerpf(outer, cos(deg_to_rad(angles[0])), sqrt(0.5))
	light.spot_angle_attenuation = log(clampf((1.0 - half) / maxf(1.0 - outer, 1e-9), 0.01, 0.99)) / log(0.5)


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
