## Runs the passes of `plan.gd`, but for those whose inputs are as they were. It knows no node.
extends RefCounted

const Plan = preload("plan.gd")
const Surface = preload("surface.gd")
const COPY = preload("copy.gdshader")
const BLEED = preload("bleed.gdshader")
const FRAMES_UNUSED = 120


## Pixels on the GPU. Each content is a new one of these.
class Picture:
	var texture: RID
	var owner: RefCounted


## The viewport that shows the result.
var host: RID

var _plan := Plan.new()
var _surfaces: Array[Surface] = []
## By a pass's target or a picture's name: all that decided its last result, and that result.
var _made := {}
var _meshes := Plan.MESHES.map(_mesh)
var _nothing := _held(ImageTexture.create_from_image(Image.create_empty(1, 1, false, Image.FORMAT_RGBA8)))


## The part of a texture that a sprite shows, as a picture of its own. `version` tells when its pixels change.
func cell(name: String, texture: Texture2D, region: Rect2, version: int) -> Picture:
	if texture == null:
		return _nothing
	var key := [texture.get_instance_id(), region, version]
	if not (name in _made and _made[name][0] == key):
		var picture := _held(texture)
		if texture is AtlasTexture or region != Rect2(Vector2.ZERO, texture.get_size()):
			picture = _begin(Vector2i(region.size), false)
			var surface: Surface = picture.owner
			var stretch := Vector2(surface.size) / region.size
			var item := surface.add_item(COPY)
			texture.draw_rect_region(item, Rect2(Vector2.ZERO, region.size * stretch), region, Color.WHITE, false, false)
		_made[name] = [key, picture]
	return _made[name][1]


## Each root of a task, as numbers or as a Picture.
func run(task: String, inputs: Dictionary, given: Dictionary, fetch: Callable) -> Array:
	var lists: Array = _plan.call(task, inputs, fetch)
	var roots := lists.slice(0, Plan.TASKS[task].roots)
	var pictures := given.duplicate()
	for job in _jobs(Plan.TASKS[task].passes, lists, roots):
		var key := [job.values, job.reads.map(func(name): return pictures.get(name, _nothing).get_instance_id())]
		var target: String = job.work.target
		if not (target in _made and _made[target][0] == key):
			_made.erase(target)
			_made[target] = [key, _draw(job, pictures)]
		pictures[target] = _made[target][1]
	return roots.map(func(root): return pictures.get(root[0], _nothing) if root[0] is String else root)


## A result as it is shown, with a colour under the clear pixels at its rim.
func filterable(result: Picture, size: Vector2i) -> Picture:
	if not ("shown" in _made and _made.shown[0] == result.get_instance_id()):
		_made.erase("shown")
		var picture := _begin(size, false)
		picture.owner.cover(BLEED, {"image": result.texture})
		_made["shown"] = [result.get_instance_id(), picture]
	return _made.shown[1]


func free_what_is_unused() -> void:
	var long_ago := Engine.get_frames_drawn() - FRAMES_UNUSED
	_surfaces.assign(_surfaces.filter(func(each): return each.holder.get_ref() or each.drawn_in_frame > long_ago))


## The passes that the present values call for, in order.
func _jobs(passes: Array, lists: Array, roots: Array) -> Array:
	var wanted := {}
	for root in roots:
		wanted[root[0]] = true
	var jobs := []
	for entry in passes:
		var work: Dictionary = Plan.PASSES[entry[0]]
		var values := lists.slice(entry[1], entry[1] + 1 + 2 * work.draws.size())
		if not (work.target in wanted and values[0][0] >= 1 and values[0][1] >= 1):
			continue
		var reads := [values[0][7]]
		for index in work.draws.size():
			var head: Array = values[1 + 2 * index]
			if head[0] > 0:
				reads += head.slice(1)
		for name in reads:
			wanted[name] = true
		jobs.push_front({"work": work, "values": values, "reads": reads})
	return jobs


func _draw(job: Dictionary, pictures: Dictionary) -> Picture:
	var own: Array = job.values[0]
	var size := Vector2(own[0], own[1])
	var planes: int = job.work.planes
	var stored := Vector2i((int(size.x) + int(size.x) % 2) * planes, int(size.y)) if planes else Vector2i(size)
	if maxi(stored.x, stored.y) > Plan.LIMITS.side or own[6] > Plan.LIMITS.repeat:
		push_error("A pass of %s pixels, drawn %d times, is past the limits %s." % [stored, own[6], Plan.LIMITS])
		return _nothing
	var last: Picture = pictures.get(own[7], _nothing)
	for iteration in maxi(own[6], 1):
		var next := _begin(stored, job.work.half)
		for index in job.work.draws.size():
			var head: Array = job.values[1 + 2 * index]
			var uniforms := {"fx_size": size, "iteration": iteration, "u": PackedFloat32Array(job.values[2 + 2 * index])}
			for slot in head.size() - 1:
				var read: Picture = last if head[slot + 1] == "previous" else pictures.get(head[slot + 1], _nothing)
				uniforms["image%d" % slot] = read.texture
			_add_draw(next.owner, job.work.draws[index], uniforms, head[0])
		last = next
	return last


func _add_draw(surface: Surface, draw: Dictionary, uniforms: Dictionary, count: int) -> void:
	if count > 0 and draw.mesh < 0:
		surface.cover(draw.shader, uniforms)
	elif count > 0:
		var mesh: Dictionary = _meshes[draw.mesh]
		if count * mesh.triangles > Plan.LIMITS.triangles:
			push_error("A draw of %d triangles is past the limits %s." % [count * mesh.triangles, Plan.LIMITS])
			return
		uniforms["fx_mesh"] = mesh.attributes.get_rid()
		surface.draw_mesh(draw.shader, uniforms, mesh.shape, count)


func _begin(pixels: Vector2i, half: bool) -> Picture:
	var size := pixels.max(Vector2i(2, 2)) # Godot does not draw a smaller viewport.
	var index := _surfaces.find_custom(
		func(each): return (
			each.size == size and each.half == half
			and each.holder.get_ref() == null and each.drawn_in_frame != Engine.get_frames_drawn()
		)
	)
	if index < 0:
		_surfaces.append(Surface.new(size, half))
	var surface := _surfaces[index]
	var picture := Picture.new()
	picture.texture = surface.texture
	picture.owner = surface
	surface.holder = weakref(picture)
	surface.begin(host)
	return picture


static func _held(texture: Texture2D) -> Picture:
	var picture := Picture.new()
	picture.texture = texture.get_rid()
	picture.owner = texture
	return picture


## Each vertex holds only its number, by which the shader finds its attributes in a texture.
static func _mesh(packed: Dictionary) -> Dictionary:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector2Array(range(packed.vertices).map(func(index): return Vector2(index, 0)))
	arrays[Mesh.ARRAY_INDEX] = Marshalls.base64_to_raw(packed.triangles).to_int32_array()
	var shape := ArrayMesh.new()
	shape.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var bytes := Marshalls.base64_to_raw(packed.attributes)
	var rows := roundi(bytes.size() / (16.0 * Plan.MESH_WIDTH))
	var image := Image.create_from_data(Plan.MESH_WIDTH, rows, false, Image.FORMAT_RGBAF, bytes)
	return {"shape": shape, "attributes": ImageTexture.create_from_image(image), "triangles": arrays[Mesh.ARRAY_INDEX].size() / 3.0}
