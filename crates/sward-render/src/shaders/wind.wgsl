// Sways plants in the wind. It binds nothing.

// From 0 to 1: how hard the wind pushes at a root, which is given in metres from the eye along x and z.
// `waves` is `Environment::wind_waves`. Only the last, quick wave differs between neighbours.
fn wind_gust(waves: array<vec4<f32>, 3>, root: vec2<f32>, random: f32) -> f32 {
    let place = vec3(root, 1.0);
    let phases = vec3(dot(waves[0].xyz, place), dot(waves[1].xyz, place), dot(waves[2].xyz, place) + random * 44.0);
    return 0.5 + dot(vec3(waves[0].w, waves[1].w, waves[2].w), sin(phases));
}

// How far a gust moves a point that is the share `up` of the way up a plant of `height` metres.
// `wind` is `Environment::wind`.
fn wind_sway(wind: vec2<f32>, gust: f32, up: f32, height: f32) -> vec3<f32> {
    let sway = wind * (gust * up * up * min(height, 1.0));
    return vec3(sway.x, 0.0, sway.y);
}
