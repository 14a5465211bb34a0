// One patch of ground. Its textures have a texel on each edge, so that neighbours agree there.

// Alpha says whether the cell from this texel to the next is ground.
@group(1) @binding(0) var colors: texture_2d<f32>;
@group(1) @binding(1) var normals: texture_2d<f32>;
@group(1) @binding(2) var smooth_sampler: sampler;
// The covers' weights, four to a layer.
@group(2) @binding(0) var weights: texture_2d_array<f32>;
@group(3) @binding(0) var<uniform> coat: Coat;
@group(3) @binding(1) var overlay: texture_2d<f32>;

struct Coat {
    covers: array<Cover, 64>,
    // Its first sample's x and z from the eye, and the share of it in a metre along each.
    overlay_area: vec4<f32>,
    overlay_color: vec4<f32>,
    cover_count: u32,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) texel: vec2<f32>,
    // World x and z, less a whole number of the grain's periods.
    @location(2) place: vec2<f32>,
}

@vertex
fn corner(
    @location(0) local: vec3<f32>,
    @location(1) texel: vec2<f32>,
    @location(2) from_eye: vec3<f32>,
    @location(3) place: vec2<f32>,
) -> Fragment {
    let position = from_eye + local;
    return Fragment(frame.view_projection * vec4(position, 1.0), position, texel, place + local.xz);
}

// What the bare ground's colour is multiplied by, and what that of faded plants is. Both repeat after 1024 m.
// The first is mottled from pebbles to patches. The second has only the finest octaves that show, since plants that are
// still drawn have no patches. An octave fades as it gets finer than a pixel.
fn grain(place: vec2<f32>) -> vec2<f32> {
    let pixel = sqrt(length(dpdx(place)) * length(dpdy(place)));
    var at = place / 32.0;
    var cells = 1.0 / 32.0;
    var sums = vec2(0.0);
    for (var octave = 0; octave < 7; octave++) {
        let is_fine = select(0.0, saturate(20.0 * pixel * cells - 0.5), octave >= 2);
        sums += noise(at, 32) * saturate(1.5 - 3.0 * pixel * cells) * vec2(1.0, is_fine);
        // Whole numbers turn the lattice and keep its period.
        at = mat2x2(3.0, 1.0, -1.0, 3.0) * at;
        cells *= sqrt(10.0);
    }
    return 1.0 + vec2(0.13, 0.2) * sums;
}

fn covered(bare: CoverSurface, position: vec3<f32>, uv: vec2<f32>, mottling: vec2<f32>) -> CoverSurface {
    var ray = cover_start(bare, position, frame.distance_scale);
    var four = vec4(0.0);
    for (var index = 0u; index < coat.cover_count; index++) {
        if index % 4u == 0u {
            four = textureSampleLevel(weights, smooth_sampler, uv, index / 4u, 0.0);
        }
        if four.x > 0.0 {
            cover_add(&ray, coat.covers[index], four.x);
        }
        four = four.yzwx;
    }
    var surface = cover_finish(&ray);
    let showing = bare.albedo * ray.clear;
    surface.albedo = showing * mottling.x + (surface.albedo - showing) * mottling.y;
    return surface;
}

fn overlaid(albedo: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    let share = (position.xz - coat.overlay_area.xy) * coat.overlay_area.zw;
    let size = vec2<f32>(textureDimensions(overlay));
    let value = textureSampleLevel(overlay, smooth_sampler, (share * (size - 1.0) + 0.5) / size, 0.0).r;
    return mix(albedo, coat.overlay_color.rgb, select(0.0, value * coat.overlay_color.a, all(share == saturate(share))));
}

@fragment
fn ground(in: Fragment) -> @location(0) vec4<f32> {
    let size = vec2<f32>(textureDimensions(colors));
    let uv = (in.texel + 0.5) / size;
    let albedo = textureSample(colors, smooth_sampler, uv).rgb;
    let mottling = grain(in.place);
    let normal = normalize(textureSample(normals, smooth_sampler, uv).xyz * 2.0 - 1.0);
    if textureLoad(colors, vec2<i32>(clamp(in.texel, vec2(0.0), size - 2.0)), 0).a < 0.5 {
        discard;
    }
    let surface = covered(CoverSurface(albedo, normal, 0.1), in.position, uv, mottling);
    return frame_shade(overlaid(surface.albedo, in.position), in.position, surface.normal, surface.wrap);
}
