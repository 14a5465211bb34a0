//! Checks the `avoid` rules, and links each variety to those that it avoids.

use super::entry::Entry;
use super::{Growth, Reads, SLACK};
use crate::{FloraError, Layout};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most candidates of another variety in the square that one plant depends on. A task may have to try them all.
const MOST_CANDIDATES: f64 = 2e7;
/// The most quads along that square's side. A task holds all of its tiles.
const MOST_QUADS: f64 = 4096.0;

/// One `avoid` rule.
#[derive(Clone, Copy)]
struct Link {
    to: usize,
    metres: f64,
}

/// How many metres the chains that end at a variety may still grow by, and the variety that sets that limit.
#[derive(Clone, Copy)]
struct Room {
    metres: f64,
    limited_by: usize,
}

pub(super) fn reads(
    entries: &[Entry<'_>],
    growths: &[Arc<Growth>],
    layout: &Layout,
) -> Result<Vec<Reads>, FloraError> {
    let links = links(entries)?;
    let order = avoided_first(&links).map_err(|cycle| {
        let names: Vec<String> = cycle.iter().map(|&index| format!("{:?}", growths[index].name)).collect();
        entries[cycle[0]].fault("avoid", format!("`avoid` goes round in a cycle: {}", names.join(" avoids ")))
    })?;

    let mut rooms: Vec<Room> = (growths.iter().enumerate())
        .map(|(index, growth)| Room { metres: farthest_reach(growth, layout), limited_by: index })
        .collect();
    let mut reads: Vec<Option<Reads>> = vec![None; growths.len()];
    for index in order {
        for link in &links[index] {
            let room = Room { metres: rooms[link.to].metres - link.metres, ..rooms[link.to] };
            if room.metres < 0.0 {
                return Err(too_far(&entries[index], &growths[room.limited_by], -room.metres, layout));
            }
            if room.metres < rooms[index].metres {
                rooms[index] = room;
            }
        }
        let avoided = links[index].iter().filter_map(|link| reads[link.to].clone()).collect();
        reads[index] = Some(Reads::new(growths[index].clone(), avoided));
    }
    Ok(reads.into_iter().flatten().collect())
}

fn links(entries: &[Entry<'_>]) -> Result<Vec<Vec<Link>>, FloraError> {
    let indices: BTreeMap<&str, usize> =
        entries.iter().enumerate().map(|(index, entry)| (&*entry.variety.name, index)).collect();
    let links_of = |entry: &Entry<'_>| {
        let link = |avoid: &crate::Avoid| match indices.get(avoid.variety.as_str()) {
            Some(&to) => Ok(Link { to, metres: avoid.radius + SLACK }),
            None => Err(entry
                .fault("avoid", format!("`avoid` names {:?}, but there is no such variety", avoid.variety))),
        };
        entry.variety.avoid.iter().map(link).collect()
    };
    entries.iter().map(links_of).collect()
}

/// From how many metres away a plant may depend on a variety. The size of the components plays no part.
fn farthest_reach(growth: &Growth, layout: &Layout) -> f64 {
    let [x, z] = layout.settings().spacing;
    (MOST_QUADS * x.min(z)).min((MOST_CANDIDATES / growth.density()).sqrt()) / 2.0
}

fn too_far(entry: &Entry<'_>, avoided: &Growth, excess: f64, layout: &Layout) -> FloraError {
    let most = farthest_reach(avoided, layout);
    let problem = format!(
        "`avoid` makes each plant depend on {:?} up to {:.2} m away, and the limit is {most:.2} m: the square around a \
         plant may have {MOST_CANDIDATES} candidates and {MOST_QUADS} quads a side; use a smaller radius, or let the \
         denser variety avoid the sparser",
        avoided.name,
        most + excess
    );
    entry.fault("avoid", problem)
}

/// Every variety after all that it avoids, or else a cycle that ends where it began.
fn avoided_first(links: &[Vec<Link>]) -> Result<Vec<usize>, Vec<usize>> {
    #[derive(Clone, Copy)]
    enum State {
        New,
        OnPath { at: usize },
        Done,
    }
    let mut states = vec![State::New; links.len()];
    let mut untried: Vec<_> = links.iter().map(|links| links.iter()).collect();
    let (mut order, mut path) = (Vec::new(), Vec::<usize>::new());
    let mut roots = 0..links.len();
    loop {
        let next = match path.last() {
            Some(&last) => untried[last].next().map(|link| link.to),
            None => roots.next(),
        };
        match next.map(|next| (next, states[next])) {
            Some((next, State::New)) => {
                states[next] = State::OnPath { at: path.len() };
                path.push(next);
            }
            Some((next, State::OnPath { at })) => return Err([&path[at..], &[next]].concat()),
            Some((_, State::Done)) => {}
            None => {
                let Some(last) = path.pop() else { return Ok(order) };
                states[last] = State::Done;
                order.push(last);
            }
        }
    }
}
