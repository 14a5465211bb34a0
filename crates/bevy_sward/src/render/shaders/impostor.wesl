// Draws a plant as an impostor, in every pass. Each fragment has the depth and the normal of the plant's own surface.

import bevy_pbr::render::{
    mesh_view_bindings::view,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::visibility_range_dither,
    view_transformations::position_world_to_clip,
};
import bevy_sward::library::{
    Instance, PackedInstance, impostor_corner, impostor_surface, instance_normal, instance_offset, level_mask,
};
import bevy_sward::plant::{level, place_before, place_now, plant_of, unit, variation_of};

@if(PREPASS_PIPELINE)
import bevy_pbr::prepass::io::VertexOutput;
@else
import bevy_pbr::render::{
    forward_io::VertexOutput,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
};

@if(PREPASS_PIPELINE && MOTION_VECTOR_PREPASS)
import bevy_pbr::render::pbr_prepass_functions::calculate_motion_vector;

@if(PREPASS_PIPELINE && DEFERRED_PREPASS)
import bevy_pbr::deferred::functions::deferred_gbuffer_from_pbr_input;

struct Impostor {
    center: vec3<f32>,
    radii: vec3<f32>,
}

@group(constants::MATERIAL_BIND_GROUP) @binding(100) var<uniform> impostor: Impostor;
@group(constants::MATERIAL_BIND_GROUP) @binding(101) var colors: texture_2d_array<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(102) var trilinear: sampler;
@group(constants::MATERIAL_BIND_GROUP) @binding(103) var surfaces: texture_2d_array<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(104) var sheets: texture_2d_array<f32>;

struct Quad {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    // Since the last frame.
    @location(1) moved: vec3<f32>,
    @location(2) u: vec4<f32>,
    @location(3) v: vec4<f32>,
    @location(4) @interpolate(flat) pictures: vec4<u32>,
    @location(5) @interpolate(flat) weights: vec4<f32>,
    @location(6) @interpolate(flat) depth_axis: vec3<f32>,
    @location(7) @interpolate(flat) rotation: vec4<f32>,
    @location(8) @interpolate(flat) scale: vec3<f32>,
    @location(9) @interpolate(flat) variation: vec3<f32>,
    @location(10) @interpolate(flat) share_and_random: vec3<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, packed: PackedInstance) -> Quad {
    let plant = plant_of(packed);
    let instance = plant.instance;
    let center = plant.root + instance_offset(instance, impostor.center) * plant.size;
    let is_orthographic = view.clip_from_view[3].w == 1.0;
    let to_viewer = select(view.world_position - center, view.world_from_view[2].xyz, is_orthographic);
    let corner = impostor_corner(instance, impostor.center, impostor.radii, to_viewer, position.xy);
    let offset = instance_offset(instance, corner.position);
    // A quad cannot curve, so it is sheared about the root, by as much as the bulk of a mesh sways.
    let shares = vec2(0.6 * corner.position.y / level.height, offset.y / plant.height);

    var out: Quad;
    out.position = place_now(plant, offset, shares).xyz;
    out.clip = position_world_to_clip(out.position);
    @if(UNCLIPPED_DEPTH_ORTHO_EMULATION)
    out.clip.z = min(out.clip.z, 1.0);
    @if(PREPASS_PIPELINE && MOTION_VECTOR_PREPASS)
    out.moved = out.position - place_before(plant, offset, shares).xyz;
    out.u = corner.u;
    out.v = corner.v;
    out.pictures = corner.pictures;
    out.weights = corner.weights;
    out.depth_axis = instance_offset(instance, corner.depth_axis) * plant.size;
    out.rotation = instance.rotation;
    out.scale = instance.scale;
    out.variation = variation_of(plant);
    out.share_and_random = vec3(plant.share, instance.random);
    return out;
}

// Alpha is dithered, so that a crown is as dense from afar as from near by. Its pattern is unrelated to the
// cross-fade's, which is the one that Bevy gives the last mesh.
fn samples_shown(quad: Quad, alpha: f32) -> u32 {
    let coming_in = i32(round(quad.share_and_random.y * 16.0)) - 16;
    visibility_range_dither(quad.clip, coming_in);
    return level_mask(vec2(0.0, alpha), quad.clip.xy, quad.share_and_random.z, u32(constants::IMPOSTOR_SAMPLES));
}

struct Output {
    @builtin(frag_depth) depth: f32,
    @builtin(sample_mask) samples: u32,
    @if(!PREPASS_PIPELINE)
    @location(0) color: vec4<f32>,
    @if(PREPASS_PIPELINE && NORMAL_PREPASS)
    @location(0) normal: vec4<f32>,
    @if(PREPASS_PIPELINE && MOTION_VECTOR_PREPASS)
    @location(1) motion: vec2<f32>,
    @if(PREPASS_PIPELINE && DEFERRED_PREPASS)
    @location(2) deferred: vec4<u32>,
    @if(PREPASS_PIPELINE && DEFERRED_PREPASS)
    @location(3) lighting_pass: u32,
}

@fragment
fn fragment(quad: Quad) -> Output {
    let surface = impostor_surface(colors, surfaces, sheets, trilinear, quad.u, quad.v, quad.pictures, quad.weights);
    var out: Output;
    out.samples = samples_shown(quad, surface.alpha);
    if out.samples == 0u {
        discard;
    }
    let position = vec4(quad.position + quad.depth_axis * surface.depth, 1.0);
    let clip = position_world_to_clip(position.xyz);
    out.depth = saturate(clip.z / clip.w);
    let normal = unit(instance_normal(Instance(vec3(0.0), 0u, quad.rotation, quad.scale, 0u, 0.0), surface.normal));

    @if(!PREPASS_PIPELINE || DEFERRED_PREPASS) {
        var in: VertexOutput;
        in.position = vec4(quad.clip.xy, out.depth, quad.clip.w);
        in.world_position = position;
        in.world_normal = select(normal, vec3(0.0, 1.0, 0.0), all(normal == vec3(0.0)));
        in.color = vec4(surface.color * quad.variation, 1.0);
        var input = pbr_input_from_standard_material(in, true);
        // Bevy would take the prepass's normal at a pixel's first sample, which the cut-out may have left to another.
        input.N = in.world_normal;
        @if(PREPASS_PIPELINE) {
            out.deferred = deferred_gbuffer_from_pbr_input(input);
            out.lighting_pass = input.material.deferred_lighting_pass_id;
        }
        @else {
            out.color = main_pass_post_lighting_processing(input, apply_pbr_lighting(input));
        }
    }

    @if(PREPASS_PIPELINE) {
        // The main pass works this depth out again, and must not fail the test by a rounding.
        out.depth *= 1.0 - 1e-6;
        @if(NORMAL_PREPASS)
        out.normal = vec4(normal * 0.5 + 0.5, 1.0);
        @if(MOTION_VECTOR_PREPASS)
        out.motion = calculate_motion_vector(position, position - vec4(quad.moved, 0.0));
    }
    return out;
}
