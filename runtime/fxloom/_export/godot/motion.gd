@tool
## Tells a graph where its node is, for an effect whose particles stay behind in the game's world.
extends RefCounted

const Plan = preload("plan.gd")
const Playback = preload("playback.gd")

## The graph's world in the game's. It has the game's axes and the node's scale.
var space := Transform3D.IDENTITY

## The node's position and the time in each of the last frames, from the newest.
var _path := []


func give(playback: Playback, node: Transform3D) -> void:
	var scale := maxf(node.basis.y.length(), 0.0001)
	if _path and playback.time < _path[0][3]:
		_path.clear()
	if _path.is_empty():
		space = Transform3D(Basis.from_scale(Vector3.ONE * scale), Vector3.ZERO)
	var place := (node.origin - space.origin) / space.basis.y.y
	if not is_equal_approx(scale, space.basis.y.y): # What has been born grows about the node.
		space = Transform3D(Basis.from_scale(Vector3.ONE * scale), node.origin - place * scale)
	if _path and playback.time == _path[0][3]:
		_path.pop_front()
	_path.push_front([place.x, place.y, place.z, playback.time])
	_path.resize(mini(_path.size(), Plan.PATH_LENGTH))
	for index in Plan.PATH_LENGTH:
		playback.set_input("engine node_path_%d" % index, _path[mini(index, _path.size() - 1)])
	for axis in 3:
		playback.set_input("engine node_" + "xyz"[axis], node.basis[axis].normalized())
