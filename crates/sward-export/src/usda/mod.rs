//! USD text: a root, and a `PointInstancer` for each variety with its mesh as the one prototype.

mod material;
mod mesh;
mod prototypes;

use std::io::{self, Write};
use std::ops::Range;

use glam::DVec3;
use sward_runtime::Batch;

use super::spool::Spool;
use super::text::{self, SEPARATOR};
use super::{Encoder, Source, ground};
use crate::baked::settings_of;
use mesh::Prim;
use prototypes::Prototypes;

/// Imaging counts an instancer's instances in a signed 32-bit integer.
pub const MAX_PLANTS: u64 = i32::MAX as u64;

const GROUND: &str = "Terrain";

/// An instancer's arrays. A batch adds to all of them, but the file holds each one whole.
#[derive(Clone, Copy)]
enum Column {
    Ids,
    Prototypes,
    Positions,
    Orientations,
    Scales,
}

/// Older readers know only the half-precision orientations; newer ones prefer the others.
const ATTRIBUTES: [(&str, Column); 6] = [
    ("int64[] ids", Column::Ids),
    ("int[] protoIndices", Column::Prototypes),
    ("point3f[] positions", Column::Positions),
    ("quath[] orientations", Column::Orientations),
    ("quatf[] orientationsf", Column::Orientations),
    ("float3[] scales", Column::Scales),
];

pub struct Usda {
    spool: Spool,
    prototypes: Prototypes,
    /// For each variety and batch, where each column's text is in the spool.
    batches: Vec<Vec<Vec<Range<u64>>>>,
    columns: [Vec<u8>; 5],
    /// The world position that every instancer's points are measured from.
    centre: DVec3,
}

impl Usda {
    pub fn start(source: &Source) -> io::Result<Self> {
        // Points are f32, so they are measured from near the middle of the area, on a round number.
        let anchor = source.anchor();
        let middle = source.area().map_or(anchor, |[min, max]| {
            let middle = min.midpoint(max);
            DVec3::new(middle.x, anchor.y, middle.y)
        });
        Ok(Self {
            spool: Spool::new(&source.settings)?,
            prototypes: Prototypes::new(source),
            batches: vec![Vec::new(); source.varieties.len()],
            columns: Default::default(),
            centre: anchor + ((middle - anchor) / 1000.0).trunc() * 1000.0,
        })
    }

    fn instancer(
        &mut self,
        source: &Source,
        out: &mut dyn Write,
        variety: usize,
        prim: &str,
    ) -> io::Result<()> {
        let settings = settings_of(source.varieties[variety]);
        writeln!(out, "\n    def PointInstancer \"{prim}\" (\n        customData = {{")?;
        writeln!(out, "            string variety = {}", string(&settings.name))?;
        writeln!(out, "            string settings = {}", string(&serde_json::to_string(&settings)?))?;
        writeln!(out, "        }}\n    )\n    {{")?;
        translate(out, "        ", self.centre - source.anchor())?;

        let batches = &self.batches[variety];
        for (declaration, column) in ATTRIBUTES {
            write!(out, "        {declaration} = [")?;
            for (index, ranges) in batches.iter().enumerate() {
                if index > 0 {
                    out.write_all(b",\n            ")?;
                }
                self.spool.copy(ranges[column as usize].clone(), out)?;
            }
            writeln!(out, "]")?;
        }

        let plant = self.prototypes.path(source, variety, prim)?;
        writeln!(out, "        rel prototypes = [</Sward/{prim}/Prototypes/Plant>]\n")?;
        writeln!(out, "        def Scope \"Prototypes\"\n        {{")?;
        writeln!(out, "            def Xform \"Plant\" (prepend references = <{plant}>)")?;
        writeln!(out, "            {{\n            }}\n        }}\n    }}")
    }
}

impl Encoder for Usda {
    fn batch(&mut self, _: &Source, _: &mut dyn Write, variety: usize, batch: &Batch) -> io::Result<()> {
        self.columns.iter_mut().for_each(Vec::clear);
        let [ids, prototypes, positions, orientations, scales] = &mut self.columns;
        for instance in batch.instances() {
            text::push_integer(ids, batch.plant_id(instance).cast_signed());
            ids.extend_from_slice(SEPARATOR);
            prototypes.push(b'0');
            prototypes.extend_from_slice(SEPARATOR);
            push_tuple(positions, (DVec3::from(batch.position(instance)) - self.centre).to_array());
            let [x, y, z, w] = instance.quaternion();
            push_tuple(orientations, [w, x, y, z]);
            push_tuple(scales, instance.scales());
        }
        let ranges = self.columns.iter().map(|column| self.spool.append(text::closed(column)));
        self.batches[variety].push(ranges.collect::<io::Result<_>>()?);
        Ok(())
    }

    fn finish(&mut self, source: &Source, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "#usda 1.0\n(\n    defaultPrim = \"Sward\"\n    metersPerUnit = 1\n    upAxis = \"Y\"\n)"
        )?;
        writeln!(out, "\ndef Xform \"Sward\"\n{{")?;
        translate(out, "    ", source.anchor())?;
        let prims = text::identifiers(source.varieties.iter().map(|variety| &*variety.name), GROUND);
        for variety in source.chosen() {
            self.instancer(source, out, variety, &prims[variety])?;
        }
        if ground::quads(source).is_some() {
            writeln!(out, "\n    def Xform \"{GROUND}\"\n    {{")?;
            let path = format!("/Sward/{GROUND}");
            ground::for_each_patch(source, |patch| {
                let prim = Prim { parent: &path, name: &patch.name, part: &patch.part };
                prim.write_alone(out, "ground", patch.origin - source.anchor())
            })?;
            writeln!(out, "    }}")?;
        }
        writeln!(out, "}}")?;
        self.prototypes.write(out)
    }
}

fn push_tuple(list: &mut Vec<u8>, values: impl IntoIterator<Item: Into<f64>>) {
    list.push(b'(');
    text::push_list(list, values);
    list.truncate(list.len() - SEPARATOR.len());
    list.push(b')');
    list.extend_from_slice(SEPARATOR);
}

fn string(string: &str) -> String {
    text::quoted(string, |byte| format!("\\{byte:03o}"))
}

fn translate(out: &mut dyn Write, indent: &str, by: DVec3) -> io::Result<()> {
    if by != DVec3::ZERO {
        writeln!(out, "{indent}double3 xformOp:translate = ({})", text::list(by.to_array()))?;
        writeln!(out, "{indent}uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
    }
    Ok(())
}
