// Draws a plant as a mesh. It follows plant.wgsl.

struct Material {
    base_color: vec4<f32>,
    // Negative when nothing is cut out.
    alpha_cutoff: f32,
    wrap: f32,
}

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
    @location(4) @interpolate(flat, either) own_tint: vec3<f32>,
    @location(5) @interpolate(flat, either) ground_tint: vec3<f32>,
    @location(6) @interpolate(flat, either) share_and_random: vec3<f32>,
}

@vertex
fn place(vertex: Vertex, packed: PackedInstance) -> Fragment {
    let plant = plant_of(packed);
    let offset = instance_offset(plant.instance, vertex.position);
    let bend = plant_bend(plant);
    let up = saturate(vertex.position.y / batch.height);
    let bent = offset + bend.wind * up * up + bend.trample * saturate(offset.y / bend.height);
    let position = plant.root + bent * plant.size;
    let tint = plant_tint(plant);
    return Fragment(
        frame.view_projection * vec4(position, 1.0),
        position,
        instance_normal(plant.instance, vertex.normal),
        vertex.color * material.base_color,
        vertex.uv,
        tint.own,
        tint.ground,
        vec3(plant.share, plant.instance.random),
    );
}

fn texel(in: Fragment) -> vec4<f32> {
    return in.color * textureSample(color_texture, color_sampler, in.uv);
}

// A back face keeps its normal: light comes through a leaf, and flipping would speckle a crown.
fn shade(in: Fragment, albedo: vec4<f32>) -> vec4<f32> {
    let normal = in.normal * inverseSqrt(max(dot(in.normal, in.normal), 1e-30));
    return frame_shade(tinted(albedo.rgb, in.own_tint, in.ground_tint), in.position, normal, material.wrap);
}

@fragment
fn plain(in: Fragment) -> @location(0) vec4<f32> {
    return shade(in, in.color);
}

@fragment
fn textured(in: Fragment) -> @location(0) vec4<f32> {
    return shade(in, texel(in));
}

// For cut-outs and cross-fades. It is apart from the others, since a shader that may discard loses the early depth test.
@fragment
fn cut_out(in: Fragment) -> Output {
    let albedo = texel(in);
    let mask = output_mask(in.share_and_random.xy, in.clip.xy, in.share_and_random.z);
    if albedo.a < material.alpha_cutoff || mask == 0u {
        discard;
    }
    return masked(shade(in, albedo), mask);
}

@fragment
fn cut_out_depth(in: Fragment) {
    let mask = level_mask(in.share_and_random.xy, in.clip.xy, in.share_and_random.z, 1u);
    if texel(in).a < material.alpha_cutoff || mask == 0u {
        discard;
    }
}
