//! Worlds that could make a cost run away, each at any size.

use anyhow::Result;
use sward_runtime::{Avoid, Flora, GrassType, Layout, Rect, Terrain, TerrainSettings, Variety};

pub struct Case {
    pub name: &'static str,
    /// What grows from the small size to the large.
    pub about: &'static str,
    /// The size is 1 or 10.
    pub make: fn(u32) -> Result<(Terrain, Flora)>,
    /// The one variety to bake, if not all.
    pub only: Option<&'static str>,
}

pub const CASES: [Case; 10] = [
    Case {
        name: "area",
        about: "grass with rocks that avoid it, on 0.06 and 0.6 km²",
        make: |size| Ok((flat(1.0, 126, [252, 252 * size])?, rocks_among(1, 10.0, 0.1))),
        only: None,
    },
    Case {
        name: "avoided_density",
        about: "rocks that avoid grass of 7 and 70 to the m², in components of 510 quads",
        make: |size| Ok((flat(1.0, 510, [510; 2])?, rocks_among(1, 7.0 * f64::from(size), 0.05))),
        only: Some("rock"),
    },
    Case {
        name: "avoided_varieties",
        about: "rocks that avoid 5 and 50 grasses of 100 to the m²",
        make: |size| Ok((flat(1.0, 126, [126; 2])?, rocks_among(5 * size, 100.0, 0.005))),
        only: Some("rock"),
    },
    Case {
        name: "nested",
        about: "rocks that keep 10 m from 2 and 20 grasses of 25 to the m², all of which moss has wiped out",
        make: |size| Ok((flat(1.0, 126, [60; 2])?, wiped_out(rocks_among(2 * size, 25.0, 10.0)))),
        only: Some("rock"),
    },
    Case {
        name: "radius",
        about: "rocks that keep 10 and 100 m from grass, so that none is left",
        make: |size| Ok((flat(1.0, 126, [1008; 2])?, rocks_among(1, 1.0, 10.0 * f64::from(size)))),
        only: Some("rock"),
    },
    Case {
        name: "chain",
        about: "30 and 300 varieties, each of which avoids the last",
        make: |size| Ok((flat(1.0, 126, [252; 2])?, everywhere(chain(30 * size)))),
        only: None,
    },
    Case {
        name: "varieties",
        about: "1,000 and 10,000 varieties",
        make: |size| Ok((flat(1.0, 126, [126; 2])?, everywhere(numbered(1000 * size, 0.01)))),
        only: None,
    },
    Case {
        name: "empty_samples",
        about: "an all-zero mask on 1 and 10 million samples, 1,000 m apart, at 25 to the m²",
        make: |size| Ok((flat(1000.0, 126, [1008, 1008 * size])?, unpainted())),
        only: None,
    },
    Case {
        name: "empty_spacing",
        about: "the same on 1 million samples that are 100 and 1,000 m apart",
        make: |size| Ok((flat(100.0 * f64::from(size), 126, [1008; 2])?, unpainted())),
        only: None,
    },
    Case {
        name: "tiny_components",
        about: "33,000 and 330,000 components of 7 mm, at 20 to the m²",
        make: |size| Ok((flat(0.001, 7, [4032, 403 * size])?, everywhere(numbered(1, 20.0)))),
        only: None,
    },
];

fn flat(spacing: f64, component_quads: u32, quads: [u32; 2]) -> Result<Terrain> {
    let mut settings = TerrainSettings::default();
    (settings.spacing, settings.component_quads) = ([spacing; 2], component_quads);
    settings.layers = vec!["lush".into()];
    Ok(Terrain::flat(Layout::new(settings)?, Rect::new([0, 0], quads.map(|side| side as i32)), 0.0)?)
}

fn everywhere(varieties: impl Iterator<Item = Variety>) -> Flora {
    Flora::new(1).with_grass(varieties.fold(GrassType::new("all"), GrassType::with_variety))
}

fn numbered(count: u32, density: f64) -> impl Iterator<Item = Variety> {
    (0..count).map(move |number| Variety::new(number.to_string()).with_density(density))
}

fn rocks_among(grasses: u32, density: f64, radius: f64) -> Flora {
    let rock = Variety::new("rock").with_density(0.01);
    let rock = (0..grasses).fold(rock, |rock, number| rock.avoiding(number.to_string(), radius));
    everywhere(numbered(grasses, density).chain([rock]))
}

fn wiped_out(mut flora: Flora) -> Flora {
    let grasses = flora.grass[0].varieties.iter_mut().filter(|variety| variety.avoid.is_empty());
    grasses.for_each(|grass| grass.avoid.push(Avoid::new("moss", 3.0)));
    flora.with_grass(GrassType::new("moss").with_variety(Variety::new("moss").with_density(0.5)))
}

fn chain(length: u32) -> impl Iterator<Item = Variety> {
    numbered(length, 0.05).zip(0u32..).map(|(variety, number)| match number.checked_sub(1) {
        Some(last) => variety.avoiding(last.to_string(), 1.0),
        None => variety,
    })
}

fn unpainted() -> Flora {
    let tuft = Variety::new("tuft").with_density(25.0);
    Flora::new(1).with_grass(GrassType::new("meadow").with_layer("lush").with_variety(tuft))
}
