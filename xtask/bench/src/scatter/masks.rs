//! Masks that are expressions: against the plain settings, at two radii, shared, and under sparse plants.

use super::grassmap::terrain;
use super::suite::{Suite, bake};
use super::workload::Workload;
use anyhow::Result;
use std::hint::black_box;
use sward_grassmap::cpu::{self, Surroundings};
use sward_grassmap::{GrassMap, Mask, MaskNames, MaskSettings, Noise};
use sward_runtime::{BakeSettings, Flora, GrassType, Path, Variety, World};
use sward_terrain::Rect;

/// What [`plain`] says.
const SAME_AS_PLAIN: &str = "ramp((lush - dirt) * flow, 0.1, 0.9) * mix(1, noise(12), 0.6)";
const SHELTER: &str =
    "blur(ramp(slope, 5, 30) * noise(30), 12) * ramp(distance(dirt, 20), 0, 20) + relief(16) / 9";

pub fn add_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload) -> Result<()> {
    let expression = MaskSettings::from_expression;
    let drawn = [
        ("mask_plain", "for each sample: a mask with all five plain settings", vec![plain()]),
        ("mask_expression", "the same as an expression", vec![expression(SAME_AS_PLAIN)]),
        ("mask_land", "an expression of height, slope, facing and noise", vec![expression(LAND)]),
        ("mask_named_for_one", "one mask that uses a named mask with wide terms", users_of_shelter(1)),
        ("mask_named_for_ten", "ten masks that use it", users_of_shelter(10)),
    ];
    for (name, about, settings) in drawn {
        suite.add(name, about, || drawing(workload, &settings, Count::Drawn))?;
    }
    for (term, text, count) in WIDE {
        for (width, radius) in [("narrow", "4"), ("wide", "64")] {
            let about = "for each sample that is read, or is in a path's reach: at a radius of 4 or 64";
            let settings = [MaskSettings::from_expression(text.replace('R', radius))];
            suite.add(&format!("mask_{term}_{width}"), about, || drawing(workload, &settings, count))?;
        }
    }
    let sparse = [
        ("sparse_plain", "a bake of 0.005 plants to the m² under the plain mask", plain(), false),
        (
            "sparse_land",
            "the same under the expression of height, slope, facing and noise",
            expression(LAND),
            false,
        ),
        ("sparse_land_drawn", "the same, plus drawing that mask whole", expression(LAND), true),
    ];
    for (name, about, mask, is_drawn) in sparse {
        suite.add(name, about, || {
            let mut draw = drawing(workload, std::slice::from_ref(&mask), Count::Drawn)?;
            let mut grass = GrassType::new("wood").with_variety(Variety::new("tree").with_density(0.005));
            grass.mask = mask;
            let world = World::new(terrain(workload)?.0, Flora::new(7).with_grass(grass))?;
            let mut settings = BakeSettings::default();
            settings.threads = 1;
            Ok(move |batches: &mut _| {
                if is_drawn {
                    draw(batches)?;
                }
                bake(&world, &settings)
            })
        })?;
    }
    Ok(())
}

const LAND: &str = "ramp(facing(0), -1, 0.4) * ramp(slope, 60, 20) * ramp(height + 50 * noise(80), 900, 0)";

/// The samples that a row's time is shared among.
#[derive(Clone, Copy, PartialEq)]
enum Count {
    Drawn,
    /// With those of the margin.
    Read,
    /// For a path, these are the samples within its reach. The others cost next to nothing.
    BelowFull,
}

/// Each term's name, and a mask in which `R` stands for its radius.
const WIDE: [(&str, &str, Count); 4] = [
    ("blur", "blur(lush, R)", Count::Read),
    ("relief", "relief(R)", Count::Read),
    ("distance", "distance(ramp(lush, 0.9, 1), R) / R", Count::Read),
    ("path", "distance(road, R) / R", Count::BelowFull),
];

fn plain() -> MaskSettings {
    let mut settings = MaskSettings::default();
    settings.layers.push(("lush".into(), 1.0));
    settings.minus.push(("dirt".into(), 1.0));
    settings.times.push("flow".into());
    settings.remap = [0.1, 0.9];
    settings.noise = Some(Noise::new(12.0, 0.6));
    settings
}

fn users_of_shelter(count: u32) -> Vec<MaskSettings> {
    (1..=count).map(|user| MaskSettings::from_expression(format!("shelter * {user} / 11"))).collect()
}

/// Work that draws some masks on every component, with nothing remembered from the last round.
fn drawing(
    workload: &Workload,
    settings: &[MaskSettings],
    count: Count,
) -> Result<impl FnMut(&mut Vec<super::grow::Batch>) -> Result<usize> + use<>> {
    let (terrain, whole) = terrain(workload)?;
    let layout = terrain.layout().clone();
    let names = MaskNames::new(&layout, 0, [("shelter", SHELTER)], ["road"])?;
    let masks: Vec<Mask> =
        settings.iter().map(|mask| Mask::with_names(mask, &names, "")).collect::<Result<_, _>>()?;
    let margin = if count == Count::Read { masks[0].margin() as i32 } else { 0 };
    let road = road(whole).outline()?;
    let mut map = GrassMap::default();
    Ok(move |_: &mut Vec<_>| {
        let surroundings = Surroundings::default().with_paths([("road", road.clone())]);
        let mut samples = 0;
        for quads in layout.components_in(whole).map(|component| layout.component_rect(component)) {
            cpu::draw_within(&surroundings, &terrain, &masks, quads, black_box(&mut map))?;
            samples += match count {
                Count::BelowFull => map.mask(0).iter().filter(|&&weight| weight < 255).count(),
                _ => {
                    quads.grown(margin).intersection(whole).map_or(0, |read| read.samples(1).iter().product())
                }
            };
        }
        Ok(samples)
    })
}

/// It winds to and fro, with 126 m between its passes.
fn road(whole: Rect) -> Path {
    let [steps, passes] = [whole.size()[0] / 40, whole.size()[1].div_ceil(126)];
    let pass = |pass: u32| {
        let steps = (0..=steps).map(move |step| if pass.is_multiple_of(2) { step } else { steps - step });
        steps.map(move |step| [f64::from(step * 40), f64::from(pass * 126 + 55 + step % 2 * 15)])
    };
    Path::new((0..passes).flat_map(pass).collect::<Vec<_>>()).curved()
}
