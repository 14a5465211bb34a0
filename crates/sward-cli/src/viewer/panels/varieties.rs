//! Live controls for each variety.

use std::ops::RangeInclusive;

use eframe::egui::{CollapsingHeader, Slider, Ui};
use sward_runtime::{Flora, Limits, PlacementSettings, Sampler, Scale, Variety};

use super::{heading, slider};
use crate::viewer::document::Document;

const SAMPLERS: [(Sampler, &str); 3] =
    [(Sampler::Grid, "Grid"), (Sampler::Halton, "Halton"), (Sampler::Poisson, "Poisson")];

/// An error is a value that was refused. The control goes back to the last good one.
pub fn show(ui: &mut Ui, document: &mut Document) -> anyhow::Result<()> {
    heading(ui, "Varieties");
    let before = document.world().flora();
    let mut flora = before.clone();
    if flora.varieties().next().is_none() {
        ui.label("Nothing grows here yet. Add a [[grass]] with a [[grass.variety]] to the scene's file.");
    }
    for grass in &mut flora.grass {
        for variety in &mut grass.varieties {
            let title = format!("{}, in {}", variety.name, grass.name);
            CollapsingHeader::new(title).id_salt(&variety.name).show(ui, |ui| grown(ui, variety));
        }
    }
    for variety in &mut flora.foliage {
        let title = format!("{}, by hand", variety.name);
        CollapsingHeader::new(title).id_salt(&variety.name).show(ui, |ui| placed(ui, variety));
    }

    let outcome = if flora == *before { Ok(()) } else { document.tune(with_lattices_agreed(before, flora)) };
    if !ui.input(|input| input.pointer.any_down()) {
        document.end_tuning();
    }
    Ok(outcome?)
}

/// Varieties on one lattice must agree on it, so a change to one is a change to all.
fn with_lattices_agreed(before: &Flora, mut flora: Flora) -> Flora {
    let lattice = |variety: &Variety| variety.lattice.clone().unwrap_or_else(|| variety.name.clone());
    let changed = flora.varieties().zip(before.varieties()).find(|(new, old)| new != old);
    if let Some((changed, _)) =
        changed.filter(|(new, _)| flora.foliage.iter().all(|placed| placed.name != new.name))
    {
        let name = lattice(changed);
        let PlacementSettings { sampler, density, min_distance, jitter, spacing, angle, .. } =
            changed.placement.clone();
        for variety in flora.grass.iter_mut().flat_map(|grass| &mut grass.varieties) {
            if lattice(variety) == name {
                let own = &mut variety.placement;
                own.sampler = sampler;
                own.density = density;
                own.min_distance = min_distance;
                own.jitter = jitter;
                own.spacing = spacing;
                own.angle = angle;
            }
        }
    }
    flora
}

fn grown(ui: &mut Ui, variety: &mut Variety) {
    let placement = &mut variety.placement;
    ui.add(slider(&mut placement.amount, 0.0..=1.0, "Amount")).on_hover_text("Thins without moving a plant.");
    spacing(ui, placement);
    if matches!(placement.sampler, Sampler::Grid | Sampler::Rows | Sampler::Path) {
        ui.add(slider(&mut placement.jitter, 0.0..=1.0, "Jitter"));
    }
    pose(ui, placement);
    ui.add(slider(&mut placement.scale_by_mask, 0.0..=1.0, "Scale by mask"))
        .on_hover_text("Shrinks the plants where their mask is weak.");
    pair(ui, &mut placement.mask_range, 0.0..=1.0, false, ["Mask from", "Mask to"]);
    slope(ui, &mut placement.slope);
    distances(ui, variety);
}

fn placed(ui: &mut Ui, variety: &mut Variety) {
    distances(ui, variety);
    ui.label("For plants placed from now on:");
    spacing(ui, &mut variety.placement);
    pose(ui, &mut variety.placement);
    slope(ui, &mut variety.placement.slope);
}

fn spacing(ui: &mut Ui, placement: &mut PlacementSettings) {
    let sampler = placement.sampler;
    if matches!(sampler, Sampler::Rows | Sampler::Path) {
        return lines(ui, placement);
    }
    let density = placement.points_per_square_metre();
    ui.horizontal(|ui| {
        for (sampler, name) in SAMPLERS {
            ui.selectable_value(&mut placement.sampler, sampler, name);
        }
    });
    // A change of sampler keeps about as many plants.
    if placement.sampler != sampler && placement.sampler == Sampler::Poisson {
        let at_one_metre = PlacementSettings::with_min_distance(1.0).points_per_square_metre();
        placement.min_distance = rounded((at_one_metre / density).sqrt()).clamp(0.008, 800.0);
    } else if placement.sampler != sampler && sampler == Sampler::Poisson {
        placement.density = rounded(density).clamp(1e-6, 1e4);
    }
    ui.add(match placement.sampler {
        Sampler::Poisson => slider(&mut placement.min_distance, 0.1..=50.0, "Spacing, m").logarithmic(true),
        _ => slider(&mut placement.density, 0.001..=100.0, "Density, per m²").logarithmic(true),
    });
}

/// Rows and paths keep their sampler, since the others have no use for their settings.
fn lines(ui: &mut Ui, placement: &mut PlacementSettings) {
    ui.add(slider(&mut placement.spacing[0], 0.1..=50.0, "Spacing, m").logarithmic(true));
    if placement.sampler == Sampler::Rows {
        ui.add(slider(&mut placement.spacing[1], 0.1..=50.0, "Between rows, m").logarithmic(true));
        ui.add(slider(&mut placement.angle, -90.0..=90.0, "Angle, °"));
    }
}

/// To three figures, which reads well in the scene's file.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

fn pose(ui: &mut Ui, placement: &mut PlacementSettings) {
    let ranges = match &mut placement.scale {
        Scale::Uniform(all) => vec![("Scale", all)],
        Scale::Upright { xz, y } => vec![("Width", xz), ("Height", y)],
        Scale::Free { x, y, z } => vec![("Scale x", x), ("Scale y", y), ("Scale z", z)],
        _ => Vec::new(),
    };
    for (name, range) in ranges {
        pair(ui, range, 0.1..=10.0, true, [&format!("{name} from"), &format!("{name} to")]);
    }
    ui.add(slider(&mut placement.align, 0.0..=1.0, "Lean with slope"));
    ui.add(slider(&mut placement.random_tilt, 0.0..=45.0, "Random tilt, °"));
    match &mut placement.yaw {
        Some(yaw) => pair(ui, yaw, -180.0..=180.0, false, ["Yaw from, °", "Yaw to, °"]),
        None => _ = ui.checkbox(&mut placement.random_yaw, "Random yaw"),
    }
}

fn slope(ui: &mut Ui, limits: &mut Limits) {
    let before = [limits.min.max(0.0), limits.max.min(90.0)];
    let mut degrees = before;
    pair(ui, &mut degrees, 0.0..=90.0, false, ["Slope from, °", "Slope to, °"]);
    if degrees != before {
        [limits.min, limits.max] = degrees;
    }
}

fn distances(ui: &mut Ui, variety: &mut Variety) {
    let mut culled = variety.cull.is_some();
    if ui.checkbox(&mut culled, "Cull with distance").changed() {
        variety.cull = Variety::default().cull.filter(|_| culled);
    }
    if let Some(cull) = &mut variety.cull {
        pair(ui, cull, 5.0..=3000.0, true, ["Thins from, m", "Gone at, m"]);
    }
    for (distance, level) in variety.lod.iter_mut().zip(1..) {
        ui.add(slider(distance, 1.0..=1000.0, &format!("LOD {level} from, m")).logarithmic(true));
    }
}

/// Two sliders for the ends of a range. Each pushes the other along.
fn pair<T: eframe::emath::Numeric>(
    ui: &mut Ui,
    [low, high]: &mut [T; 2],
    range: RangeInclusive<T>,
    logarithmic: bool,
    [low_label, high_label]: [&str; 2],
) {
    let mut changed = |control: Slider<'_>| ui.add(control.logarithmic(logarithmic)).changed();
    if changed(slider(low, range.clone(), low_label)) && *low > *high {
        *high = *low;
    }
    if changed(slider(high, range, high_label)) && *high < *low {
        *low = *high;
    }
}
