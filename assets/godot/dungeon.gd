extends Node3D
## Makes the dungeon under this node work: its lights, doors, keys, traps and exit.
##
## It goes by the extras of the nodes, which Godot imports from version 4.4 on.

signal key_taken(key: String, body: Node3D)
## `kind` is empty for the trap of a map.
signal trap_sprung(kind: String, body: Node3D)
signal exit_reached(body: Node3D)
signal door_moved(door: Door)

enum Obstacle { NONE, LOCK, BAR }

const Door := preload("door.gd")
const BrassKey := preload("key.gd")
const Lights := preload("lights.gd")
const Trap := preload("trap.gd")

## Only bodies in this group take keys, spring traps and reach the exit.
@export var player_group := &"player"
## How many lights burn at a time. Each casts shadows.
@export_range(0, 128) var most_lights := 24
## How much is left of the glow of surfaces, which keeps places without a torch from being black.
@export_range(0.0, 1.0) var glow := 0.2

## Where the player arrives. Its -Z looks into the dungeon.
var start: Node3D
## By their ids.
var doors: Dictionary[String, Door] = {}
var has_lights := false

## How many of each key still lie about.
var _lying: Dictionary[String, int] = {}
var _lids: Array[MeshInstance3D] = []


static func extras_of(node: Node) -> Dictionary:
	var extras: Variant = node.get_meta("extras", {})
	return extras if extras is Dictionary else {}


func _ready() -> void:
	var lights := Lights.new()
	lights.most = most_lights
	lights.glow = glow
	var markers: Array[Node3D] = []
	for node in find_children("*", "Node3D", true, false):
		if node is OmniLight3D:
			lights.add_light(node)
			has_lights = true
		elif node is MeshInstance3D and node.mesh:
			lights.add_mesh(node.mesh)
		var extras := extras_of(node)
		match extras.get("role"):
			"start":
				start = start if start else node
			"shell" when node is MeshInstance3D:
				lights.add_shell(node)
			"door":
				doors.get_or_add(extras.id, Door.new()).add_leaf(node)
			"lid" when node is MeshInstance3D:
				_lids.append(node)
			"marker":
				markers.append(node)
	add_child(lights)
	for marker in markers:
		match extras_of(marker).get("kind"):
			"key":
				_lay_key(marker)
			"trap":
				_set_trap(marker)
			"exit":
				_mark_exit(marker)
	if not start:
		push_error("Undercroft: no dungeon is under %s, or it was imported by a Godot before 4.4." % name)


## The door that a node is part of, such as the body that a ray hit, or null.
func door_of(node: Node) -> Door:
	while node and is_ancestor_of(node):
		if extras_of(node).get("role") == "door":
			return doors.get(extras_of(node).id)
		node = node.get_parent()
	return null


## How many keys to a door have yet to be found. Those on levels that were not exported do not count.
func keys_missing(door: Door) -> int:
	return _lying.get(door.extras.get("key", ""), 0)


## What keeps somebody at `point` from opening a door.
func obstacle(door: Door, point: Vector3) -> Obstacle:
	if door.is_freed:
		return Obstacle.NONE
	if keys_missing(door) > 0:
		return Obstacle.LOCK
	return Obstacle.NONE if door.opens_from(point) else Obstacle.BAR


## Opens or shuts a door for somebody at `point`, and tells whether it moved. A one-way door stays open.
func use(door: Door, point: Vector3) -> bool:
	if obstacle(door, point) != Obstacle.NONE or (door.is_open and door.extras.has("opens_from")):
		return false
	door.move(not door.is_open)
	door_moved.emit(door)
	return true


func _lay_key(marker: Node3D) -> void:
	var key: String = extras_of(marker).get("key", "")
	_lying[key] = _lying.get(key, 0) + 1
	if marker is not MeshInstance3D and marker.find_children("*", "MeshInstance3D", true, false).is_empty():
		marker.add_child(BrassKey.new())
	var take := func(body: Node3D) -> void:
		_lying[key] -= 1
		marker.hide()
		key_taken.emit(key, body)
	_watch(marker, _cylinder(0.8, 2.0), Vector3.UP, take, true)


func _set_trap(marker: Node3D) -> void:
	var kind: String = extras_of(marker).get("trap", "")
	if kind == "pit":
		_set_pit(marker)
		return
	var trap := Trap.new()
	marker.add_child(trap)
	var spring := func(body: Node3D) -> void:
		trap.spring(kind)
		trap_sprung.emit(kind, body)
	# It is low enough to jump over.
	_watch(marker, _cylinder(0.4, 0.3), Vector3.ZERO, spring, true)


## A lid bears nobody, so it is gone once a body is under it. Merged lids stay in sight.
func _set_pit(marker: Node3D) -> void:
	var under := BoxShape3D.new()
	under.size = Vector3(2.0, 0.5, 2.0)
	var lid: MeshInstance3D
	for each in _lids:
		if each.get_parent() == marker.get_parent() and each.get_aabb().grow(0.5).has_point(marker.position):
			lid = each
			under.size = Vector3(lid.get_aabb().size.x, 0.5, lid.get_aabb().size.z)
	var spring := func(body: Node3D) -> void:
		if lid:
			lid.hide()
		trap_sprung.emit("pit", body)
	_watch(marker, under, Vector3.DOWN * 0.7, spring, true)


func _mark_exit(marker: Node3D) -> void:
	var glow := StandardMaterial3D.new()
	glow.albedo_color = Color(0.5, 0.85, 1.0)
	glow.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var ring := TorusMesh.new()
	ring.inner_radius = 0.62
	ring.outer_radius = 0.7
	ring.material = glow
	var mark := MeshInstance3D.new()
	mark.mesh = ring
	mark.position.y = 0.05
	marker.add_child(mark)
	_watch(marker, _cylinder(0.7, 2.0), Vector3.UP, exit_reached.emit, false)


func _cylinder(radius: float, height: float) -> CylinderShape3D:
	var cylinder := CylinderShape3D.new()
	cylinder.radius = radius
	cylinder.height = height
	return cylinder


## Calls `act` with a player's body, on any layer, that comes into `shape`.
func _watch(marker: Node3D, shape: Shape3D, at: Vector3, act: Callable, is_once: bool) -> void:
	var area := Area3D.new()
	area.position = at
	area.collision_layer = 0
	area.collision_mask = 0xFFFFFFFF
	var holder := CollisionShape3D.new()
	holder.shape = shape
	area.add_child(holder)
	var notice := func(body: Node3D) -> void:
		if body.is_in_group(player_group) and not area.is_queued_for_deletion():
			if is_once:
				area.queue_free()
			act.call(body)
	area.body_entered.connect(notice)
	marker.add_child(area)
