//! The grass map crate alone: draw a clumpy meadow around a bare patch, on the CPU and on the GPU.

use sward_grassmap::gpu::Drawer;
use sward_grassmap::{Adapters, Gpu, GrassMap, Mask, MaskSettings, Noise, cpu};
use sward_terrain::{Brush, Layout, Rect, Terrain, TerrainSettings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut settings = TerrainSettings::default();
    settings.layers = vec!["dirt".into()];
    let layout = Layout::new(settings)?;
    let mut terrain = Terrain::flat(layout.clone(), Rect::new([0, 0], [252, 252]), 0.0)?;
    terrain.paint(0, &Brush::new([63.0, 63.0], 35.0), 1.0)?;

    let mut meadow = MaskSettings::default();
    meadow.minus = vec![("dirt".into(), 1.0)];
    meadow.noise = Some(Noise::new(12.0, 0.8));
    let masks = [Mask::new(&meadow, &layout, 7, "meadow")?];

    let component = layout.component_rect([0, 0]);
    let mut map = GrassMap::default();
    cpu::draw(&terrain, &masks, component, &mut map)?;
    for row in map.mask(0).chunks(127).step_by(4) {
        let shade = |&weight: &u8| [' ', '.', ':', '"', 'w', 'W'][usize::from(weight) / 43];
        println!("{}", row.iter().step_by(2).map(shade).collect::<String>());
    }
    assert_eq!(map.mask(0)[63 * 127 + 63], 0);

    // A host with a device of its own passes it to `Gpu::new`, and polls the readback once a frame.
    match Gpu::request(Adapters::Any) {
        Ok(gpu) => {
            let mut readback = Drawer::new(&gpu)?.submit(&terrain, &masks, &[component])?;
            let [width, height] = readback.atlases()?[0].layout().size();
            assert_eq!(readback.wait()?, [map]);
            println!("{} drew the same bytes, in a {width} × {height} atlas.", gpu.description());
        }
        Err(error) => println!("The GPU half was skipped: {error}"),
    }
    Ok(())
}
