extends Node3D
## What one sees of a trap: a plate in the floor, and a burst when it springs.

## For each kind: the colour and size of its pieces, where they start, how they fly, and their gravity.
const BURSTS := {
	"alarm": [Color(1, 0.8, 0.3), Vector3(0.03, 0.03, 0.03), Vector3(0, 0.2, 0), Vector3(0, 4, 0), 9.8],
	"blade": [Color(0.7, 0.75, 0.8), Vector3(0.6, 0.15, 0.01), Vector3(-1.2, 1.2, 0), Vector3(7, 0, 0), 0.0],
	"darts": [Color(0.5, 0.4, 0.3), Vector3(0.25, 0.015, 0.015), Vector3(-1.2, 1.3, 0), Vector3(9, 0, 0), 2.0],
	"fire": [Color(1, 0.45, 0.1, 0.8), Vector3(0.12, 0.25, 0.12), Vector3.ZERO, Vector3(0, 2.5, 0), -1.0],
	"gas": [Color(0.45, 0.8, 0.25, 0.25), Vector3(0.5, 0.5, 0.5), Vector3.ZERO, Vector3(0, 1.5, 0), 0.0],
	"rockfall": [Color(0.3, 0.28, 0.25), Vector3(0.22, 0.18, 0.25), Vector3(0, 2.6, 0), Vector3(0, -1, 0), 9.8],
	"spikes": [Color(0.5, 0.45, 0.4), Vector3(0.03, 0.9, 0.03), Vector3(0, -0.5, 0), Vector3(0, 5, 0), 12.0],
}

var _plate := MeshInstance3D.new()


func _ready() -> void:
	var iron := StandardMaterial3D.new()
	iron.albedo_color = Color(0.25, 0.22, 0.2)
	var slab := BoxMesh.new()
	slab.size = Vector3(0.7, 0.06, 0.7)
	slab.material = iron
	_plate.mesh = slab
	add_child(_plate)


## A trap of a map has no kind, and gets darts.
func spring(kind: String) -> void:
	_plate.position.y = -0.025
	var look: Array = BURSTS.get(kind, BURSTS.darts)
	var paint := StandardMaterial3D.new()
	paint.albedo_color = look[0]
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var piece := SphereMesh.new()
	piece.radial_segments = 6
	piece.rings = 2
	var shape := SurfaceTool.new()
	shape.append_from(piece, 0, Transform3D(Basis.from_scale(look[1])))
	var burst := CPUParticles3D.new()
	burst.mesh = shape.commit()
	burst.material_override = paint
	burst.position = look[2]
	burst.direction = look[3].normalized()
	burst.initial_velocity_min = look[3].length() * 0.7
	burst.initial_velocity_max = look[3].length()
	burst.gravity = Vector3.DOWN * look[4]
	burst.spread = 8.0
	burst.emission_shape = CPUParticles3D.EMISSION_SHAPE_BOX
	burst.emission_box_extents = Vector3(0.7, 0.1, 0.7)
	burst.amount = 40
	burst.explosiveness = 0.6
	burst.one_shot = true
	burst.finished.connect(burst.queue_free)
	add_child(burst)
