// Paints the ground as the plants looked that have faded out over it. It binds nothing.
//
// Plants that stand at random hide the share 1 - exp(-depth) of the ground, where the depth is their area for each
// square metre that the eye sees. The ground stands in for the depth that fading has taken, so the sum stays the same.
//
// Start with `cover_start`, call `cover_add` for each cover in order, and shade what `cover_finish` gives.

// `Cover` in Rust, which explains the fields.
struct Cover {
    views: array<vec4<f32>, 3>,
    rise: vec3<f32>,
    height: f32,
    normal: vec2<f32>,
    cull: vec2<f32>,
    wrap: f32,
    alignment: f32,
    ground_tint: f32,
    brightness: f32,
}

struct CoverSurface {
    albedo: vec3<f32>,
    // A mean, which must not be normalised.
    normal: vec3<f32>,
    wrap: f32,
}

// A ray on its way down through the covers, of which the tallest comes first.
struct CoverRay {
    ground: CoverSurface,
    to_eye: vec3<f32>,
    range: f32,
    height: f32,
    // The share of the ray that has met nothing, and the sums of what the rest has met.
    clear: f32,
    albedo: vec3<f32>,
    lighting: vec4<f32>,
    // The depth in each metre of height here. The others are sums over the covers, weighted by their part of it.
    thickness: f32,
    at_foot: vec3<f32>,
    per_metre: vec3<f32>,
    normal_and_wrap: vec4<f32>,
}

// `position` is in metres from the eye, and `distance_scale` is the camera's.
fn cover_start(ground: CoverSurface, position: vec3<f32>, distance_scale: f32) -> CoverRay {
    var ray: CoverRay;
    ray.ground = ground;
    ray.to_eye = normalize(-position);
    ray.range = length(position) * distance_scale;
    ray.clear = 1.0;
    return ray;
}

// The share of a variety's area that is gone at a range: 1 less the mean square of `instance_shrink` over the ranks.
fn cover_faded(range: f32, cull: vec2<f32>) -> f32 {
    let band = max(0.25 * (cull.y - cull.x), 0.05 * cull.y);
    let ends = (vec2(min(cull.x, cull.y - 0.01 * band), cull.y) - range) / band;
    let shrinking = saturate(ends);
    let integrals = shrinking * shrinking * shrinking / 3.0 + max(ends - 1.0, vec2(0.0));
    return select(saturate(1.0 - (integrals.y - integrals.x) / (ends.y - ends.x)), 1.0, ends.y <= 0.0);
}

fn cover_descend(ray: ptr<function, CoverRay>, height: f32) {
    let drop = (*ray).height - height;
    let depth = (*ray).thickness * drop;
    if depth > 1e-5 {
        // Thick cover shows only its tips.
        let met_at = (*ray).height - drop / (1.0 + sqrt(1.0 + depth * depth / 2.0));
        let met = (*ray).clear * (1.0 - exp(-depth));
        (*ray).albedo += max((*ray).at_foot + (*ray).per_metre * met_at, vec3(0.0)) * (met / (*ray).thickness);
        (*ray).lighting += (*ray).normal_and_wrap * (met / (*ray).thickness);
        (*ray).clear -= met;
    }
    (*ray).height = height;
}

// `weight` is what `GroundCover::weights` gave for the place, from 0 to 1.
fn cover_add(ray: ptr<function, CoverRay>, cover: Cover, weight: f32) {
    let faded = weight * cover_faded((*ray).range, cover.cull);
    if faded <= 0.0 {
        return;
    }
    cover_descend(ray, cover.height);
    let ground = (*ray).ground;
    let up = normalize(mix(vec3(0.0, 1.0, 0.0), ground.normal, cover.alignment));
    let steepness = 2.0 * abs(dot(up, (*ray).to_eye));
    let view = mix(mix(cover.views[0], cover.views[1], saturate(steepness)), cover.views[2], saturate(steepness - 1.0));
    let depth = faded * view.w * ground.normal.y / max(dot(ground.normal, (*ray).to_eye), 0.005);
    let thickness = depth / cover.height;

    let luminance = vec3(0.2126, 0.7152, 0.0722) / cover.brightness;
    let color = mix(view.rgb, ground.albedo * dot(view.rgb, luminance), cover.ground_tint);
    let rise = mix(cover.rise, ground.albedo * dot(cover.rise, luminance), cover.ground_tint);
    (*ray).thickness += thickness;
    (*ray).at_foot += thickness * (color - rise);
    (*ray).per_metre += thickness * 2.0 * rise / cover.height;
    (*ray).normal_and_wrap += thickness * vec4(up * cover.normal.x + (*ray).to_eye * cover.normal.y, cover.wrap);
}

fn cover_finish(ray: ptr<function, CoverRay>) -> CoverSurface {
    cover_descend(ray, 0.0);
    let ground = (*ray).ground;
    let lighting = (*ray).lighting + vec4(ground.normal, ground.wrap) * (*ray).clear;
    return CoverSurface((*ray).albedo + ground.albedo * (*ray).clear, lighting.xyz, lighting.w);
}
