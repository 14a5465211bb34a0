//! Where a ray or a moving sphere first touches the terrain.

use crate::geometry::{Contact, Gap, Line, Span, Squares, Step, first_contact};
use crate::{Error, Rect, Region, Surface, TerrainSource, Tile, World};
use glam::DVec3;

/// A cast is refused if it passes more tiles than this.
const MOST_TILES: f64 = 1e5;
/// Or if its sphere is more quads wide than this.
const WIDEST_SPHERE: f64 = 4096.0;
/// A smooth quad is cut up until its parts differ from flat triangles by no more metres than this.
const FLATNESS: f64 = 1e-4;
/// Covers the rounding of the edges of tiles and quads, in metres.
const EDGE: f64 = 1e-6;

impl<S: TerrainSource> World<S> {
    /// The tiles whose ground a sphere may touch on its way.
    pub(super) fn tiles_along<'a>(
        &self,
        line: &'a Line,
        radius: f64,
        limit: f64,
    ) -> Result<impl Iterator<Item = Step> + use<'a, S>, Error> {
        let margin = radius + EDGE;
        let ground = Region::of_quads(&self.layout, self.terrain.extent().unwrap_or(Rect::ALL)).grown(margin);
        let [low, high] = [0, u16::MAX].map(|height| self.layout.height_to_metres(height));
        let span = line
            .over(ground, [0.0, limit])
            .and_then(|span| line.between(1, [low - margin, high + margin], span));
        let [x, z] = self.layout.settings().spacing;
        let quads = f64::from(self.layout.tile_quads());
        let is_too_long = span.is_some_and(|span| line.run(span) > MOST_TILES * quads * x.min(z));
        if is_too_long || 2.0 * radius > WIDEST_SPHERE * x.min(z) {
            return Err(Error::TooLarge("the cast"));
        }
        let tiles = Squares::new(&self.layout, [quads; 2]);
        Ok(span.map(|span| tiles.along(line, span, margin)).into_iter().flatten())
    }

    /// The first contact with one tile's ground, up to a distance.
    pub(super) fn cast_at_tile(
        &self,
        line: &Line,
        radius: f64,
        step: Step,
        limit: f64,
    ) -> Result<Option<Contact>, Error> {
        let square = self.layout.tile_rect(step.cell.map(|index| index as i32));
        let quads = self.terrain.extent().unwrap_or(Rect::ALL).intersection(square);
        let Some(quads) = quads.filter(|_| step.span[0] <= limit) else { return Ok(None) };
        let terrain = self.tiles(quads)?;
        if radius == 0.0 {
            let hit = terrain.raycast(line.origin.into(), line.unit.into(), limit);
            let contact = |hit: sward_terrain::Hit| Contact {
                distance: hit.distance,
                point: hit.position.into(),
                normal: hit.normal.into(),
            };
            return Ok(hit.map(contact));
        }
        let mut sphere =
            Sphere { line, radius, span: [step.span[0], step.span[1].min(limit)], contact: None };
        terrain.tiles().for_each(|tile| sphere.cross_tile(tile));
        Ok(sphere.contact)
    }
}

/// A sphere on its way. Each contact cuts its span short.
struct Sphere<'a> {
    line: &'a Line,
    radius: f64,
    span: Span,
    contact: Option<Contact>,
}

/// The corners (0, 0), (1, 0), (0, 1) and (1, 1) of a quad or of a part of one.
type Corners = [DVec3; 4];

impl Sphere<'_> {
    fn cross_tile(&mut self, tile: &Tile) {
        let (layout, rect) = (tile.layout(), tile.rect());
        let corner = |sample: [i32; 2]| {
            let [column, row] = [0, 1].map(|k| sample[k].abs_diff(rect.min[k]) as usize);
            let [x, z] = layout.sample_position(sample);
            DVec3::new(x, layout.height_to_metres(tile.heights()[row * rect.samples(1)[0] + column]), z)
        };
        for step in Squares::new(layout, [1.0; 2]).along(self.line, self.span, self.radius + EDGE) {
            if step.not_before > self.span[1] {
                return;
            }
            let [x, z] = step.cell.map(|index| index as i32);
            if !tile.is_hole([x, z]) {
                let corners = [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(corner);
                self.cross_quad(corners, layout.settings().surface);
            }
        }
    }

    fn cross_quad(&mut self, corners: Corners, surface: Surface) {
        let [a, b, c, d] = corners;
        let margin = self.radius + EDGE;
        let around = [a.min(b).min(c).min(d) - margin, a.max(b).max(c).max(d) + margin];
        if self.line.inside(around, self.span).is_none() {
            return;
        }
        // How far the middle of a smooth patch lies from either diagonal.
        let bulge = (a.y - b.y - c.y + d.y).abs() / 4.0;
        let triangles = match surface {
            Surface::TrianglesFlipped => [[a, c, b], [b, c, d]],
            _ => [[a, d, b], [a, c, d]],
        };
        if surface != Surface::Bilinear || bulge <= FLATNESS {
            return triangles.into_iter().for_each(|triangle| self.cross_triangle(triangle));
        }
        // The patch lies within its bulge of the triangles, so a sphere that much wider must touch them.
        if triangles.iter().any(|triangle| self.touch(*triangle, self.radius + bulge).is_some()) {
            let [ab, ac, bd, cd] = [a.midpoint(b), a.midpoint(c), b.midpoint(d), c.midpoint(d)];
            let middle = ab.midpoint(cd);
            for part in [[a, ab, ac, middle], [ab, b, middle, bd], [ac, middle, c, cd], [middle, bd, cd, d]] {
                self.cross_quad(part, surface);
            }
        }
    }

    fn cross_triangle(&mut self, triangle: [DVec3; 3]) {
        let Some(mut contact) = self.touch(triangle, self.radius) else { return };
        // The way out of the ground is up, even if the centre starts below it.
        let [a, b, c] = triangle;
        let up = (b - a).cross(c - a).normalize();
        if contact.distance == 0.0 && contact.normal.dot(up) < 0.0 {
            contact.normal = up;
        }
        if self.contact.is_none_or(|best| contact.precedes(&best, self.line)) {
            self.span[1] = contact.distance;
            self.contact = Some(contact);
        }
    }

    fn touch(&self, triangle: [DVec3; 3], radius: f64) -> Option<Contact> {
        // Measured from a corner, so that ground far from the world's zero loses no precision.
        let corner = triangle[0];
        let line = Line { origin: self.line.origin - corner, ..*self.line };
        let triangle = triangle.map(|point| point - corner);
        let contact = first_contact(&line, radius, self.span, |point| gap_to_triangle(triangle, point))?;
        Some(Contact { point: contact.point + corner, ..contact })
    }
}

/// The corners run anticlockwise as seen from above. Either side counts as outside.
fn gap_to_triangle([a, b, c]: [DVec3; 3], point: DVec3) -> Gap {
    let up = (b - a).cross(c - a).normalize();
    let edges = [[a, b], [b, c], [c, a]];
    if edges.iter().all(|[from, to]| (to - from).cross(point - from).dot(up) >= 0.0) {
        let height = (point - a).dot(up);
        return Gap { metres: height.abs(), normal: if height < 0.0 { -up } else { up } };
    }
    let offsets = edges.map(|[from, to]| {
        let edge = to - from;
        point - from - edge * ((point - from).dot(edge) / edge.length_squared()).clamp(0.0, 1.0)
    });
    let shorter = |a: DVec3, b: DVec3| if b.length_squared() < a.length_squared() { b } else { a };
    Gap::across(shorter(shorter(offsets[0], offsets[1]), offsets[2]), up)
}
