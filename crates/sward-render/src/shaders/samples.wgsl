// Shows a fragment at some of its pixel's samples, which makes the dither of a multisampled pass finer.

override SAMPLES: u32;

struct Output {
    @location(0) color: vec4<f32>,
    @builtin(sample_mask) mask: u32,
}

fn output_mask(share: vec2<f32>, pixel: vec2<f32>, random: f32) -> u32 {
    return level_mask(share, pixel, random, SAMPLES);
}

fn masked(color: vec4<f32>, mask: u32) -> Output {
    return Output(color, mask);
}
