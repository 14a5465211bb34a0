// The camera, light and air of one frame. Every position is in metres from the eye, along the
// world's axes, which keeps f32 exact however far the eye is from the world's origin.

struct Frame {
    view_projection: mat4x4<f32>,
    shadow_cascades: array<mat4x4<f32>, 4>,
    // For each wave of wind: radians for each metre in x and z, the phase at the eye, and its weight.
    waves: array<vec4<f32>, 3>,
    to_sun: vec3<f32>,
    shadow_count: u32,
    sunlight: vec3<f32>,
    distance_scale: f32,
    skylight: vec3<f32>,
    color_variation: f32,
    fog_color: vec3<f32>,
    fog_density: f32,
    // The farthest that the wind moves a vertex, in x and z.
    sway: vec2<f32>,
    encode_srgb: u32,
    ground_count: u32,
    // For each map of the ground's colour: its least x and z, and the share of it in a metre along each.
    ground_areas: array<vec4<f32>, 4>,
    // Where the rays meet, with a w of 1. Where they are parallel, it is the direction that they come from, with 0.
    viewpoint: vec4<f32>,
    // The place of the trail map, or zeros.
    trails: vec4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

// The share of the sun that one cascade lets through, and in y how far inside its edge the point is.
fn frame_cascade(cascade: u32, position: vec3<f32>, normal: vec3<f32>) -> vec2<f32> {
    let matrix = frame.shadow_cascades[cascade];
    let texel = 1.0 / f32(textureDimensions(shadow_maps).x);
    let texel_metres = 2.0 * texel / length(vec3(matrix[0].x, matrix[1].x, matrix[2].x));
    // Stepping off the surface keeps it from shadowing itself.
    let clip = matrix * vec4(position + (normal + frame.to_sun) * 1.5 * texel_metres, 1.0);
    let inside = 1.0 - max(abs(clip.x), abs(clip.y));
    if inside <= 0.0 || clip.z > 1.0 {
        return vec2(1.0, 0.0);
    }
    let uv = clip.xy * vec2(0.5, -0.5) + 0.5;
    var lit = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let offset = (vec2(f32(tap & 1u), f32(tap >> 1u)) - 0.5) * texel;
        lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + offset, cascade, clip.z);
    }
    return vec2(lit / 4.0, inside);
}

// The share of the sun that reaches a point. Each cascade fades into the next, and the last into none.
fn frame_sun(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    var shade = 0.0;
    var left = 1.0;
    for (var cascade = 0u; cascade < frame.shadow_count && left > 0.0; cascade++) {
        let found = frame_cascade(cascade, position, normal);
        let weight = left * saturate(found.y * 8.0);
        shade += weight * (1.0 - found.x);
        left -= weight;
    }
    return 1.0 - shade;
}

// A linear colour as the target stores it. Highlights roll off, so that white petals keep their shape.
fn frame_output(color: vec3<f32>) -> vec4<f32> {
    let over = max(color - 0.7, vec3(0.0));
    let linear = max(color - over + 0.3 * over / (0.3 + over), vec3(0.0));
    if frame.encode_srgb == 0u {
        return vec4(linear, 1.0);
    }
    let curved = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    return vec4(select(curved, linear * 12.92, linear < vec3(0.0031308)), 1.0);
}

// Lights and fogs a surface. `wrap`, from 0 to 1, is how far light reaches round to its far side.
fn frame_shade(albedo: vec3<f32>, position: vec3<f32>, normal: vec3<f32>, wrap: f32) -> vec4<f32> {
    let facing = saturate((dot(normal, frame.to_sun) + wrap) / (1.0 + wrap));
    let light = frame.sunlight * facing * frame_sun(position, normal) + frame.skylight * (0.7 + 0.3 * normal.y);
    let clear = exp(-length(position) * frame.fog_density);
    return frame_output(mix(frame.fog_color, albedo * light, clear));
}
