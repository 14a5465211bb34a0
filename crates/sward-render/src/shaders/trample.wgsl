// Bends plants along the trails of a `Trails` map. It binds nothing.
//
// A texel of the map holds the bits of four floats: the push along x and z, of a length up to 1, and the lowest and
// the highest y of what pushed there, from the map's corner.

// Plants stiffen between these heights in metres, so that no walker bends a tree.
const TRAMPLE_HEIGHTS = vec2(2.0, 3.0);
// Radians by which a full push bends a plant.
const TRAMPLE_ANGLE = 1.3;

// The push on a plant of `height` metres, whose root is given in metres from the eye. `place` is `TrailMap::place`.
fn trample_push(map: texture_2d<u32>, place: vec4<f32>, root: vec3<f32>, height: f32) -> vec2<f32> {
    let from_corner = root - place.xyz;
    let texel = from_corner.xz * place.w;
    // A trail eases out towards the map's edge, which moves with the viewer.
    let off_middle = abs(texel / vec2<f32>(textureDimensions(map)) * 2.0 - 1.0);
    let inside = saturate((1.0 - max(off_middle.x, off_middle.y)) * 8.0);
    if inside <= 0.0 {
        return vec2(0.0);
    }
    let trail = bitcast<vec4<f32>>(textureLoad(map, vec2<i32>(texel), 0));
    let reached = saturate(2.0 * (from_corner.y + height - trail.z) / max(height, 1e-6));
    let above_ground = saturate(4.0 * (trail.w - from_corner.y));
    let supple = saturate((TRAMPLE_HEIGHTS.y - height) / (TRAMPLE_HEIGHTS.y - TRAMPLE_HEIGHTS.x));
    return trail.xy * (inside * reached * above_ground * supple);
}

// How far a push moves a point that is `above_root` metres up a plant of `height` metres. It is at most 1.22 times
// that height, and never more than 2.5 m.
fn trample_bend(push: vec2<f32>, above_root: f32, height: f32) -> vec3<f32> {
    let strength = length(push);
    let angle = strength * TRAMPLE_ANGLE;
    let aside = push / max(strength, 1e-6) * sin(angle);
    return vec3(aside.x, cos(angle) - 1.0, aside.y) * clamp(above_root, 0.0, height);
}
