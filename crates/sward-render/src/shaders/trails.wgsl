// One step of the trail map, whose texels trample.wgsl describes: it moves, recovers, and takes new pushes.

// Its ends are in metres from the new map's corner.
struct Capsule {
    start: vec3<f32>,
    radius: f32,
    end: vec3<f32>,
}

struct Step {
    // From the old map's corner to the new one's, in texels along x and z, and in metres along y.
    shift: vec2<i32>,
    rise: f32,
    // The push that has been lost since the last step.
    recovered: f32,
    texel_metres: f32,
    count: u32,
    capsules: array<Capsule, 64>,
}

@group(0) @binding(0) var<uniform> trail_step: Step;
@group(0) @binding(1) var old_map: texture_2d<u32>;

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn recovered(texel: vec2<i32>) -> vec4<f32> {
    let was = texel + trail_step.shift;
    if any(was < vec2(0)) || any(was >= vec2<i32>(textureDimensions(old_map))) {
        return vec4(0.0);
    }
    let trail = bitcast<vec4<f32>>(textureLoad(old_map, was, 0));
    let left = saturate(1.0 - trail_step.recovered / max(length(trail.xy), 1e-9));
    return vec4(trail.xy * left, trail.zw - trail_step.rise);
}

fn pushed(trail: vec4<f32>, place: vec2<f32>, capsule: Capsule) -> vec4<f32> {
    // Plants beside the shape lean too, since their leaves reach into it.
    let reach = capsule.radius * 1.5 + trail_step.texel_metres;
    let along = capsule.end.xz - capsule.start.xz;
    let squared = max(dot(along, along), 1e-12);
    let nearest = dot(place - capsule.start.xz, along) / squared;
    let away = place - capsule.start.xz - along * saturate(nearest);
    let gap = length(away);
    if gap >= reach {
        return trail;
    }
    let strength = 1.0 - smoothstep(capsule.radius * 0.75, reach, gap);

    // Only the stretch of the capsule that is within reach says how high it is here.
    let off_line = place - capsule.start.xz - along * nearest;
    let half_stretch = sqrt(max(reach * reach - dot(off_line, off_line), 0.0) / squared);
    let ends = mix(vec2(capsule.start.y), vec2(capsule.end.y), saturate(nearest + vec2(-half_stretch, half_stretch)));
    let heights = vec2(min(ends.x, ends.y) - capsule.radius, max(ends.x, ends.y) + capsule.radius);

    let direction = select(away / gap, vec2(1.0, 0.0), gap < 1e-6);
    let before = length(trail.xy);
    if before == 0.0 || heights.y < trail.z {
        return vec4(direction * strength, heights);
    }
    // What passes overhead must not wipe out the trail below it.
    if heights.x > trail.w {
        return trail;
    }
    // A plant stays on the side that it first fell to, and does not flip as the shape passes over it.
    let push = trail.xy + direction * max(strength - before, 0.0);
    let kept = push / max(length(push), 1e-9) * max(strength, before);
    return vec4(kept, min(heights.x, trail.z), select(trail.w, heights.y, strength >= before));
}

@fragment
fn advance(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<u32> {
    var trail = recovered(vec2<i32>(pixel.xy));
    for (var index = 0u; index < trail_step.count; index++) {
        trail = pushed(trail, pixel.xy * trail_step.texel_metres, trail_step.capsules[index]);
    }
    return bitcast<vec4<u32>>(trail);
}
