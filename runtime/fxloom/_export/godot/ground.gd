@tool
## Measures the game's ground from above with physics rays, into a map of heights.
##
## The samples lie on a fixed lattice, so a map that moves keeps those that it has, and its heights do not swim.
extends RefCounted

## The distance between samples is a multiple of this, in metres.
const FINEST = 0.125
## How many samples the map reaches past what is needed, so that it need not move in every frame.
const MARGIN = 4
## How far above and below the object the rays go, in metres.
const REACH = 2000.0

var texture: ImageTexture
## The map's corner in x and z, the distance between its samples, and its lowest height. It is zero until there is a map.
var place := Vector4.ZERO

var _image: Image
var _lowest := INF
var _cells := Rect2i()
var _space := Transform3D()


## Makes the map cover an area of the graph's world, which is `space`. Call it from `_physics_process`.
func measure(ground: Node3D, space: Transform3D, area: Rect2, samples: int) -> void:
	var side := ceilf(maxf(area.size[area.size.max_axis_index()], 1.0) / samples / FINEST) * FINEST
	var first := Vector2i((area.position / side).floor()) - Vector2i.ONE
	var needed := Rect2i(first, Vector2i((area.size / side).ceil()) + Vector2i(3, 3))
	var known := _cells if side == place.z and space == _space else Rect2i()
	if known.encloses(needed):
		return
	_space = space
	_cells = needed.grow(MARGIN)
	var image := Image.create_empty(_cells.size.x, _cells.size.y, false, Image.FORMAT_RGF)
	if known.has_area():
		image.blit_rect(_image, Rect2i(Vector2i.ZERO, known.size), known.position - _cells.position)
	var physics := ground.get_world_3d().direct_space_state
	var ray := PhysicsRayQueryParameters3D.new()
	var to_object := _space.affine_inverse()
	for z in range(_cells.position.y, _cells.end.y):
		for x in range(_cells.position.x, _cells.end.x):
			if known.has_point(Vector2i(x, z)):
				continue
			ray.from = _space * Vector3((x + 0.5) * side, REACH, (z + 0.5) * side)
			ray.to = _space * Vector3((x + 0.5) * side, -REACH, (z + 0.5) * side)
			var hit := physics.intersect_ray(ray)
			while hit and not (hit.collider == ground or (hit.collider is Node and ground.is_ancestor_of(hit.collider))):
				ray.exclude = ray.exclude + [hit.rid]
				hit = physics.intersect_ray(ray)
			if hit:
				var height: float = (to_object * hit.position).y
				_lowest = minf(_lowest, height)
				image.set_pixel(x - _cells.position.x, z - _cells.position.y, Color(height, 1, 0))
	_image = image
	texture = ImageTexture.create_from_image(image)
	place = Vector4(_cells.position.x * side, _cells.position.y * side, side, _lowest if _lowest < INF else 0.0)
