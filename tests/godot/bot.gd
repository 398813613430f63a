extends SceneTree
## Plays the scene of `job.json` by pressing keys, and prints what came of each of its walks.

## It gives up after this many frames without getting nearer.
const PATIENCE := 120

var _walk: Node3D
var _events := []


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var scene: String = job.scene if job.scene else ProjectSettings.get_setting("application/run/main_scene")
	_walk = load(scene).instantiate()
	root.add_child(_walk)
	await _frames(30)
	_walk.dungeon.key_taken.connect(func(key: String, _body: Node) -> void: _events.append(key))
	_walk.dungeon.trap_sprung.connect(func(kind: String, _body: Node) -> void: _events.append("trap " + kind))
	_walk.dungeon.exit_reached.connect(func(_body: Node) -> void: _events.append("exit"))
	_walk.dungeon.door_moved.connect(func(door: RefCounted) -> void: _events.append(door.extras.kind))
	for leg: Dictionary in job.legs:
		_events = []
		var route: Array = leg.route.map(func(at: Array) -> Vector3: return Vector3(at[0], at[1], at[2]))
		if leg.from == "start":
			await _tap(KEY_R)
		elif leg.from == "route":
			_walk.walker.global_position = route[0] + Vector3.UP * 0.1
		var has_arrived := true
		for corner: Vector3 in route:
			has_arrived = has_arrived and await _go(corner)
		var hint: String = _walk.hint.text
		await _frames(90)
		_report(has_arrived, hint)
	quit()


func _report(has_arrived: bool, hint: String) -> void:
	var lights: Array = _walk.dungeon.find_children("*", "OmniLight3D", true, false)
	var burning := lights.filter(func(light): return light.visible)
	var at: Vector3 = _walk.walker.global_position
	print("REPORT ", JSON.stringify({
		"arrived": has_arrived, "hint": hint, "events": _events, "at": [at.x, at.y, at.z], "health": _walk.health,
		"lights": burning.size(), "shadows": burning.filter(func(light): return light.shadow_enabled).size(),
	}))


## Walks straight at a point, and tries each shut door that it sees.
func _go(goal: Vector3, may_stray := true) -> bool:
	var nearest := INF
	var waited := 0
	_press(KEY_W, true)
	while waited < PATIENCE:
		var way: Vector3 = (goal - _walk.walker.global_position) * Vector3(1, 0, 1)
		if way.length() < 0.1:
			break
		waited = 0 if way.length() < nearest - 0.01 else waited + 1
		nearest = way.length() if waited == 0 else nearest
		_walk.walker.rotation.y = atan2(-way.x, -way.z)
		await physics_frame
		var door: RefCounted = _walk.dungeon.door_of(_walk.walker.looked_at(1.0))
		if door and not door.is_open:
			await _tap(KEY_E)
		if waited == 20 and may_stray and await _go_round_leaf():
			# The leaf may stand on the very corner.
			return await _go(goal, false) or goal.distance_to(_walk.walker.global_position) < 0.7
	_press(KEY_W, false)
	return waited < PATIENCE


## A route knows nothing of open leaves, so it walks round the tip of one that it touches.
func _go_round_leaf() -> bool:
	for index in _walk.walker.get_slide_collision_count():
		var body: Node = _walk.walker.get_slide_collision(index).get_collider()
		var door: RefCounted = _walk.dungeon.door_of(body)
		if door and door.is_open:
			var leaf: MeshInstance3D = body.get_parent()
			var side := signf(leaf.to_local(_walk.walker.global_position).z) * 0.45
			var tip := leaf.get_aabb().end.x + 0.45
			for corner in [Vector3(tip, 0, side), Vector3(tip, 0, -side)]:
				await _go(leaf.to_global(corner), false)
			return true
	return false


func _tap(key: Key) -> void:
	_press(key, true)
	_press(key, false)
	await physics_frame


func _press(key: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func _frames(count: int) -> void:
	for _frame in count:
		await physics_frame
