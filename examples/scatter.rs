//! `sward-scatter` alone, on the caller's own arrays: shrubs on a cone, kept off its steep top and out of a circle.

use sward_scatter::{
    Exclusion, Frame, Ground, Limits, Obstacles, Placement, PlacementSettings, Scatterer, Shape,
};

fn main() -> Result<(), sward_scatter::SettingError> {
    let from_middle = |index: i32| f64::from(index % 101 - 50).hypot(f64::from(index / 101 - 50));
    let heights: Vec<u16> =
        (0..101 * 101).map(|index| (65_535.0 / (1.0 + from_middle(index) / 15.0)) as u16).collect();
    let frame = Frame::new([0.0; 3], [1.0, 1.0], [0.0, 40.0])?;
    let ground = Ground::new(frame, [0, 0], [100, 100], &heights)?;

    let mut settings = PlacementSettings::with_min_distance(1.5);
    settings.slope = Limits::new(0.0, 30.0, 5.0);
    let shrub = Placement::new(&settings, 7, "shrub")?;
    let pond = [Exclusion::new(Shape::Circle { center: [20.0, 20.0], radius: 10.0 }, 2.0)?];

    // Both are reused from one section to the next.
    let (mut scatterer, mut instances) = (Scatterer::default(), Vec::new());
    for section in shrub.sections(&frame, [0, 0], [100, 100]).iter() {
        let selection =
            scatterer.select(&shrub, &ground, &section, &Obstacles::default().with_exclusions(&pond));
        assert!(
            selection
                .points()
                .all(|[x, z]| (x - 20.0).hypot(z - 20.0) > 10.0 && (x - 50.0).hypot(z - 50.0) > 15.0)
        );
        let leaves = selection.place([[-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]], &mut instances);
        println!(
            "{} shrubs in {} leaves around {:?}",
            instances.len(),
            leaves.iter().len(),
            section.origin()
        );
        println!(
            "the first is {:#x}, at {:?}",
            instances[0].wide_id(section.id_base()),
            instances[0].position
        );
    }
    Ok(())
}
