//! Describing a `.sward` file, which reads all of it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use serde_json::json;
use sward_files::{BakedError, BakedHeader, BakedReader};
use sward_runtime::hism::merge_bounds;

use crate::console::{self, grouped};

const MOST_INDENTED_BYTES: usize = 128 << 10;

struct Summary {
    version: u32,
    header: BakedHeader,
    counts: Vec<u64>,
    batches: u64,
    /// The box around every plant's mesh, in world metres.
    bounds: Option<[[f64; 3]; 2]>,
}

pub fn describe(path: &Path, json: bool) -> anyhow::Result<()> {
    let summary = Summary::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    if json { console::print_json(&summary.to_json()) } else { console::print_lines(&summary.to_lines(path)) }
}

impl Summary {
    fn read(path: &Path) -> Result<Self, BakedError> {
        let reader = BakedReader::open(path)?;
        let header = reader.header().clone();
        let counts = vec![0; header.varieties.len()];
        let mut summary = Self { version: reader.version(), header, counts, batches: 0, bounds: None };
        for batch in reader {
            let batch = batch?;
            summary.counts[batch.variety()] += batch.instances().len() as u64;
            summary.batches += 1;
            if let Some(bounds) = batch.tree().bounds() {
                let bounds = bounds.map(|corner| [0, 1, 2].map(|k| batch.origin()[k] + f64::from(corner[k])));
                summary.bounds = Some(summary.bounds.map_or(bounds, |all| merge_bounds(all, bounds)));
            }
        }
        Ok(summary)
    }

    fn instances(&self) -> u64 {
        self.counts.iter().sum()
    }

    fn to_json(&self) -> String {
        let names = self.header.varieties.iter().map(|variety| &variety.name);
        let json = json!({
            "version": self.version,
            "seed": self.header.seed,
            "region": self.header.region,
            "instances": self.instances(),
            "batches": self.batches,
            "bounds": self.bounds,
            "varieties": names.zip(&self.counts).collect::<BTreeMap<_, _>>(),
            "variety_settings": self.header.varieties,
        });
        // Indenting can make a deeply nested `user` value a thousand times as long.
        let compact = json.to_string();
        if compact.len() > MOST_INDENTED_BYTES { compact } else { format!("{json:#}") }
    }

    fn to_lines(&self, path: &Path) -> Vec<String> {
        let mut lines = vec![
            format!("{}: {}", path.display(), console::plants_in_batches(self.instances(), self.batches)),
            format!("Format  version {}, every checksum matches", self.version),
            format!("Seed    {}", self.header.seed),
        ];
        lines.extend(self.header.region.map(|[x0, z0, x1, z1]| format!("Region  {x0},{z0},{x1},{z1}")));
        lines.extend(self.bounds.map(|[min, max]| {
            let span = |axis: usize| format!("{:.1} to {:.1}", min[axis], max[axis]);
            format!("Bounds  x {}, y {}, z {} m", span(0), span(1), span(2))
        }));
        lines.push("Varieties".into());
        let width = grouped(self.instances()).len();
        for (variety, &count) in self.header.varieties.iter().zip(&self.counts) {
            let cull =
                variety.cull.map_or("never culled".into(), |[start, end]| format!("cull {start} to {end} m"));
            let lod = if variety.lod.is_empty() { String::new() } else { format!(", lod {:?}", variety.lod) };
            lines.push(format!("  {:>width$}  {} ({cull}{lod})", grouped(count), variety.name));
        }
        lines
    }
}
