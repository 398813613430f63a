extends CharacterBody3D
## A body in first person. It reads the keys themselves, so it needs no input map.

## In metres a second.
@export var speed := 3.5
@export var running_speed := 6.5
@export var jump_speed := 4.0
## In degrees for each pixel that the mouse moves.
@export var sensitivity := 0.15

@onready var eye: Camera3D = $Eye


## Stands it on a node, looking along that node's -Z.
func arrive(at: Node3D) -> void:
	global_position = at.global_position + Vector3.UP * 0.1
	global_rotation.y = at.global_rotation.y
	eye.rotation.x = 0.0
	velocity = Vector3.ZERO


## The body that it looks at within `reach` metres, or null.
func looked_at(reach: float) -> Node:
	var from := eye.global_position
	var ray := PhysicsRayQueryParameters3D.create(from, from - eye.global_basis.z * reach)
	ray.exclude = [get_rid()]
	return get_world_3d().direct_space_state.intersect_ray(ray).get("collider")


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventKey and event.physical_keycode == KEY_ESCAPE:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn: Vector2 = event.screen_relative * deg_to_rad(sensitivity)
		rotate_y(-turn.x)
		eye.rotation.x = clampf(eye.rotation.x - turn.y, -1.5, 1.5)


func _physics_process(delta: float) -> void:
	rotate_y(_axis(KEY_RIGHT, KEY_LEFT) * 2.5 * delta)
	var wish := Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S) + _axis(KEY_UP, KEY_DOWN))
	var pace := running_speed if Input.is_physical_key_pressed(KEY_SHIFT) else speed
	velocity = global_basis * wish.normalized() * pace + Vector3.UP * velocity.y
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = jump_speed
	move_and_slide()


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
