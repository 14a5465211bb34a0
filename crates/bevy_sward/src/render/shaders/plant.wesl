// What meshes and impostors share: where a plant stands, how it bends, and its colour.

import bevy_sward::library::{
    Instance, PackedInstance, color_variation, decode_instance, instance_shrink, level_share, trample_bend,
    trample_push, wind_gust, wind_sway,
};

// The wind and the trails in one frame.
struct Moment {
    waves: array<vec4<f32>, 3>,
    // The place of the trail map, or zeros.
    trails: vec4<f32>,
    wind: vec2<f32>,
}

struct Sight {
    now: Moment,
    before: Moment,
    // Culling has measured the instances from here.
    eye: vec3<f32>,
    distance_scale: f32,
    color_variation: f32,
}

// One level of one variety in one view.
struct Level {
    sight: Sight,
    span: vec2<f32>,
    // Negative when the plants are never culled.
    cull: vec2<f32>,
    // Of the variety's tallest mesh, before scaling.
    height: f32,
    cross_fade: f32,
}

@group(2) @binding(100) var<uniform> level: Level;
@group(2) @binding(101) var trails_now: texture_2d<u32>;
@group(2) @binding(102) var trails_before: texture_2d<u32>;

struct Plant {
    instance: Instance,
    // In the world.
    root: vec3<f32>,
    // The share of its size that it is drawn at.
    size: f32,
    // See `level_share`.
    share: vec2<f32>,
    // In metres.
    height: f32,
}

fn plant_of(packed: PackedInstance) -> Plant {
    let instance = decode_instance(packed);
    let range = length(instance.position) * level.sight.distance_scale;
    return Plant(
        instance,
        level.sight.eye + instance.position,
        select(1.0, instance_shrink(instance, range, level.cull), level.cull.y >= 0.0),
        level_share(range, level.span, level.cross_fade),
        max(abs(level.height * instance.scale.y), 1e-6),
    );
}

// Where a point that is `offset` from its plant's root lies in the world. `shares` is how much of the top's sway in
// the wind, and how much of its trampling, the point takes.
fn place_at(plant: Plant, offset: vec3<f32>, shares: vec2<f32>, moment: Moment, trails: texture_2d<u32>) -> vec4<f32> {
    let from_eye = plant.instance.position;
    let gust = wind_gust(moment.waves, from_eye.xz, plant.instance.random);
    var bend = wind_sway(moment.wind, gust, 1.0, plant.height) * shares.x;
    if moment.trails.w != 0.0 {
        let push = trample_push(trails, moment.trails, from_eye, plant.height);
        bend = bend * (1.0 - length(push)) + trample_bend(push, plant.height, plant.height) * shares.y;
    }
    return vec4(plant.root + (offset + bend) * plant.size, 1.0);
}

fn place_now(plant: Plant, offset: vec3<f32>, shares: vec2<f32>) -> vec4<f32> {
    return place_at(plant, offset, shares, level.sight.now, trails_now);
}

fn place_before(plant: Plant, offset: vec3<f32>, shares: vec2<f32>) -> vec4<f32> {
    return place_at(plant, offset, shares, level.sight.before, trails_before);
}

// The factor on a plant's colours.
fn variation_of(plant: Plant) -> vec3<f32> {
    return color_variation(plant.instance.random, level.sight.color_variation);
}

// Zero stays zero, as in Bevy's own vertex shaders.
fn unit(direction: vec3<f32>) -> vec3<f32> {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-30));
}
