@tool
## An effect that can be played and stopped as a particle system is. Once it has finished, it costs nothing.
extends "world.gd"

## In seconds.
const LONGEST_FADE = 0.5

## Without this, it shows nothing until `play()` is called.
@export var autoplay := true
## It finishes at its `duration`. Otherwise it plays until `stop()` is called.
@export var one_shot := Plan.ONE_SHOT
@export var free_when_finished := false

## False from `stop()` on.
var emitting: bool:
	get: return _stopped_at == INF and not idle
## Whether it has finished, or has not been played yet.
var idle: bool:
	get: return _has_finished or not (autoplay or _was_played or _in_editor)

var _stopped_at := INF
var _has_finished := false
var _was_played := false


## Goes on playing and emitting. If it has finished, it starts again.
func play() -> void:
	if idle:
		restart()
	playing = true
	_stopped_at = INF


## Stops emitting. It finishes once the last particle has died.
func stop() -> void:
	_stopped_at = minf(_stopped_at, _playback.time)


func restart() -> void:
	super()
	_stopped_at = INF
	_has_finished = false
	_was_played = true


func _notification(what: int) -> void:
	if what != NOTIFICATION_PROCESS or idle or emitting or not playing:
		return
	# A hidden effect does not step, and one that has looped has nothing left to show.
	var waited := _playback.time - _stopped_at
	if waited >= _linger() or waited < 0.0 or not (self as Node as Node3D).is_visible_in_tree():
		_finish()


func _on_finished() -> void:
	if idle or not one_shot:
		return
	if _in_editor:
		restart()
	elif loop:
		finished.emit()
	else:
		_finish()


func _finish() -> void:
	_has_finished = true
	finished.emit()
	if free_when_finished and _has_finished:
		queue_free()


## It falls from 1 to 0 after `stop()`, for the lights.
func _fade() -> float:
	return clampf(1.0 - (_playback.time - _stopped_at) / clampf(_linger(), 0.001, LONGEST_FADE), 0.0, 1.0)


func _linger() -> float:
	return _results[Plan.RESULTS.linger][0] if _results else 0.0
