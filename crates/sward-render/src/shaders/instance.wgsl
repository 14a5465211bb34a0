// Decodes sward's 32-byte instances. It binds nothing, so it can go in front of any shader.

// An instance as `INSTANCE_LAYOUT` feeds it, or as two elements of an `array<vec4<u32>>`.
struct PackedInstance {
    @location(8) first: vec4<u32>,
    @location(9) second: vec4<u32>,
}

struct Instance {
    // Metres from the batch's origin.
    position: vec3<f32>,
    id: u32,
    // A unit quaternion, xyzw.
    rotation: vec4<f32>,
    scale: vec3<f32>,
    // 0 to 255. Low ranks are the last to be thinned away.
    rank: u32,
    // 0 to 1.
    random: f32,
}

fn decode_instance(packed: PackedInstance) -> Instance {
    let words = packed.second;
    return Instance(
        bitcast<vec3<f32>>(packed.first.xyz),
        packed.first.w,
        normalize(vec4(unpack2x16snorm(words.x), unpack2x16snorm(words.y))),
        vec3(unpack2x16float(words.z), unpack2x16float(words.w & 0xffffu).x),
        (words.w >> 16u) & 0xffu,
        f32(words.w >> 24u) / 255.0,
    );
}

fn instance_rotate(instance: Instance, v: vec3<f32>) -> vec3<f32> {
    let q = instance.rotation;
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// From the plant's root to a point of its mesh. Add `instance.position` to place it in the batch.
fn instance_offset(instance: Instance, mesh_position: vec3<f32>) -> vec3<f32> {
    return instance_rotate(instance, mesh_position * instance.scale);
}

// Cofactors stand in for dividing by the scale, which may be tiny. The result is not normalised.
fn instance_normal(instance: Instance, mesh_normal: vec3<f32>) -> vec3<f32> {
    return instance_rotate(instance, mesh_normal * instance.scale.yzx * instance.scale.zxy);
}

// The share of its size at which to draw a plant whose root is `range` metres from the eye, given
// the batch's two cull distances. It reaches 0 just where culling drops the plant, so nothing pops.
fn instance_shrink(instance: Instance, range: f32, cull: vec2<f32>) -> f32 {
    let vanishes = cull.y - (cull.y - cull.x) * f32(instance.rank) / 256.0;
    let band = max(0.25 * (cull.y - cull.x), 0.05 * cull.y);
    return saturate((vanishes - range) / max(band, 1e-6));
}
