use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use proptest::collection::vec;
use proptest::prelude::*;
use sward_grassmap::gpu::{AtlasLayout, Drawer, Readback};
use sward_grassmap::{Adapters, DrawError, Gpu, GpuError, Mask, MaskSettings, Noise, wgpu};
use sward_terrain::{Layout, Rect, Terrain};

use crate::random::{self, LAYERS, name, twin};

fn gpu() -> Option<Gpu> {
    let gpu = Gpu::request(Adapters::Any).inspect_err(|error| {
        assert!(std::env::var_os("CI").is_none(), "{error}");
        eprintln!("skipped: {error}");
    });
    gpu.ok()
}

/// A device as a host would make it.
fn gpu_with(required_limits: wgpu::Limits) -> Option<Gpu> {
    gpu()?;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Some(Gpu::new(device, queue))
}

fn components(terrain: &Terrain) -> Vec<Rect> {
    let (layout, extent) = (terrain.layout(), terrain.extent().unwrap());
    layout.components_in(extent).filter_map(|at| layout.component_rect(at).intersection(extent)).collect()
}

/// Each differs from the others, and uses every stage.
fn busy_masks(layout: &Layout, count: usize) -> Vec<Mask> {
    let layers = layout.settings().layers.len();
    let settings = (0..count).map(|index| {
        let mut settings = MaskSettings::default();
        settings.layers = vec![(name(index % layers), 1.0), (name((index + 1) % layers), 0.4)];
        settings.minus = vec![(name((index + 2) % layers), 0.2)];
        settings.times = vec![name(0)];
        settings.remap = [0.1, 0.8];
        settings.noise = Some(Noise::new(0.5 * (4 + index) as f32, 0.7));
        settings
    });
    random::masks(&settings.collect::<Vec<_>>(), layout)
}

fn assert_twins(drawer: &mut Drawer, terrain: &Terrain, masks: &[Mask]) {
    let rects = components(terrain);
    let expected: Vec<_> = rects.iter().map(|&rect| twin(terrain, masks, rect)).collect();
    assert_eq!(drawer.submit(terrain, masks, &rects).unwrap().wait().unwrap(), expected);
}

fn one_component(quads: i32, detail: u32, masks: usize) -> (Terrain, Vec<Mask>, [Rect; 1]) {
    let layout = random::layout(quads as u32, detail, LAYERS);
    let rect = layout.component_rect([-1, 0]);
    (random::terrain(&layout, rect, 1), busy_masks(&layout, masks), [rect])
}

#[test]
fn passes_lie_side_by_side_and_wrap_at_the_limit() {
    let cases =
        [(128, 0, 8192), (128, 2, 8192), (128, 4, 8192), (127, 7, 8192), (505, 20, 2048), (2041, 9, 2048)];
    let lines = cases.map(|(samples, masks, limit)| {
        let layout = AtlasLayout::new([samples; 2], masks, limit);
        let origins: Vec<_> = (0..layout.passes()).map(|pass| layout.pass_origin(pass)).collect();
        format!(
            "{samples}² samples, {masks} masks, limit {limit}: {:?}, passes at {origins:?}",
            layout.size()
        )
    });
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn four_masks_of_128_samples_take_two_passes_in_a_256_by_128_atlas() {
    let Some(gpu) = gpu() else { return };
    let (terrain, masks, rects) = one_component(127, 1, 4);
    let atlas =
        Drawer::new(&gpu).unwrap().submit(&terrain, &masks, &rects).unwrap().atlases().unwrap().remove(0);
    assert_eq!((atlas.layout().passes(), atlas.layout().size()), (2, [256, 128]));

    let map = twin(&terrain, &masks, rects[0]);
    assert_eq!(atlas.pixels().len(), 256 * 128 * 4);
    for (index, pixel) in atlas.pixels().chunks(4).enumerate() {
        let sample = index / 256 * 128 + index % 128;
        let ([low, high], mask) = (map.heights()[sample].to_le_bytes(), |index| map.mask(index)[sample]);
        assert_eq!(
            pixel,
            if index % 256 < 128 { [low, high, mask(0), mask(1)] } else { [mask(2), mask(3), 0, 0] }
        );
    }
}

#[test]
fn the_gpu_and_its_twin_give_the_same_bytes() {
    let Some(gpu) = gpu() else { return };
    let drawer = std::cell::RefCell::new(Drawer::new(&gpu).unwrap());
    for count in 0..=9 {
        let settings = vec(random::mask_settings(), count);
        proptest!(random::seeded(8), |(settings in settings, rect in random::rect(70), quads in 7..70u32, detail in random::detail(), seed: u64)| {
            let layout = random::layout(quads + count as u32, detail, LAYERS);
            let terrain = random::terrain(&layout, rect, seed);
            assert_twins(&mut drawer.borrow_mut(), &terrain, &random::masks(&settings, &layout));
        });
    }
}

#[test]
fn the_widest_component_with_the_finest_noise_matches() {
    let Some(gpu) = gpu() else { return };
    let layout = random::layout(510, 4, LAYERS);
    let mut settings = MaskSettings::default();
    settings.noise = Some(Noise::new(0.5, 1.0));
    let terrain = random::terrain(&layout, Rect::new([-510, 0], [0, 3]), 2);
    assert_twins(&mut Drawer::new(&gpu).unwrap(), &terrain, &random::masks(&[settings], &layout));
}

#[test]
fn the_most_layers_and_hundreds_of_masks_match() {
    let Some(gpu) = gpu_with(wgpu::Limits::downlevel_defaults()) else { return };
    let layout = random::layout(15, 1, Layout::MAX_LAYERS);
    let terrain = random::terrain(&layout, Rect::new([0, 0], [20, 9]), 3);
    assert_twins(&mut Drawer::new(&gpu).unwrap(), &terrain, &busy_masks(&layout, 600));
}

#[test]
fn small_limits_wrap_the_atlas_into_rows_and_pages() {
    let small_textures = wgpu::Limits { max_texture_dimension_2d: 100, ..wgpu::Limits::downlevel_defaults() };
    let small_buffers = wgpu::Limits { max_buffer_size: 1 << 15, ..wgpu::Limits::downlevel_defaults() };
    for (limits, size) in [(small_textures, [82, 164]), (small_buffers, [164, 82])] {
        let Some(gpu) = gpu_with(limits) else { return };
        let mut drawer = Drawer::new(&gpu).unwrap();
        let (terrain, masks, rects) = one_component(40, 1, 26);
        assert_twins(&mut drawer, &terrain, &masks);
        let atlas = drawer.submit(&terrain, &masks, &rects).unwrap().atlases().unwrap().remove(0);
        assert_eq!((atlas.layout().size(), atlas.pixels().len()), (size, 82 * 164 * 4));

        // The tile is wider than a texture may be, though its components are not.
        let layout = random::layout(30, 2, LAYERS);
        assert_twins(
            &mut drawer,
            &random::terrain(&layout, layout.tile_rect([0, 0]), 4),
            &busy_masks(&layout, 3),
        );

        let (terrain, masks, rects) = one_component(126, 1, 1);
        assert!(matches!(drawer.submit(&terrain, &masks, &rects), Err(GpuError::Unsupported(_))));
    }
}

#[test]
fn readbacks_in_flight_keep_the_terrain_that_they_were_given() {
    let Some(gpu) = gpu() else { return };
    let mut drawer = Drawer::new(&gpu).unwrap();
    let (terrain, masks, rects) = one_component(63, 2, 3);
    let terrains = [5, 6, 7].map(|seed| random::terrain(terrain.layout(), rects[0], seed));
    drawer.capture_next();
    let readbacks = terrains.each_ref().map(|terrain| drawer.submit(terrain, &masks, &rects).unwrap());
    drop(drawer.submit(&terrain, &masks, &rects));
    drop(drawer);
    for (mut readback, terrain) in readbacks.into_iter().zip(terrains).rev() {
        let polling = std::thread::spawn(move || (poll_out(&mut readback), readback.poll()));
        let (first, second) = polling.join().unwrap();
        assert_eq!(first, Ok(vec![twin(&terrain, &masks, rects[0])]));
        assert_eq!(second, Ok(Some(Vec::new())));
    }
}

fn poll_out(readback: &mut Readback) -> Result<Vec<sward_grassmap::GrassMap>, GpuError> {
    loop {
        if let Some(maps) = readback.poll()? {
            return Ok(maps);
        }
        std::thread::yield_now();
    }
}

#[test]
fn a_rectangle_outside_one_tile_is_an_error() {
    let Some(gpu) = gpu() else { return };
    let mut drawer = Drawer::new(&gpu).unwrap();
    let (terrain, masks, rects) = one_component(15, 1, 1);
    for rect in [Rect::EMPTY, Rect::ALL, rects[0].grown(1), Rect::new([i32::MAX - 1; 2], [i32::MAX; 2])] {
        assert!(matches!(
            drawer.submit(&terrain, &masks, &[rect]),
            Err(GpuError::Draw(DrawError::Rect { .. }))
        ));
    }
    assert_eq!(drawer.submit(&terrain, &masks, &[]).unwrap().wait(), Ok(Vec::new()));
}

#[test]
fn a_lost_device_is_an_error_and_the_host_keeps_its_callbacks() {
    let Some(gpu) = gpu() else { return };
    let [lost, uncaptured] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    let (on_lost, on_error) = (lost.clone(), uncaptured.clone());
    gpu.device().set_device_lost_callback(move |_, _| on_lost.store(true, Ordering::SeqCst));
    gpu.device().on_uncaptured_error(Arc::new(move |_| on_error.store(true, Ordering::SeqCst)));

    let mut drawer = Drawer::new(&gpu).unwrap();
    let (terrain, masks, rects) = one_component(63, 1, 4);
    let [mut polled, awaited] = [(); 2].map(|()| drawer.submit(&terrain, &masks, &rects).unwrap());
    gpu.device().destroy();

    // Work that had finished may still arrive, but then it must be right.
    for maps in [poll_out(&mut polled), awaited.wait()].into_iter().flatten() {
        assert_eq!(maps, [twin(&terrain, &masks, rects[0])]);
    }
    assert!(drawer.submit(&terrain, &masks, &rects).and_then(Readback::wait).is_err());
    assert!(
        drawer.submit(&terrain, &masks, &rects).and_then(|mut readback| poll_out(&mut readback)).is_err()
    );
    assert!(
        Drawer::new(&gpu).and_then(|mut drawer| drawer.submit(&terrain, &masks, &rects)?.wait()).is_err()
    );
    assert!(lost.load(Ordering::SeqCst) && !uncaptured.load(Ordering::SeqCst));
}

#[test]
fn a_device_that_does_not_answer_in_time_counts_as_lost_when_polled() {
    let Some(gpu) = gpu() else { return };
    let mut drawer = Drawer::new(&gpu).unwrap().with_timeout(std::time::Duration::ZERO);
    let (terrain, masks, rects) = one_component(510, 2, 20);
    // A device may be quick enough once, but a poll must never say that it is still waiting.
    let first_polls = (0..8).map(|_| drawer.submit(&terrain, &masks, &rects).unwrap().poll());
    let answers: Vec<_> = first_polls.map(|answer| answer.map(|maps| maps.is_some())).collect();
    assert!(!answers.contains(&Ok(false)), "{answers:?}");
    assert!(answers.contains(&Err(GpuError::Lost)), "{answers:?}");
}
