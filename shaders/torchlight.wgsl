// Adds torchlight to a standard material. Each torch knows how far it sees in every direction on the
// floor plan, so walls, shut doors and columns cast shadows from every torch at once. The light that has bounced,
// dark corners and the shadows of props come from a baked grid, once that is there.

#import bevy_pbr::{
    forward_io::{VertexOutput, FragmentOutput},
    mesh_view_bindings::{globals, view},
    pbr_bindings::{depth_map_sampler, depth_map_texture, material},
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, calculate_tbn_mikktspace, calculate_view, main_pass_post_lighting_processing},
}

const PI: f32 = 3.14159265;
// As in `sight.rs`.
const RAYS: u32 = 256u;
// Until it is baked, the light from the stone around a torch, as a share of the direct light.
const BOUNCE: f32 = 0.14;
// As in `page.rs`.
const BRIGHTEST: f32 = 2.0;
// As in `buffers.rs`.
const TEXELS: u32 = 2048u;

struct Settings {
    // While the levels lie side by side, the corner and the size of the first one's ground.
    plots: vec4<f32>,
    // The grid of torches: its corner in x and z, its size, and the width of a cell.
    corner: vec2<f32>,
    cells: vec2<u32>,
    cell: f32,
    is_water: u32,
    // The width of a baked cell, and the cells along a page.
    baked_cell: f32,
    baked_side: i32,
    // The words of `lamps` at which the lists and the rays begin.
    starts: vec4<u32>,
}

struct Torch {
    position: vec3<f32>,
    range: f32,
    colour: vec3<f32>,
    // The lowest and highest that it lights, and the phase and the strength of its flicker.
    heights: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> settings: Settings;
// These two are arrays of words, since WebGL2 has no storage buffers.
// The torches; for each cell, where its list of torches starts among the lists; and a byte for each ray, which tells how
// far it gets as a share of the range.
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var lamps: texture_2d<u32>;
// As `LightGrid::bytes` has it.
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var baked: texture_2d<u32>;

fn texel(words: texture_2d<u32>, index: u32) -> vec4<u32> {
    return textureLoad(words, vec2(i32(index % TEXELS), i32(index / TEXELS)), 0);
}

fn word(words: texture_2d<u32>, index: u32) -> u32 {
    let four = texel(words, index / 4u);
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}

fn unpacked(bytes: u32) -> vec4<f32> {
    return vec4<f32>((vec4(bytes) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
}

fn listed(entry: u32) -> u32 {
    return word(lamps, settings.starts.x + entry);
}

fn torch_at(index: u32) -> Torch {
    let place = bitcast<vec4<f32>>(texel(lamps, index * 3u));
    let colour = bitcast<vec4<f32>>(texel(lamps, index * 3u + 1u));
    return Torch(place.xyz, place.w, colour.rgb, bitcast<vec4<f32>>(texel(lamps, index * 3u + 2u)));
}

struct Baked {
    // The light that has bounced, and how much gets into the corner.
    light: vec4<f32>,
    // How much gets past props and steps, and to their feet.
    shade: vec2<f32>,
    weight: f32,
}

fn baked_at(at: vec2<f32>, height: f32) -> Baked {
    var sum = Baked(vec4(0.0), vec2(0.0), 0.0);
    let header = bitcast<vec4<i32>>(texel(baked, 0u));
    let count = header.zw;
    let levels = word(baked, 4u);
    var level = 0u;
    while level + 1u < levels && bitcast<f32>(word(baked, 5u + level)) > height {
        level++;
    }
    let side = settings.baked_side;
    let place = at / settings.baked_cell - 0.5;
    let first = vec2<i32>(floor(place)) - header.xy * side;
    var highest = 0u;
    for (var tap = 0; tap < 4; tap++) {
        let step = vec2(tap & 1, tap >> 1u);
        let page = (first + step) / side;
        if any(first + step < vec2(0)) || any(page >= count) {
            continue;
        }
        let start = word(baked, 5u + levels + u32((i32(level) * count.y + page.y) * count.x + page.x));
        let within = (first + step) & vec2(side - 1);
        let cell = start + 2u * u32(within.y * side + within.x);
        let second = select(0u, word(baked, cell + 1u), start != 0u);
        let shares = 1.0 - abs(fract(place) - vec2<f32>(step));
        let weight = select(0.0, shares.x * shares.y + 1e-4, second != 0u);
        let light = unpacked(word(baked, cell));
        sum.light += vec4(light.rgb * light.rgb * BRIGHTEST, light.a) * weight;
        sum.shade += unpacked(second).xy * weight;
        sum.weight += weight;
        highest = max(highest, second >> 16u);
    }
    if sum.weight == 0.0 {
        return Baked(vec4(0.0, 0.0, 0.0, 1.0), vec2(1.0), 0.0);
    }
    let is_low = saturate(1.0 - (height - (f32(highest) - 32768.0) / 64.0 - 0.1) / 0.3);
    return Baked(sum.light / sum.weight, mix(vec2(1.0), sum.shade / sum.weight, is_low), 1.0);
}

fn reach(torch: u32, ray: u32) -> f32 {
    return f32((word(lamps, settings.starts.y + (torch * RAYS + ray % RAYS) / 4u) >> (ray % 4u * 8u)) & 255u) / 255.0;
}

// How much of a torch is seen from `offset` away, from 0 to 1.
fn seen(torch: u32, offset: vec2<f32>, range: f32) -> f32 {
    let x = offset.x / (abs(offset.x) + abs(offset.y) + 1e-6);
    let around = (select(3.0 + x, 1.0 - x, offset.y >= 0.0) / 4.0 + 1.0) * f32(RAYS);
    let ray = u32(around);
    let reaches = vec4(reach(torch, ray - 1u), reach(torch, ray), reach(torch, ray + 1u), reach(torch, ray + 2u));
    let lit = saturate((reaches * range - length(offset)) * 6.0 + 1.8);
    return dot(lit, vec4(1.0 - fract(around), 1.0, 1.0, fract(around))) / 3.0;
}

fn flicker(phase: f32) -> f32 {
    let time = globals.time + phase;
    return 0.07 * sin(time * 7.3) + 0.05 * sin(time * 17.9 + phase);
}

// Slow changes of tone, which never repeat with a texture.
fn weather(at: vec3<f32>) -> vec3<f32> {
    let waves = sin(at * vec3(0.83, 1.37, 0.71) + sin(at.zxy * vec3(1.9, 0.53, 1.3)) * 1.3 + at.yzx * 0.37);
    return 1.0 + waves.x * waves.z * 0.13 + waves.y * vec3(0.07, 0.05, 0.02);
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

// Slides the texture by how deep the stone is cut there. Bevy's own parallax slides it without limit on a surface
// that is seen edge on, and anisotropic filtering in software then takes a minute over one frame.
fn sunken(in: VertexOutput) -> VertexOutput {
    var moved = in;
    if material.parallax_depth_scale > 0.0 {
        let to_eye = calculate_view(in.world_position, view.clip_from_view[3].w == 1.0);
        let aslant = to_eye * calculate_tbn_mikktspace(in.world_normal, in.world_tangent);
        let repeats = vec2(material.uv_transform[0].x, material.uv_transform[1].y);
        let slide = material.parallax_depth_scale * aslant.xy * vec2(-1.0, 1.0) / max(abs(aslant.z), 0.25);
        var depth = 0.0;
        for (var step = 0; step < 4; step++) {
            depth = mix(depth, textureSampleLevel(depth_map_texture, depth_map_sampler, in.uv * repeats + slide * depth, 0.0).r, 1.0 / f32(step + 2));
        }
        moved.uv += slide * depth / repeats;
    }
    return moved;
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    var surface = pbr_input_from_standard_material(sunken(in), is_front);
    surface.material.base_color = alpha_discard(surface.material, surface.material.base_color);
    var at = in.world_position.xyz;
    if settings.plots.z > 0.0 {
        let shift = floor((at.xz - settings.plots.xy) / settings.plots.zw) * settings.plots.zw;
        at -= vec3(shift.x, 0.0, shift.y);
    }
    if settings.is_water != 0u {
        surface.N = ripples(at.xz);
    }
    surface.material.base_color *= vec4(weather(at), 1.0);
    // What shines keeps its facets.
    surface.material.emissive *= vec4(vec3(0.12 + 0.6 * pow(saturate(dot(surface.N, surface.V)), 3.0)), 1.0);
    let roughness = max(surface.material.perceptual_roughness * surface.material.perceptual_roughness, 0.03);
    // Looking from a little off the surface keeps a wall out of its own shadow.
    let probe = at.xz + surface.world_normal.xz * 0.25;

    let bake = baked_at(probe, at.y);
    let openness = bake.light.a * bake.shade.y;
    let mirrored = reflect(-surface.V, surface.N);
    var diffuse = vec3(0.0);
    var gloss = vec3(0.0);
    let cell = min(vec2<u32>(max((at.xz - settings.corner) / settings.cell, vec2(0.0))), settings.cells - 1u);
    let list = cell.y * settings.cells.x + cell.x;
    let end = listed(list + 1u);
    for (var entry = listed(list); entry < end; entry++) {
        let index = listed(entry);
        let torch = torch_at(index);
        let to_torch = torch.position - at;
        let share = dot(to_torch, to_torch) / (torch.range * torch.range);
        if share >= 1.0 || at.y < torch.heights.x || at.y > torch.heights.y {
            continue;
        }
        let fade = (1.0 - share) * (1.0 - share) / (dot(to_torch, to_torch) + 0.9);
        let light = torch.colour * fade * (1.0 + flicker(torch.heights.z) * torch.heights.w) * seen(index, probe - torch.position.xz, torch.range);
        let way = normalize(to_torch);
        let facing = saturate(dot(surface.N, way)) * saturate(dot(surface.world_normal, way) * 8.0);
        diffuse += light * (facing + mix(BOUNCE, 0.02, bake.weight) * saturate(dot(surface.world_normal, way) * 2.0 + 1.0));
        if settings.is_water != 0u {
            // The flame itself, drawn out by the waves.
            let off = (way - mirrored) * vec3(1.0, 0.3, 1.0);
            gloss += light / max(fade, 1e-4) * (1.0 - share) * exp(-dot(off, off) * 900.0) * 0.12;
            continue;
        }
        let halfway = normalize(way + surface.V);
        let lobe = roughness / (pow(saturate(dot(surface.N, halfway)), 2.0) * (roughness * roughness - 1.0) + 1.0);
        let fresnel = 0.025 + 0.3 * pow(1.0 - saturate(dot(halfway, way)), 5.0);
        gloss += light * facing * lobe * lobe * fresnel * 0.3;
    }

    var out: FragmentOutput;
    surface.diffuse_occlusion *= openness;
    out.color = apply_pbr_lighting(surface);
    let direct = bake.shade.x * (0.5 + 0.5 * openness) / PI;
    // What has bounced comes from all around, and so shows the stone's relief only a little.
    let bounce = bake.light.rgb * openness * (0.45 + 0.55 * pow(saturate(dot(surface.N, surface.world_normal)), 4.0));
    out.color += vec4(surface.material.base_color.rgb * (diffuse * direct + bounce) + gloss * direct, 0.0);
    if settings.is_water != 0u {
        // Seen aslant, water hides its bed and mirrors the lit stone around it, more on some waves.
        let slant = pow(1.0 - saturate(dot(surface.N, surface.V)), 4.0);
        out.color += vec4((diffuse * 0.015 + bounce * 0.2 + vec3(0.002, 0.004, 0.005)) * slant, (1.0 - out.color.a) * slant);
    }
    out.color = main_pass_post_lighting_processing(surface, out.color);
    return out;
}
