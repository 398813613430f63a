// A flame that wavers: hot where one looks straight into it, and red at its rim.

#import bevy_pbr::{
    forward_io::{Vertex, VertexOutput},
    mesh_functions,
    mesh_view_bindings::{globals, view},
    view_transformations::position_world_to_clip,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> glow: vec4<f32>;

@vertex
fn vertex(vertex: Vertex) -> VertexOutput {
    let placement = mesh_functions::get_world_from_local(vertex.instance_index);
    let at = (placement * vec4(vertex.position, 1.0)).xyz;
    let phase = globals.time * 8.0 - at.y * 14.0 + dot(placement[3].xz, vec2(3.1, 1.7));
    let waver = vec3(sin(phase), 1.6 * sin(phase * 1.43 + at.x * 30.0), cos(phase * 0.77)) * 0.012;

    var out: VertexOutput;
    out.world_position = vec4(at + waver, 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
    out.world_normal = mesh_functions::mesh_normal_local_to_world(vertex.normal, vertex.instance_index);
    return out;
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let facing = saturate(dot(normalize(in.world_normal), normalize(view.world_position - in.world_position.xyz)));
    let tongues = sin(in.world_position.y * 34.0 - globals.time * 13.0) * 0.08;
    let heat = saturate(facing * facing + tongues);
    return vec4(glow.rgb * mix(vec3(0.3, 0.12, 0.05), vec3(0.8, 0.9, 0.6), heat * heat), 1.0);
}
