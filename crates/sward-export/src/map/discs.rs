//! Plants seen from above as domes, of which the highest shows at each point.
//!
//! A small one is drawn at once. Large ones overlap without limit, so they wait, and are then drawn together: the
//! picture is halved again and again, and each piece keeps only the discs that can be the highest in it.

use glam::{Vec2, Vec3};

use super::relief::SUN;

/// A disc of more than this radius, in points, waits.
const LARGE: f32 = 12.0;
/// This many waiting discs are drawn, which bounds their memory.
const MOST_WAITING: usize = 1 << 17;
/// Points along the side of a piece that is no longer halved.
const SMALLEST_PIECE: usize = 8;

/// Lengths on the map are in points.
#[derive(Clone, Copy)]
pub struct Disc {
    pub centre: Vec2,
    pub radius: f32,
    /// Metres.
    pub height: f32,
    pub paint: Paint,
}

#[derive(Clone, Copy)]
pub enum Paint {
    Flat(Vec3),
    Shaded(Vec3),
    /// A level disc that darkens what is lower.
    Shadow,
}

/// The highest plant over a point, and the highest that shades it. Heights are metres; 0 is none.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Top {
    pub height: f32,
    pub shadow_height: f32,
    pub color: [u8; 3],
}

pub struct Discs {
    size: [usize; 2],
    tops: Vec<Top>,
    /// The plants, and their shadows.
    waiting: [Vec<Disc>; 2],
}

/// The points from `min` up to, but without, `max`.
#[derive(Clone, Copy)]
struct Piece {
    min: [usize; 2],
    max: [usize; 2],
}

impl Disc {
    /// Its height over a place; 0 outside it.
    fn height_at(&self, place: Vec2) -> f32 {
        let inside = 1.0 - ((place - self.centre) / self.radius).length_squared();
        match self.paint {
            _ if inside <= 0.0 => 0.0,
            Paint::Shadow => self.height * 0.6,
            Paint::Flat(_) | Paint::Shaded(_) => self.height * (0.6 + 0.4 * inside.sqrt()),
        }
    }

    /// Its least and greatest height over the box between two places.
    fn heights_over(&self, min: Vec2, max: Vec2) -> [f32; 2] {
        let farthest = Vec2::select(self.centre.cmplt(min.midpoint(max)), max, min);
        [farthest, self.centre.clamp(min, max)].map(|place| self.height_at(place))
    }

    fn draw(&self, top: &mut Top, place: Vec2, height: f32) {
        let color = match self.paint {
            Paint::Shadow => return top.shadow_height = top.shadow_height.max(height),
            _ if height <= top.height => return,
            Paint::Flat(color) => color,
            Paint::Shaded(color) => color * dome_light((place - self.centre) / self.radius),
        };
        top.height = height;
        top.color = (color * 255.0).to_array().map(|channel| channel as u8);
    }
}

impl Discs {
    pub fn new(size: [usize; 2]) -> Self {
        Self { size, tops: vec![Top::default(); size[0] * size[1]], waiting: Default::default() }
    }

    pub fn add(&mut self, disc: Disc) {
        if disc.radius <= LARGE {
            return self.draw_at_once(disc);
        }
        let waiting = &mut self.waiting[usize::from(matches!(disc.paint, Paint::Shadow))];
        waiting.push(disc);
        if waiting.len() == MOST_WAITING {
            self.draw_waiting();
        }
    }

    pub fn draw_waiting(&mut self) {
        for discs in std::mem::take(&mut self.waiting) {
            self.draw_highest(Piece { min: [0; 2], max: self.size }, &discs);
        }
    }

    /// Complete only after [`Discs::draw_waiting`].
    pub fn top(&self, x: usize, y: usize) -> Top {
        self.tops[y * self.size[0] + x]
    }

    fn draw_at_once(&mut self, disc: Disc) {
        let min = [0, 1].map(|axis| (disc.centre[axis] - disc.radius) as usize);
        let max = [0, 1].map(|axis| ((disc.centre[axis] + disc.radius + 1.0) as usize).min(self.size[axis]));
        self.draw_points(Piece { min, max }, &[disc]);
    }

    fn draw_highest(&mut self, piece: Piece, discs: &[Disc]) {
        let (min, max) = (centre_of(piece.min), centre_of(piece.max) - 1.0);
        let heights: Vec<[f32; 2]> = discs.iter().map(|disc| disc.heights_over(min, max)).collect();
        // One disc is at least this high all over the piece, and hides every other that is nowhere higher.
        let floor = heights.iter().map(|[least, _]| *least).fold(0.0, f32::max);
        let covering = heights.iter().position(|[least, _]| *least == floor && floor > 0.0);
        let shows = |index: &usize| heights[*index][1] > floor || Some(*index) == covering;
        let discs: Vec<Disc> = (0..discs.len()).filter(shows).map(|index| discs[index]).collect();

        let sides = [0, 1].map(|axis| piece.max[axis] - piece.min[axis]);
        let axis = usize::from(sides[1] > sides[0]);
        if discs.len() <= 1 || sides[axis] <= SMALLEST_PIECE {
            return self.draw_points(piece, &discs);
        }
        let [mut first, mut second] = [piece; 2];
        first.max[axis] = piece.min[axis] + sides[axis] / 2;
        second.min[axis] = first.max[axis];
        self.draw_highest(first, &discs);
        self.draw_highest(second, &discs);
    }

    fn draw_points(&mut self, piece: Piece, discs: &[Disc]) {
        let Some((first, others)) = discs.split_first() else { return };
        for y in piece.min[1]..piece.max[1] {
            for x in piece.min[0]..piece.max[0] {
                let place = centre_of([x, y]);
                let (mut highest, mut height) = (first, first.height_at(place));
                for disc in others {
                    let own = disc.height_at(place);
                    if own > height {
                        (highest, height) = (disc, own);
                    }
                }
                highest.draw(&mut self.tops[y * self.size[0] + x], place, height);
            }
        }
    }
}

fn centre_of([x, y]: [usize; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5
}

/// The brightness of a sunlit dome, at an offset from its centre in radii.
pub fn dome_light(offset: Vec2) -> f32 {
    let normal = Vec3::new(offset.x, (1.0 - offset.length_squared()).max(0.0).sqrt(), offset.y);
    0.68 + 0.55 * normal.dot(SUN).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_discs_drawn_together_look_as_if_each_were_drawn_whole() {
        let share = |index: u32, step: f32| (index as f32 * step).fract();
        for widest in [20.0, 60.0, 900.0] {
            let [mut together, mut each] = [(); 2].map(|()| Discs::new([150, 97]));
            for index in 0..120 {
                let color = Vec3::new(share(index, 0.31), share(index, 0.77), 0.5);
                let disc = Disc {
                    centre: Vec2::new(share(index, 0.754_877) * 190.0, share(index, 0.569_84) * 130.0) - 20.0,
                    radius: 5.0 + widest * share(index, 0.618_034),
                    height: 10.0 + share(index, 0.414_213),
                    paint: if index % 2 == 0 { Paint::Shadow } else { Paint::Shaded(color) },
                };
                together.add(disc);
                each.draw_at_once(disc);
            }
            together.draw_waiting();
            assert!(each.tops.iter().any(|top| top.height > 0.0));
            assert!(together.tops == each.tops, "with radii up to {widest}");
        }
    }
}
