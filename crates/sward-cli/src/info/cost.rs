//! `sward info --cost`: what each variety costs to grow and to keep live.

use std::collections::BTreeMap;

use indicatif::HumanBytes;
use serde::Serialize;
use sward_runtime::World;

use crate::console::grouped;

const HEADINGS: [&str; 8] =
    ["share", "ns/plant", "ms/km²", "in sight", "live", "batches", "memory", "ms to fill"];

/// By the varieties' names.
#[derive(Serialize)]
pub struct Costs(BTreeMap<String, Row>);

#[derive(Serialize)]
struct Row {
    plants: u64,
    seconds: f64,
    /// Of all the varieties' seconds, from 0 to 1.
    share: f64,
    ns_per_plant: Option<f64>,
    ms_per_km2: f64,
    viewer: Option<[f64; 2]>,
    plants_in_sight: u64,
    live_plants: u64,
    live_batches: u64,
    live_bytes: u64,
    live_ms: f64,
}

impl Costs {
    /// `area` is the terrain's, in m².
    pub fn measure(world: &World, area: f64) -> anyhow::Result<Self> {
        let costs = world.costs()?;
        let seconds: f64 = costs.iter().map(|cost| cost.seconds).sum();
        let whole = |count: f64| count.round() as u64;
        let rows = costs.iter().map(|cost| Row {
            plants: whole(cost.plants),
            seconds: cost.seconds,
            share: ratio(cost.seconds, seconds).unwrap_or(0.0),
            ns_per_plant: ratio(cost.seconds * 1e9, cost.plants.round()),
            ms_per_km2: ratio(cost.seconds * 1e3, area / 1e6).unwrap_or(0.0),
            viewer: cost.viewer,
            plants_in_sight: whole(cost.plants_in_sight),
            live_plants: whole(cost.live_plants),
            live_batches: whole(cost.live_batches),
            live_bytes: whole(cost.live_bytes),
            live_ms: cost.live_seconds * 1e3,
        });
        Ok(Self(world.flora().varieties().map(|variety| variety.name.clone()).zip(rows).collect()))
    }

    pub fn to_lines(&self) -> Vec<String> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by(|a, b| b.1.seconds.total_cmp(&a.1.seconds));
        let mut table = vec![(HEADINGS.map(String::from), "variety")];
        table.extend(rows.into_iter().map(|(name, row)| (row.cells(), name.as_str())));
        table.push((self.total().cells(), "(all)"));

        let width = |column: usize| table.iter().map(|(cells, _)| cells[column].chars().count()).max();
        let widths: Vec<usize> = (0..HEADINGS.len()).filter_map(width).collect();
        let line = |(cells, name): &([String; 8], &str)| {
            let cells: String =
                cells.iter().zip(&widths).map(|(cell, width)| format!("  {cell:>width$}")).collect();
            format!("{cells}  {name}")
        };
        let title = "Cost     to grow each variety alone on one thread, and to keep it around a viewer where it is thick";
        std::iter::once(title.into()).chain(table.iter().map(line)).collect()
    }

    fn total(&self) -> Row {
        let count = |of: fn(&Row) -> u64| self.0.values().map(of).fold(0, u64::saturating_add);
        let sum = |of: fn(&Row) -> f64| self.0.values().map(of).sum::<f64>();
        let plants = count(|row| row.plants);
        let seconds = sum(|row| row.seconds);
        Row {
            plants,
            seconds,
            share: sum(|row| row.share),
            ns_per_plant: ratio(seconds * 1e9, plants as f64),
            ms_per_km2: sum(|row| row.ms_per_km2),
            viewer: None,
            plants_in_sight: count(|row| row.plants_in_sight),
            live_plants: count(|row| row.live_plants),
            live_batches: count(|row| row.live_batches),
            live_bytes: count(|row| row.live_bytes),
            live_ms: sum(|row| row.live_ms),
        }
    }
}

impl Row {
    fn cells(&self) -> [String; 8] {
        [
            format!("{:.1}%", 100.0 * self.share),
            self.ns_per_plant.map_or("-".into(), figure),
            figure(self.ms_per_km2),
            grouped(self.plants_in_sight),
            grouped(self.live_plants),
            grouped(self.live_batches),
            HumanBytes(self.live_bytes).to_string(),
            figure(self.live_ms),
        ]
    }
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

/// With decimals only where a whole number would say too little.
fn figure(value: f64) -> String {
    match value {
        ..0.995 => format!("{value:.2}"),
        ..9.95 => format!("{value:.1}"),
        _ => grouped(value.round() as u64),
    }
}
