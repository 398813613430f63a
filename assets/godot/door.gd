extends RefCounted
## All the leaves of one door, which move together.

const SECONDS := 0.6

## The extras of its first leaf: id, uid, kind, and maybe key, opens_from and note.
var extras: Dictionary
var is_open := false
## Whether its lock or bar is off, which it then stays.
var is_freed := false

var _shut: Dictionary[Node3D, Transform3D] = {}
var _motion: Tween


func add_leaf(leaf: Node3D) -> void:
	if _shut.is_empty():
		extras = leaf.get_meta("extras")
	_shut[leaf] = leaf.transform


## Whether a point in the world is on the side from which a one-way door opens.
func opens_from(point: Vector3) -> bool:
	if not extras.has("opens_from"):
		return true
	var frame: Node3D = _shut.keys()[0].get_parent()
	var side := frame.transform.affine_inverse() * Vector3(extras.opens_from[0], 0, extras.opens_from[1])
	return side.z * frame.to_local(point).z > 0.0


## Opens or shuts it, whatever its lock. It is solid only at rest, so it pushes nobody into a wall.
func move(open: bool) -> void:
	is_open = open
	is_freed = is_freed or open
	if _motion:
		_motion.kill()
	_set_solid(false)
	_motion = _shut.keys()[0].create_tween().set_parallel().set_trans(Tween.TRANS_SINE)
	_motion.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	for leaf in _shut:
		var goal := _shut[leaf]
		if open:
			var own: Dictionary = leaf.get_meta("extras")
			goal.basis = goal.basis.rotated(Vector3.UP, deg_to_rad(own.open_angle))
			goal.origin.y += own.get("lift", 0.0)
		_motion.tween_property(leaf, "transform", goal, SECONDS)
	_motion.chain().tween_callback(_set_solid.bind(true))


func _set_solid(is_solid: bool) -> void:
	for leaf in _shut:
		for shape in leaf.find_children("*", "CollisionShape3D", true, false):
			shape.set_deferred("disabled", not is_solid)
