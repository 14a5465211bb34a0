// Cross-fades levels of detail by dithering. It binds nothing.
//
// Every sample of the picture has a threshold from 0 to 1. A plant's levels divide that range between them, so
// exactly one of them shows at each sample, and nothing needs blending or sorting.

// From 0 to 1: how far a plant `range` metres away has gone over to the level that starts at `start`.
// That takes the share `cross_fade` of `start`, beyond it.
fn level_progress(range: f32, start: f32, cross_fade: f32) -> f32 {
    return saturate((range - start) / max(start * cross_fade, 1e-6));
}

// The thresholds at which a level shows, from x up to y. With y no greater than x, it does not show at all.
// `span` is where the level starts, or -1 for the first, and where the next does, or 1e30 for the last.
fn level_share(range: f32, span: vec2<f32>, cross_fade: f32) -> vec2<f32> {
    return vec2(level_progress(range, span.y, cross_fade), level_progress(range, span.x, cross_fade));
}

// A bit for each of a pixel's samples at which a level shows. `pixel` is the fragment's position. `random` is the
// instance's, and keeps a plant's gaps from lining up with those of the plants behind it.
fn level_mask(share: vec2<f32>, pixel: vec2<f32>, random: f32, samples: u32) -> u32 {
    // Jorge Jimenez's interleaved gradient noise.
    let noise = fract(52.9829189 * fract(dot(floor(pixel), vec2(0.06711056, 0.00583715))));
    var mask = 0u;
    for (var index = 0u; index < samples; index++) {
        let threshold = min(fract(noise + random + f32(index) / f32(samples)), 0.9999);
        mask |= u32(share.x <= threshold && threshold < share.y) << index;
    }
    return mask;
}
