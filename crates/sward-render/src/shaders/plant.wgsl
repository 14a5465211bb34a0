// What meshes and impostors share: where a plant stands, how it bends, and its colour.

// One level of one batch.
struct Batch {
    // From the eye.
    origin: vec3<f32>,
    // Of the variety's tallest mesh, before scaling.
    height: f32,
    // Negative when the plants are never culled.
    cull: vec2<f32>,
    span: vec2<f32>,
    cross_fade: f32,
    ground_tint: f32,
    // The mean luminance of the level's mesh.
    brightness: f32,
}

@group(0) @binding(3) var trail_map: texture_2d<u32>;
@group(0) @binding(4) var ground_maps: texture_2d_array<f32>;
@group(0) @binding(5) var ground_sampler: sampler;
@group(1) @binding(0) var<uniform> batch: Batch;

struct Plant {
    instance: Instance,
    // From the eye.
    root: vec3<f32>,
    // The share of its size that it is drawn at.
    size: f32,
    // See `level_share`.
    share: vec2<f32>,
}

fn plant_of(packed: PackedInstance) -> Plant {
    let instance = decode_instance(packed);
    let root = batch.origin + instance.position;
    let range = length(root) * frame.distance_scale;
    let size = select(1.0, instance_shrink(instance, range, batch.cull), batch.cull.y >= 0.0);
    return Plant(instance, root, size, level_share(range, batch.span, batch.cross_fade));
}

// How far wind and trampling move a plant's top.
struct Bend {
    wind: vec3<f32>,
    trample: vec3<f32>,
    height: f32,
}

fn plant_bend(plant: Plant) -> Bend {
    let height = max(abs(batch.height * plant.instance.scale.y), 1e-6);
    let wind = wind_sway(frame.sway, wind_gust(frame.waves, plant.root.xz, plant.instance.random), 1.0, height);
    if frame.trails.w == 0.0 {
        return Bend(wind, vec3(0.0), height);
    }
    let push = trample_push(trail_map, frame.trails, plant.root, height);
    return Bend(wind * (1.0 - length(push)), trample_bend(push, height, height), height);
}

// Each map fades into the coarser one around it.
fn ground_color(root: vec2<f32>) -> vec3<f32> {
    var color = vec3(0.0);
    var left = 1.0;
    for (var map = 0u; map < frame.ground_count && left > 0.0; map++) {
        let uv = (root - frame.ground_areas[map].xy) * frame.ground_areas[map].zw;
        let inside = saturate((0.5 - max(abs(uv.x - 0.5), abs(uv.y - 0.5))) * 10.0);
        let weight = left * select(inside, 1.0, map + 1u == frame.ground_count);
        color += weight * textureSampleLevel(ground_maps, ground_sampler, uv, map, 0.0).rgb;
        left -= weight;
    }
    return color;
}

// A plant's albedo is the mesh's times `own`, plus the mesh's luminance times `ground`. So it keeps its dark roots and
// bright tips as it takes the ground's colour.
struct Tint {
    own: vec3<f32>,
    ground: vec3<f32>,
}

fn plant_tint(plant: Plant) -> Tint {
    let variation = color_variation(plant.instance.random, frame.color_variation);
    if batch.ground_tint == 0.0 || frame.ground_count == 0u {
        return Tint(variation, vec3(0.0));
    }
    let ground = ground_color(plant.root.xz) * (batch.ground_tint / batch.brightness);
    return Tint(variation * (1.0 - batch.ground_tint), variation * ground);
}

fn tinted(color: vec3<f32>, own: vec3<f32>, ground: vec3<f32>) -> vec3<f32> {
    return color * own + ground * dot(color, vec3(0.2126, 0.7152, 0.0722));
}
