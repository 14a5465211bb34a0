// Draws a plant as an impostor. It follows plant.wgsl.

struct Impostor {
    center: vec3<f32>,
    wrap: f32,
    radii: vec3<f32>,
}

@group(2) @binding(0) var<uniform> impostor: Impostor;
@group(2) @binding(1) var impostor_colors: texture_2d_array<f32>;
@group(2) @binding(2) var impostor_surfaces: texture_2d_array<f32>;
@group(2) @binding(3) var impostor_sheets: texture_2d_array<f32>;
@group(2) @binding(4) var impostor_sampler: sampler;

struct QuadFragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) u: vec4<f32>,
    @location(2) v: vec4<f32>,
    @location(3) @interpolate(flat, either) pictures: vec4<u32>,
    @location(4) @interpolate(flat, either) weights: vec4<f32>,
    @location(5) @interpolate(flat, either) depth_axis: vec3<f32>,
    @location(6) @interpolate(flat, either) rotation: vec4<f32>,
    @location(7) @interpolate(flat, either) scale: vec3<f32>,
    @location(8) @interpolate(flat, either) own_tint: vec3<f32>,
    @location(9) @interpolate(flat, either) ground_tint: vec3<f32>,
    @location(10) @interpolate(flat, either) share_and_random: vec3<f32>,
}

@vertex
fn place_quad(@location(0) vertex: vec3<f32>, packed: PackedInstance) -> QuadFragment {
    let plant = plant_of(packed);
    let instance = plant.instance;
    let center = plant.root + instance_offset(instance, impostor.center) * plant.size;
    let to_viewer = frame.viewpoint.xyz - center * frame.viewpoint.w;
    let corner = impostor_corner(instance, impostor.center, impostor.radii, to_viewer, vertex.xy);
    let offset = instance_offset(instance, corner.position);
    // A quad cannot curve, so it is sheared about the root, by as much as the bulk of a mesh sways.
    let bend = plant_bend(plant);
    let bent = offset + bend.wind * (0.6 * corner.position.y / batch.height) + bend.trample * (offset.y / bend.height);
    let position = plant.root + bent * plant.size;
    let tint = plant_tint(plant);
    return QuadFragment(
        frame.view_projection * vec4(position, 1.0),
        position,
        corner.u,
        corner.v,
        corner.pictures,
        corner.weights,
        instance_offset(instance, corner.depth_axis) * plant.size,
        instance.rotation,
        instance.scale,
        tint.own,
        tint.ground,
        vec3(plant.share, instance.random),
    );
}

fn quad_surface(in: QuadFragment) -> ImpostorSurface {
    return impostor_surface(
        impostor_colors, impostor_surfaces, impostor_sheets, impostor_sampler, in.u, in.v, in.pictures, in.weights,
    );
}

// Alpha is dithered too, since a fixed cutoff would make thin crowns vanish with distance and thick ones swell. Its
// pattern is the cross-fade's turned on its side, so that the two are unrelated.
fn quad_mask(in: QuadFragment, alpha: f32) -> u32 {
    let random = in.share_and_random.z;
    let cut_out = output_mask(vec2(0.0, alpha), in.clip.yx, random * 7.3);
    return cut_out & output_mask(in.share_and_random.xy, in.clip.xy, random);
}

@fragment
fn quad(in: QuadFragment) -> Output {
    let surface = quad_surface(in);
    let mask = quad_mask(in, surface.alpha);
    if mask == 0u {
        discard;
    }
    let turned = instance_normal(Instance(vec3(0.0), 0u, in.rotation, in.scale, 0u, 0.0), surface.normal);
    let normal = turned * inverseSqrt(max(dot(turned, turned), 1e-30)) * min(length(surface.normal), 1.0);
    let position = in.position + in.depth_axis * surface.depth;
    return masked(frame_shade(tinted(surface.color, in.own_tint, in.ground_tint), position, normal, impostor.wrap), mask);
}

// With the depth of the plant's own surface, a crown shades its far side as its mesh would.
@fragment
fn quad_depth(in: QuadFragment) -> @builtin(frag_depth) f32 {
    let surface = quad_surface(in);
    if (quad_mask(in, surface.alpha) & 1u) == 0u {
        discard;
    }
    let clip = frame.view_projection * vec4(in.position + in.depth_axis * surface.depth, 1.0);
    return saturate(clip.z / clip.w);
}
