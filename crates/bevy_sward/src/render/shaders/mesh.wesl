// Places a mesh's vertices for Bevy's own fragment shaders, in every pass.

import bevy_pbr::render::view_transformations::position_world_to_clip;
import bevy_sward::library::{PackedInstance, instance_normal, instance_offset};
import bevy_sward::plant::{level, place_before, place_now, plant_of, unit, variation_of};

@if(PREPASS_PIPELINE)
import bevy_pbr::prepass::io::{Vertex, VertexOutput};
@else
import bevy_pbr::render::forward_io::{Vertex, VertexOutput};

@if(PREPASS_PIPELINE && VISIBILITY_RANGE_DITHER)
import bevy_pbr::render::{
    pbr_functions::visibility_range_dither,
    pbr_prepass_functions::prepass_sample_color_and_alpha_discard,
};

@vertex
fn vertex(vertex: Vertex, packed: PackedInstance) -> VertexOutput {
    let plant = plant_of(packed);
    let offset = instance_offset(plant.instance, vertex.position);
    let up = saturate(vertex.position.y / level.height);
    let shares = vec2(up * up, saturate(offset.y / plant.height));

    // Its `instance_index` stays 0, which is the one mesh of our bind group.
    var out: VertexOutput;
    out.world_position = place_now(plant, offset, shares);
    out.position = position_world_to_clip(out.world_position.xyz);

    @if(PREPASS_PIPELINE && MOTION_VECTOR_PREPASS)
    out.previous_world_position = place_before(plant, offset, shares);

    @if(UNCLIPPED_DEPTH_ORTHO_EMULATION) {
        out.unclipped_depth = out.position.z;
        out.position.z = min(out.position.z, 1.0);
    }

    @if(VERTEX_NORMALS)
    out.world_normal = unit(instance_normal(plant.instance, vertex.normal));

    @if(VERTEX_TANGENTS)
    out.world_tangent = vec4(unit(instance_offset(plant.instance, vertex.tangent.xyz)), vertex.tangent.w);

    @if(VERTEX_UVS_A)
    out.uv = vertex.uv;

    @if(VERTEX_UVS_B)
    out.uv_b = vertex.uv_b;

    @if(VERTEX_COLORS)
    out.color = vertex.color * vec4(variation_of(plant), 1.0);

    // Bevy counts from -16 to 0 while a level comes in, and on to 16 while it goes.
    @if(VISIBILITY_RANGE_DITHER) {
        let steps = vec2<i32>(round(plant.share * 16.0));
        out.visibility_range_dither = select(steps.y - 16, steps.x, steps.x > 0);
    }

    return out;
}

// For passes that write only depth.
@if(PREPASS_PIPELINE && VISIBILITY_RANGE_DITHER)
@fragment
fn cross_fade(in: VertexOutput) {
    visibility_range_dither(in.position, in.visibility_range_dither);
    prepass_sample_color_and_alpha_discard(in);
}
