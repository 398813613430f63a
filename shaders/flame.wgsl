// Light that is only added to what lies behind it: fire, and the dust in a shaft of daylight. The green of a
// vertex is 1 at the source and 0 at the far end.
#import bevy_pbr::{
    forward_io::{Vertex, VertexOutput},
    mesh_functions,
    mesh_view_bindings::{globals, view},
    view_transformations::position_world_to_clip,
}

// Its alpha is 1 for fire.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> glow: vec4<f32>;

@vertex
fn vertex(vertex: Vertex) -> VertexOutput {
    let placement = mesh_functions::get_world_from_local(vertex.instance_index);
    let at = (placement * vec4(vertex.position, 1.0)).xyz;
    let phase = globals.time * 8.0 - at.y * 14.0 + dot(placement[3].xz, vec2(3.1, 1.7));
    let waver = vec3(sin(phase), 1.6 * sin(phase * 1.43 + at.x * 30.0), cos(phase * 0.77));
    var out: VertexOutput;
    out.world_position = vec4(at + waver * 0.022 * (1.0 - vertex.color.g) * glow.a, 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
    out.world_normal = mesh_functions::mesh_normal_local_to_world(vertex.normal, vertex.instance_index);
    out.color = vertex.color;
    return out;
}

// From 0 to 1, in waves that fold into each other.
fn swirl(at: vec3<f32>) -> f32 {
    let folded = at + sin(at.yzx * 1.7) * 0.6 + sin(at.zxy * 3.1) * 0.3;
    return dot(sin(folded), cos(folded.yzx)) / 3.0 + 0.5;
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let at = in.world_position.xyz;
    let to_eye = view.world_position - at;
    if glow.a == 0.0 {
        let across = saturate(dot(normalize(in.world_normal.xz), normalize(to_eye.xz)));
        let rays = 0.65 + 0.7 * swirl(vec3(in.world_normal.xz * 6.0, globals.time * 0.15));
        let dust = across * across * rays * mix(0.0, 0.14, in.color.g) * saturate(length(to_eye.xz) / 2.0);
        return vec4(glow.rgb * dust, 0.0);
    }
    let facing = saturate(dot(normalize(in.world_normal), normalize(to_eye)));
    let tongues = swirl(at * vec3(34.0, 17.0, 34.0) - vec3(0.0, globals.time * 13.0, 0.0));
    let heat = saturate(facing * (0.45 + 0.75 * in.color.g) - tongues * 0.5 * (1.15 - in.color.g));
    let colour = mix(vec3(0.5, 0.2, 0.05), vec3(0.95, 1.5, 2.4), heat * heat * heat);
    return vec4(glow.rgb * colour * smoothstep(0.02, 0.45, heat), 0.0);
}
