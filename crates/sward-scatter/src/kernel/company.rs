//! The rule that keeps plants near those of other varieties.
//!
//! It works on a copy of the survivors, from which each is struck once a plant is found near it. Those that are left in
//! the copy have none, and are dropped.

use super::circles::reaches;
use super::survivors::Survivors;
use crate::Circle;
use crate::lattice::{Purpose, scramble};

impl Survivors {
    pub(crate) fn copy(&self) -> Self {
        let mut copy = Self { axes: self.axes, margin: self.margin, ..Self::default() };
        for (block, list) in self.blocks() {
            copy.add_block(*block, list.iter().map(|(x, z, tag)| ([x, z], tag)));
        }
        copy
    }

    /// Strikes those that stand in any of some circles. Each plant draws how far into the `fade` it must stand.
    pub(crate) fn strike_near(&mut self, circles: &[Circle], fade: f64) {
        let mut near = Vec::new();
        for ((block, place), list) in self.blocks.iter().zip(&self.places).zip(&mut self.lists) {
            near.clear();
            near.extend(circles.iter().filter(|circle| list.len() > 0 && reaches(circle, place.area)));
            if near.is_empty() {
                continue;
            }
            self.len -= list.len();
            list.retain_each(|x, z, tag| {
                let [x, z] = block.in_world(&self.axes, [x, z]);
                let bits = scramble(u64::from(block.hash.seed(Purpose::Company)) << 32 | u64::from(tag));
                let inset = fade * f64::from((bits >> 32) as u32) / 4_294_967_296.0;
                !near.iter().any(|&&Circle { center, radius }: &&Circle| {
                    let [x, z, radius] = [x - center[0], z - center[1], (radius - inset).max(0.0)];
                    x * x + z * z < radius * radius
                })
            });
            self.len += list.len();
        }
    }

    /// Drops those that are left in a [copy](Survivors::copy). None may have been dropped since that was made.
    pub(crate) fn drop_those_in(&mut self, copy: &Self) {
        let own = self.lists[..self.blocks.len()].iter_mut().filter(|list| list.len() > 0);
        for (list, left) in own.zip(&copy.lists) {
            let mut left = left.iter().map(|(_, _, tag)| tag).peekable();
            list.retain_each(|_, _, tag| left.next_if_eq(&tag).is_none());
        }
        self.len -= copy.len;
    }
}
