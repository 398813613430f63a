extends Node3D
## A brass key that turns in the air, for a marker that has no model.


func _ready() -> void:
	position.y = 1.0
	var bow := TorusMesh.new()
	bow.inner_radius = 0.05
	bow.outer_radius = 0.09
	_add(bow, Vector3(0, 0.17, 0)).rotate_x(PI / 2)
	_add(_box(0.03, 0.32), Vector3(0, -0.06, 0))
	_add(_box(0.08, 0.03), Vector3(0.05, -0.2, 0))
	_add(_box(0.06, 0.03), Vector3(0.04, -0.14, 0))


func _process(delta: float) -> void:
	rotate_y(delta * 1.5)


func _box(width: float, height: float) -> BoxMesh:
	var box := BoxMesh.new()
	box.size = Vector3(width, height, 0.03)
	return box


func _add(mesh: PrimitiveMesh, at: Vector3) -> MeshInstance3D:
	var brass := StandardMaterial3D.new()
	brass.albedo_color = Color(0.9, 0.65, 0.2)
	brass.emission_enabled = true
	brass.emission = Color(0.8, 0.55, 0.12)
	mesh.material = brass
	var piece := MeshInstance3D.new()
	piece.mesh = mesh
	piece.position = at
	# A shadow that moves would be drawn again in every frame.
	piece.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(piece)
	return piece
