// Adds torchlight to a standard material. Each torch knows how far it sees in every direction on the
// floor plan, so walls, shut doors and columns cast shadows from every torch at once.

#import bevy_pbr::{
    forward_io::{VertexOutput, FragmentOutput},
    mesh_view_bindings::{globals, view},
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
}

const PI: f32 = 3.14159265;
// As in `sight.rs`.
const RAYS: u32 = 256u;
// Light from the stone around a torch, as a share of the direct light.
const BOUNCE: f32 = 0.16;

struct Settings {
    // While the levels lie side by side, the corner and the size of the first one's ground.
    plots: vec4<f32>,
    // The grid of torches: its corner in x and z, its size, and the width of a cell.
    corner: vec2<f32>,
    cells: vec2<u32>,
    cell: f32,
    is_water: u32,
}

struct Torch {
    position: vec3<f32>,
    range: f32,
    colour: vec3<f32>,
    // The lowest and highest that it lights, and the phase of its flicker.
    heights: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> settings: Settings;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var<storage, read> torches: array<Torch>;
// For each cell, where its list of torches starts in this same array.
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var<storage, read> lists: array<u32>;
// One byte for each ray: how far it gets, as a share of the range.
@group(#{MATERIAL_BIND_GROUP}) @binding(103) var<storage, read> sight: array<u32>;

fn reach(torch: u32, ray: u32) -> f32 {
    return unpack4x8unorm(sight[(torch * RAYS + ray % RAYS) / 4u])[ray % 4u];
}

// How much of a torch is seen from `offset` away, from 0 to 1.
fn seen(torch: u32, offset: vec2<f32>, range: f32) -> f32 {
    let around = (atan2(offset.y, offset.x + 1e-6) / (2.0 * PI) + 1.0) * f32(RAYS);
    let ray = u32(around);
    let reaches = vec4(reach(torch, ray - 1u), reach(torch, ray), reach(torch, ray + 1u), reach(torch, ray + 2u));
    let lit = saturate((reaches * range - length(offset)) * 6.0 + 1.8);
    return dot(lit, vec4(1.0 - fract(around), 1.0, 1.0, fract(around))) / 3.0;
}

fn flicker(phase: f32) -> f32 {
    let time = globals.time + phase;
    return 1.0 + 0.06 * sin(time * 7.3) + 0.04 * sin(time * 12.9 + phase) + 0.03 * sin(time * 23.0);
}

fn ripples(at: vec2<f32>) -> vec3<f32> {
    var slope = vec2(0.0);
    var way = vec2(2.3, 1.1);
    for (var wave = 0; wave < 5; wave++) {
        slope += normalize(way) * cos(dot(at + slope * 4.0, way) + globals.time * (1.0 + 0.35 * f32(wave))) * 0.035;
        way = mat2x2(-0.9, 1.1, -1.1, -0.9) * way;
    }
    return normalize(vec3(slope.x, 1.0, slope.y));
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    var surface = pbr_input_from_standard_material(in, is_front);
    var at = in.world_position.xyz;
    if settings.plots.z > 0.0 {
        let shift = floor((at.xz - settings.plots.xy) / settings.plots.zw) * settings.plots.zw;
        at -= vec3(shift.x, 0.0, shift.y);
    }
    if settings.is_water != 0u {
        surface.N = ripples(at.xz);
    }
    let roughness = max(surface.material.perceptual_roughness * surface.material.perceptual_roughness, 0.03);
    // Looking from a little off the surface keeps a wall out of its own shadow.
    let probe = at.xz + surface.world_normal.xz * 0.25;

    var diffuse = vec3(0.0);
    var gloss = vec3(0.0);
    let cell = min(vec2<u32>(max((at.xz - settings.corner) / settings.cell, vec2(0.0))), settings.cells - 1u);
    let list = cell.y * settings.cells.x + cell.x;
    for (var entry = lists[list]; entry < lists[list + 1u]; entry++) {
        let index = lists[entry];
        let torch = torches[index];
        let to_torch = torch.position - at;
        let share = dot(to_torch, to_torch) / (torch.range * torch.range);
        if share >= 1.0 || at.y < torch.heights.x || at.y > torch.heights.y {
            continue;
        }
        let fade = (1.0 - share * share) * (1.0 - share * share) / (dot(to_torch, to_torch) + 0.9);
        let light = torch.colour * fade * flicker(torch.heights.z) * seen(index, probe - torch.position.xz, torch.range);
        let way = normalize(to_torch);
        let facing = saturate(dot(surface.N, way)) * saturate(dot(surface.world_normal, way) * 8.0);
        diffuse += light * (facing + BOUNCE * saturate(dot(surface.world_normal, way) * 2.0 + 1.0));
        let halfway = normalize(way + surface.V);
        let lobe = roughness / (pow(saturate(dot(surface.N, halfway)), 2.0) * (roughness * roughness - 1.0) + 1.0);
        let fresnel = 0.025 + 0.3 * pow(1.0 - saturate(dot(halfway, way)), 5.0);
        gloss += light * facing * lobe * lobe * fresnel * 0.3;
    }

    var out: FragmentOutput;
    out.color = apply_pbr_lighting(surface);
    out.color += vec4((surface.material.base_color.rgb * diffuse + gloss) / PI, 0.0);
    if settings.is_water != 0u {
        // Seen aslant, water hides its bed and mirrors the lit stone around it, more on some waves.
        let slant = pow(1.0 - saturate(dot(surface.N, surface.V)), 4.0);
        out.color += vec4((diffuse * 0.09 + vec3(0.012, 0.02, 0.016)) * slant, (1.0 - out.color.a) * slant);
    }
    out.color = main_pass_post_lighting_processing(surface, out.color);
    return out;
}
