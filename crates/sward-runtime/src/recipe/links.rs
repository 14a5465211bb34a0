//! Checks the `avoid` and `near` rules, and links each variety to those that they name.

use super::entry::Entry;
use super::{Growth, Reads, SLACK};
use crate::{FloraError, Layout};
use foldhash::HashMap;
use std::sync::Arc;

/// The most candidates of another variety in the square that one plant depends on. A task may have to try them all.
const MOST_CANDIDATES: f64 = 2e7;
/// The most quads along that square's side. A task holds all of its tiles.
const MOST_QUADS: f64 = 4096.0;

/// One rule, with the variety that it names.
#[derive(Clone, Copy)]
struct Link {
    to: usize,
    metres: f64,
    field: &'static str,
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
    let links = links(entries, growths)?;
    let order = avoided_first(&links).map_err(|cycle| {
        let field = |pair: &[usize]| {
            links[pair[0]].iter().find(|link| link.to == pair[1]).map_or("avoid", |link| link.field)
        };
        let mut problem = format!("`{}` goes round in a cycle: {:?}", field(&cycle), growths[cycle[0]].name);
        for pair in cycle.windows(2) {
            let verb = if field(pair) == "avoid" { "avoids" } else { "grows near" };
            problem += &format!(" {verb} {:?}", growths[pair[1]].name);
        }
        entries[cycle[0]].fault(field(&cycle), problem)
    })?;

    let mut rooms: Vec<Room> = (growths.iter().enumerate())
        .map(|(index, growth)| Room { metres: farthest_reach(growth, layout), limited_by: index })
        .collect();
    let mut reads: Vec<Option<Reads>> = vec![None; growths.len()];
    for index in order {
        for link in &links[index] {
            let room = Room { metres: rooms[link.to].metres - link.metres, ..rooms[link.to] };
            if room.metres < 0.0 {
                return Err(too_far(
                    &entries[index],
                    link.field,
                    &growths[room.limited_by],
                    -room.metres,
                    layout,
                ));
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

fn links(entries: &[Entry<'_>], growths: &[Arc<Growth>]) -> Result<Vec<Vec<Link>>, FloraError> {
    let indices: HashMap<&str, usize> =
        entries.iter().enumerate().map(|(index, entry)| (&*entry.variety.name, index)).collect();
    let links_of = |(entry, growth): (&Entry<'_>, &Arc<Growth>)| {
        let link = |rule: &super::Link| {
            let field = rule.field();
            let unknown = || {
                let problem = format!("`{field}` names {:?}, but there is no such variety", rule.variety);
                FloraError { name: Some(rule.variety.as_str().into()), ..entry.fault(field, problem) }
            };
            Ok(Link {
                to: *indices.get(rule.variety.as_str()).ok_or_else(unknown)?,
                metres: rule.radius + SLACK,
                field,
            })
        };
        growth.links.iter().map(link).collect()
    };
    entries.iter().zip(growths).map(links_of).collect()
}

/// From how many metres away a plant may depend on a variety. The size of the components plays no part.
fn farthest_reach(growth: &Growth, layout: &Layout) -> f64 {
    let [x, z] = layout.settings().spacing;
    (MOST_QUADS * x.min(z)).min((MOST_CANDIDATES / growth.density()).sqrt()) / 2.0
}

fn too_far(
    entry: &Entry<'_>,
    field: &'static str,
    avoided: &Growth,
    excess: f64,
    layout: &Layout,
) -> FloraError {
    let most = farthest_reach(avoided, layout);
    let problem = format!(
        "`{field}` makes each plant depend on {:?} up to {:.2} m away, and the limit is {most:.2} m: the square around a \
         plant may have {MOST_CANDIDATES} candidates and {MOST_QUADS} quads a side; use a smaller radius, or let the \
         denser variety avoid the sparser",
        avoided.name,
        most + excess
    );
    entry.fault(field, problem)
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
