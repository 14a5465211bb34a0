//! Takes some survivors through all of their variety's clearances.

use super::grown::Grown;
use super::search::{Need, Search};
use super::{Clearance, Neighbour, Proximity};
use crate::Simd;
use crate::kernel::Survivors;

pub(super) struct Trial<'a> {
    /// It comes first, since it mostly leaves few plants. `None` once it is done.
    company: Option<Search<'a>>,
    /// The survivors near which it has found no plant yet.
    lonely: Option<Box<Survivors>>,
    avoidance: Search<'a>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(clearances: &'a [Clearance]) -> Self {
        let needs_company = clearances.iter().any(|clearance| clearance.proximity != Proximity::Avoid);
        Self {
            company: needs_company.then(|| Search::new(clearances, true)),
            lonely: None,
            avoidance: Search::new(clearances, false),
        }
    }

    /// Drops survivors until it has a need, or until it is done.
    pub(super) fn advance(
        &mut self,
        simd: Simd,
        neighbours: &[Neighbour<'_>],
        grown: &Grown,
        survivors: &mut Survivors,
    ) -> Option<Need> {
        if let Some(search) = &mut self.company {
            let lonely = self.lonely.get_or_insert_with(|| Box::new(survivors.copy()));
            if let Some(need) = search.advance(simd, neighbours, grown, lonely) {
                return Some(need);
            }
            survivors.drop_those_in(lonely);
            self.company = None;
        }
        self.avoidance.advance(simd, neighbours, grown, survivors)
    }
}
