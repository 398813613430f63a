extends Node3D
## Gives the lights shadows, and keeps only those burning that matter most to the camera.
##
## The Compatibility and Mobile renderers put only a few lights on each mesh, and not the nearest.
## So a light burns only if all the rooms that it reaches have a place left for it.

## In metres.
const FARTHEST := 45.0
## A light behind a wall counts as this many times as far away.
const HIDDEN := 2.5
## What gives off more than this is meant to shine.
const FAINT := 0.2
const FADE_SECONDS := 0.25
const CHOICE_SECONDS := 0.3

var most := 24
var glow := 1.0

# These have no types, since a game may free any light or shell.
var _energies := {}
var _shells := []
## The shells that each light reaches, once it has been near.
var _reached := {}
## How far each light that burns has faded in, from 0 to 1.
var _burning := {}
var _wanted := []
var _wait := 0.0


func add_light(light: OmniLight3D) -> void:
	_energies[light] = light.light_energy
	light.shadow_enabled = true
	light.visible = false
	# A torch would throw the shadow of its own flame.
	var holder := light.get_parent() as GeometryInstance3D
	if holder:
		holder.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func add_shell(shell: MeshInstance3D) -> void:
	_shells.append(shell)


## Dims the faint glow that the file gives every surface in place of bounced light.
func add_mesh(mesh: Mesh) -> void:
	for surface in mesh.get_surface_count():
		var paint := mesh.surface_get_material(surface) as BaseMaterial3D
		if paint and paint.emission_energy_multiplier <= 1.0 and paint.emission_texture == paint.albedo_texture:
			if paint.emission.srgb_to_linear().v < FAINT and paint.emission_energy_multiplier != glow:
				paint.emission_energy_multiplier = glow


func _physics_process(delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	_wait -= delta
	if camera and _wait <= 0.0:
		_wait = CHOICE_SECONDS
		_wanted = _choose(camera.global_position)
	var is_any_leaving := false
	for light in _burning.keys():
		if not is_instance_valid(light):
			_burning.erase(light)
		elif light not in _wanted:
			is_any_leaving = true
			_fade(light, -delta)
	for light in _wanted:
		if is_instance_valid(light) and (light in _burning or not is_any_leaving):
			_fade(light, delta)


func _fade(light: OmniLight3D, seconds: float) -> void:
	var share: float = _burning.get(light, 0.0)
	if share >= 1.0 and seconds > 0.0:
		return
	share = clampf(share + seconds / FADE_SECONDS, 0.0, 1.0)
	light.light_energy = _energies[light] * share
	light.visible = share > 0.0
	if light.visible:
		_burning[light] = share
	else:
		_burning.erase(light)


func _choose(eye: Vector3) -> Array:
	var near := []
	for light in _energies.keys():
		if is_instance_valid(light) and eye.distance_to(light.global_position) < FARTHEST:
			near.append([_remoteness(light, eye), light])
	near.sort_custom(func(a: Array, b: Array) -> bool: return a[0] < b[0])
	var chosen := []
	var counts := {}
	# One is left for a light that the player carries.
	var places := _places_on_a_mesh() - 1
	for pair in near:
		if chosen.size() >= most:
			break
		var shells := _shells_reached(pair[1])
		if shells.all(func(shell: int) -> bool: return counts.get(shell, 0) < places):
			chosen.append(pair[1])
			for shell in shells:
				counts[shell] = counts.get(shell, 0) + 1
	return chosen


## One that burns is favoured, so that two do not take turns.
func _remoteness(light: OmniLight3D, eye: Vector3) -> float:
	var at := light.global_position
	var ray := PhysicsRayQueryParameters3D.create(eye, at.move_toward(eye, 0.6))
	var is_hidden := not get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
	return eye.distance_to(at) * (HIDDEN if is_hidden else 1.0) * (0.8 if light in _burning else 1.0)


## Godot too goes by boxes.
func _shells_reached(light: OmniLight3D) -> Array:
	if light not in _reached:
		var reach := AABB(light.global_position, Vector3.ZERO).grow(light.omni_range)
		var is_reached := func(index: int) -> bool:
			var shell: Variant = _shells[index]
			return is_instance_valid(shell) and reach.intersects(shell.global_transform * shell.get_aabb())
		_reached[light] = range(_shells.size()).filter(is_reached)
	return _reached[light]


func _places_on_a_mesh() -> int:
	match RenderingServer.get_current_rendering_method():
		"gl_compatibility":
			return ProjectSettings.get_setting_with_override("rendering/limits/opengl/max_lights_per_object")
		"mobile":
			return 8
	return most + 1
