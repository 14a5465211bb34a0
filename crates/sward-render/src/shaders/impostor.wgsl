// Draws a plant as one quad that blends the four nearest pictures of a `sward_mesh::Impostor`.
// It follows instance.wgsl, and binds nothing.

const IMPOSTOR_AZIMUTHS = 16u;
const IMPOSTOR_ELEVATIONS = 15u;
// The step between rings at the horizon, as a share of the mean step.
const IMPOSTOR_LEVEL_STEP = 0.6;

// What a corner hands on to the fragments.
struct ImpostorCorner {
    // In the mesh's space.
    position: vec3<f32>,
    // In the mesh's space too, what a depth of 1 adds to the position.
    depth_axis: vec3<f32>,
    // The corner's place in each of the four pictures.
    u: vec4<f32>,
    v: vec4<f32>,
    // The same at every corner.
    pictures: vec4<u32>,
    weights: vec4<f32>,
}

struct ImpostorSurface {
    color: vec3<f32>,
    alpha: f32,
    // In the mesh's space. It is a mean, and must not be normalised: a crown's leaves face many ways.
    normal: vec3<f32>,
    depth: f32,
}

// The directions from which four pictures are seen.
struct ImpostorViews {
    // The sines and cosines of their azimuths.
    x: vec4<f32>,
    z: vec4<f32>,
    // The cosines and sines of their elevations.
    level: vec4<f32>,
    up: vec4<f32>,
}

fn impostor_views(pictures: vec4<u32>) -> ImpostorViews {
    let azimuths = vec4<f32>(pictures % IMPOSTOR_AZIMUTHS) * (radians(360.0) / f32(IMPOSTOR_AZIMUTHS));
    let from_below = vec4<f32>(pictures / IMPOSTOR_AZIMUTHS) * (radians(180.0) / f32(IMPOSTOR_ELEVATIONS - 1u));
    let level = sin(from_below);
    let up = -IMPOSTOR_LEVEL_STEP * cos(from_below);
    let to_unit = inverseSqrt(level * level + up * up);
    return ImpostorViews(sin(azimuths), cos(azimuths), level * to_unit, up * to_unit);
}

// `corner` has an x and a y of -1 or 1. `to_viewer` is the direction in which the plant is seen, in the world.
fn impostor_corner(
    instance: Instance,
    center: vec3<f32>,
    radii: vec3<f32>,
    to_viewer: vec3<f32>,
    corner: vec2<f32>,
) -> ImpostorCorner {
    var undone = instance;
    undone.rotation.w = -instance.rotation.w;
    let view = normalize(instance_rotate(undone, to_viewer) / (instance.scale * radii));
    let level = length(view.xz);
    let heading = select(view.xz / level, vec2(0.0, 1.0), level < 1e-6);
    let right = vec3(heading.y, 0.0, -heading.x);
    let point = right * corner.x + cross(view, right) * corner.y;

    let turn = radians(360.0);
    let steps = vec2(turn / f32(IMPOSTOR_AZIMUTHS), turn / f32(2u * (IMPOSTOR_ELEVATIONS - 1u)));
    let from_below = acos(clamp(-normalize(vec2(level * IMPOSTOR_LEVEL_STEP, view.y)).y, -1.0, 1.0));
    let grid = vec2(atan2(heading.x, heading.y) + turn, from_below) / steps;
    let first = vec2(floor(grid.x), min(floor(grid.y), f32(IMPOSTOR_ELEVATIONS - 2u)));
    let columns = first.x + vec4(0.0, 1.0, 0.0, 1.0);
    let rows = first.y + vec4(0.0, 0.0, 1.0, 1.0);

    let pictures = vec4<u32>(rows) * IMPOSTOR_AZIMUTHS + vec4<u32>(columns) % IMPOSTOR_AZIMUTHS;
    let views = impostor_views(pictures);
    let across = point.x * views.z - point.z * views.x;
    let ahead = point.x * views.x + point.z * views.z;
    let up = point.y * views.level - ahead * views.up;
    return ImpostorCorner(
        center + point * radii,
        view * radii,
        0.5 + 0.5 * across,
        0.5 - 0.5 * up,
        pictures,
        saturate(1.0 - abs(grid.x - columns)) * saturate(1.0 - abs(grid.y - rows)),
    );
}

// The share of a sheet's area in the blended pictures that is not there from the view between them. It is 0 unless the
// pictures show different sides of the sheet, and 1 where it is edge on. `facings` is how far it faces each picture.
fn impostor_excess(facings: vec4<f32>, weights: vec4<f32>) -> f32 {
    let blended = dot(abs(facings), weights);
    return (blended - abs(dot(facings, weights))) / max(blended, 1e-6);
}

// `colors` is `Rgba8UnormSrgb`, `surfaces` and `sheets` are `Rgba8Snorm`, and the sampler clamps and is trilinear.
fn impostor_surface(
    colors: texture_2d_array<f32>,
    surfaces: texture_2d_array<f32>,
    sheets: texture_2d_array<f32>,
    trilinear: sampler,
    u: vec4<f32>,
    v: vec4<f32>,
    pictures: vec4<u32>,
    weights: vec4<f32>,
) -> ImpostorSurface {
    var color = vec4(0.0);
    var surface = vec4(0.0);
    // The quad is as wide as a picture, so that one level of the mipmaps serves all four.
    let uv = vec2(u.x, v.x);
    let pixel = max(length(dpdx(uv)), length(dpdy(uv))) * f32(textureDimensions(colors).x);
    let level = log2(max(pixel, 1.0));
    let views = impostor_views(pictures);
    let directions = mat3x4(views.level * views.x, views.up, views.level * views.z);
    for (var index = 0; index < 4; index++) {
        let at = vec2(u[index], v[index]);
        let seen = textureSampleLevel(colors, trilinear, at, pictures[index], level);
        let sheet = textureSampleLevel(sheets, trilinear, at, pictures[index], level).xyz;
        let excess = impostor_excess(directions * sheet, weights) * saturate(length(sheet) / max(seen.a, 1e-3));
        let weight = weights[index] * (1.0 - excess);
        color += weight * seen;
        surface += weight * textureSampleLevel(surfaces, trilinear, at, pictures[index], level);
    }
    let shown = max(color.a, 1e-3);
    return ImpostorSurface(color.rgb / shown, color.a, surface.xyz / shown, surface.w / shown);
}
