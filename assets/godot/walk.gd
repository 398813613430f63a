extends Node3D
## A small game to try a dungeon in: find the keys, mind the traps and reach the exit.

const Dungeon := preload("dungeon.gd")
const Walker := preload("walker.gd")

const CONTROLS := "WASD walk · Shift run · Space jump · E use · R to the start · Esc frees the mouse"
## How near a door has to be, in metres. A secret one shows only from half as far.
const REACH := 2.5
const FULL_HEALTH := 3

var health := FULL_HEALTH
var keys := 0
## The line at the foot of the screen.
var hint := Label.new()

var _status := Label.new()
var _flash := ColorRect.new()
var _news := ""
var _news_seconds := 0.0
var _door: Dungeon.Door

@onready var dungeon: Dungeon = $Dungeon
@onready var walker: Walker = $Walker


func _ready() -> void:
	_build_screen()
	dungeon.key_taken.connect(_on_key_taken)
	dungeon.trap_sprung.connect(_on_trap_sprung)
	dungeon.exit_reached.connect(func(_body: Node3D) -> void: _tell("You have reached the exit."))
	if not dungeon.has_lights:
		$Air.environment.ambient_light_energy = 1.0
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	_restart()


func _physics_process(delta: float) -> void:
	_door = dungeon.door_of(walker.looked_at(REACH))
	if _door and _door.extras.kind == "secret" and not _door.is_freed:
		_door = dungeon.door_of(walker.looked_at(REACH / 2.0))
	_news_seconds -= delta
	var words := _words_for(_door) if _door else ""
	hint.text = words if words else _news if _news_seconds > 0.0 else CONTROLS
	_status.text = "Health %d of %d  ·  Keys %d" % [health, FULL_HEALTH, keys]
	_flash.color.a = move_toward(_flash.color.a, 0.0, delta * 0.6)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo():
		match event.physical_keycode:
			KEY_E when _door:
				dungeon.use(_door, walker.global_position)
			KEY_R:
				_restart()


func _words_for(door: Dungeon.Door) -> String:
	match dungeon.obstacle(door, walker.global_position):
		Dungeon.Obstacle.LOCK:
			var missing := dungeon.keys_missing(door)
			return "Locked. Find its key." if missing == 1 else "Locked. Find %d keys for it." % missing
		Dungeon.Obstacle.BAR:
			return "It is barred from the other side."
	if door.is_open:
		return "" if door.extras.has("opens_from") else "E: shut"
	match door.extras.kind:
		"locked" when not door.is_freed:
			return "E: unlock"
		"secret" when not door.is_freed:
			return "This wall sounds hollow. E: push"
		"portcullis":
			return "E: raise"
	return "E: open"


func _on_key_taken(_key: String, _body: Node3D) -> void:
	keys += 1
	_tell("You have found a key.")


func _on_trap_sprung(kind: String, _body: Node3D) -> void:
	if kind == "alarm":
		_tell("Bells ring through the dungeon.")
		return
	health -= 1
	_flash.color.a = 0.35
	_tell("A trap: %s!" % kind if kind else "A trap!")
	if health == 0:
		health = FULL_HEALTH
		_tell("That was one trap too many. You wake at the start.")
		_restart.call_deferred()


func _restart() -> void:
	if dungeon.start:
		walker.arrive(dungeon.start)


func _tell(news: String) -> void:
	_news = news
	_news_seconds = 4.0


func _build_screen() -> void:
	var screen := CanvasLayer.new()
	add_child(screen)
	_flash.color = Color(0.7, 0.0, 0.0, 0.0)
	_flash.mouse_filter = Control.MOUSE_FILTER_IGNORE
	screen.add_child(_flash)
	_flash.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
	var sight := Label.new()
	sight.text = "·"
	hint.autowrap_mode = TextServer.AUTOWRAP_WORD
	for place in [
		[sight, HORIZONTAL_ALIGNMENT_CENTER, VERTICAL_ALIGNMENT_CENTER],
		[hint, HORIZONTAL_ALIGNMENT_CENTER, VERTICAL_ALIGNMENT_BOTTOM],
		[_status, HORIZONTAL_ALIGNMENT_LEFT, VERTICAL_ALIGNMENT_TOP],
	]:
		var label: Label = place[0]
		label.horizontal_alignment = place[1]
		label.vertical_alignment = place[2]
		label.add_theme_constant_override("outline_size", 5)
		screen.add_child(label)
		label.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT, Control.PRESET_MODE_MINSIZE, 16)
