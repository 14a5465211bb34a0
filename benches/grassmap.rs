//! Grass maps of 127² samples with four masks, on both back ends.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sward_grassmap::gpu::Drawer;
use sward_grassmap::{Adapters, Gpu, GrassMap, Mask, MaskSettings, Noise, cpu};
use sward_terrain::{Layout, Rect, Terrain, TerrainSettings};

const LAYERS: [&str; 4] = ["lush", "dry", "dirt", "flow"];

/// Sixteen components in four tiles, with every layer painted.
fn terrain() -> Terrain {
    let mut settings = TerrainSettings::default();
    settings.layers = LAYERS.map(String::from).into();
    let rect = Rect::new([0, 0], [504, 504]);
    let heights: Vec<_> =
        (0..505 * 505u32).map(|sample| (sample.wrapping_mul(0x9e37_79b1) >> 16) as u16).collect();
    let mut terrain = Terrain::from_heights(Layout::new(settings).unwrap(), rect, &heights).unwrap();
    for layer in 0..LAYERS.len() {
        let weights: Vec<_> = heights.iter().map(|height| (height >> layer) as u8).collect();
        terrain.write_layer(layer, rect, &weights).unwrap();
    }
    terrain
}

/// Four masks of each kind. Each kind adds to the one before it.
fn kinds(layout: &Layout) -> [(&'static str, [Mask; 4]); 4] {
    [(0, "one_layer"), (1, "minus_and_remap"), (2, "weighted_and_times"), (3, "noise")].map(|(kind, name)| {
        let masks = [0, 1, 2, 3].map(|mask| {
            let layer = |step: usize| LAYERS[(mask + step) % 4].to_owned();
            let mut settings = MaskSettings::default();
            settings.layers.push((layer(0), 1.0));
            if kind >= 1 {
                settings.minus.push((layer(1), 1.0));
                settings.remap = [0.2, 0.9];
            }
            if kind >= 2 {
                settings.layers.push((layer(2), 0.3));
                settings.times.push(layer(3));
            }
            settings.noise = (kind >= 3).then(|| Noise::new(12.0, 0.6));
            Mask::new(&settings, layout, 7, LAYERS[mask]).unwrap()
        });
        (name, masks)
    })
}

fn components(terrain: &Terrain) -> Vec<Rect> {
    let layout = terrain.layout();
    layout
        .components_in(terrain.extent().unwrap())
        .map(|component| layout.component_rect(component))
        .collect()
}

fn twin(criterion: &mut Criterion) {
    let (terrain, mut map) = (terrain(), GrassMap::default());
    let mut components = components(&terrain).into_iter().cycle();
    for (name, masks) in kinds(terrain.layout()) {
        criterion.bench_function(&format!("grassmap/cpu/{name}"), |bencher| {
            bencher.iter(|| {
                cpu::draw(&terrain, &masks, components.next().unwrap(), std::hint::black_box(&mut map))
                    .unwrap()
            });
        });
    }
}

/// From upload to unpacked grass maps.
fn gpu(criterion: &mut Criterion) {
    let gpu = match Gpu::request(Adapters::Any) {
        Ok(gpu) => gpu,
        Err(error) => return eprintln!("The GPU benchmarks were skipped: {error}"),
    };
    eprintln!("The GPU is {}.", gpu.description());
    let (terrain, mut drawer) = (terrain(), Drawer::new(&gpu).unwrap());
    let components = components(&terrain);
    let [plainest, .., busiest] = kinds(terrain.layout());
    let mut group = criterion.benchmark_group("grassmap/gpu");
    for (name, masks) in [plainest, busiest] {
        for count in [1, components.len()] {
            group.throughput(Throughput::Elements(count as u64)).sample_size(20);
            group.bench_function(format!("{name}/{count}_at_once"), |bencher| {
                bencher
                    .iter(|| drawer.submit(&terrain, &masks, &components[..count]).unwrap().wait().unwrap());
            });
        }
    }
    group.finish();
}

criterion_group!(benches, twin, gpu);
criterion_main!(benches);
