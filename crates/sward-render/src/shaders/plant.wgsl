// Draws plants. It follows instance.wgsl and frame.wgsl.

struct Batch {
    // From the eye.
    origin: vec3<f32>,
    // Of the variety's tallest mesh, before scaling.
    height: f32,
    // Negative when the plants are never culled.
    cull: vec2<f32>,
}

struct Material {
    base_color: vec4<f32>,
    alpha_cutoff: f32,
    wrap: f32,
}

@group(1) @binding(0) var<uniform> batch: Batch;
@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var color_texture: texture_2d<f32>;
@group(2) @binding(2) var color_sampler: sampler;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    // A thin blade often misses the pixel's centre, where these would be extrapolated wildly.
    @location(1) @interpolate(perspective, centroid) normal: vec3<f32>,
    @location(2) @interpolate(perspective, centroid) color: vec4<f32>,
    @location(3) uv: vec2<f32>,
}

// From 0 to 1: how hard the wind pushes at a root. Only the last, quick wave differs between neighbours.
fn gust(root: vec2<f32>, random: f32) -> f32 {
    let shifts = vec3(0.0, 0.0, random * 44.0);
    var push = 0.5;
    for (var index = 0; index < 3; index++) {
        let wave = frame.waves[index];
        push += wave.w * sin(dot(wave.xy, root) + wave.z + shifts[index]);
    }
    return push;
}

// Two loosely related numbers from one byte: the first sets brightness, the second warmth.
fn tint(random: f32) -> vec3<f32> {
    let varied = (vec2(random, fract(random * 15.7)) * 2.0 - 1.0) * frame.color_variation;
    return (1.0 + varied.x) * (1.0 + varied.y * vec3(1.0, 0.1, -0.5));
}

@vertex
fn place(vertex: Vertex, packed: PackedInstance) -> Fragment {
    let instance = decode_instance(packed);
    let root = batch.origin + instance.position;
    var offset = instance_offset(instance, vertex.position);

    let up = saturate(vertex.position.y / batch.height);
    let reach = min(abs(batch.height * instance.scale.y), 1.0);
    let sway = frame.sway * (gust(root.xz, instance.random) * up * up * reach);
    offset += vec3(sway.x, 0.0, sway.y);
    if batch.cull.y >= 0.0 {
        offset *= instance_shrink(instance, length(root) * frame.distance_scale, batch.cull);
    }

    let position = root + offset;
    let normal = instance_normal(instance, vertex.normal);
    let color = vertex.color * material.base_color * vec4(tint(instance.random), 1.0);
    return Fragment(frame.view_projection * vec4(position, 1.0), position, normal, color, vertex.uv);
}

fn texel(in: Fragment) -> vec4<f32> {
    return in.color * textureSample(color_texture, color_sampler, in.uv);
}

// A back face keeps its normal: light comes through a leaf, and flipping would speckle a crown.
fn shade(in: Fragment, albedo: vec4<f32>) -> vec4<f32> {
    let normal = in.normal * inverseSqrt(max(dot(in.normal, in.normal), 1e-30));
    return frame_shade(albedo.rgb, in.position, normal, material.wrap);
}

@fragment
fn plain(in: Fragment) -> @location(0) vec4<f32> {
    return shade(in, in.color);
}

@fragment
fn textured(in: Fragment) -> @location(0) vec4<f32> {
    return shade(in, texel(in));
}

// Apart from the others, since a shader that may discard loses the early depth test.
@fragment
fn cut_out(in: Fragment) -> @location(0) vec4<f32> {
    let albedo = texel(in);
    if albedo.a < material.alpha_cutoff {
        discard;
    }
    return shade(in, albedo);
}

@fragment
fn cut_out_depth(in: Fragment) {
    if texel(in).a < material.alpha_cutoff {
        discard;
    }
}
