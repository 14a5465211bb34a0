// Shows a fragment at all of its pixel's samples, or at none.

struct Output {
    @location(0) color: vec4<f32>,
}

fn output_mask(share: vec2<f32>, pixel: vec2<f32>, random: f32) -> u32 {
    return level_mask(share, pixel, random, 1u);
}

fn masked(color: vec4<f32>, mask: u32) -> Output {
    return Output(color);
}
