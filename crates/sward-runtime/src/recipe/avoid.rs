//! Follows the `avoid` rules to find what must be regrown around each variety's batches.

use super::entry::Entry;
use super::reads::Read;
use super::{Growth, Reads, SLACK};
use crate::{FloraError, Layout};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A task holds an avoided variety's plants and its grass map at once, so both have a limit.
const MOST_POINTS: f64 = 2e7;
const MOST_QUADS: f64 = 4096.0;

pub(super) fn reads(
    entries: &[Entry<'_>],
    growths: &[Arc<Growth>],
    layout: &Layout,
) -> Result<Vec<Reads>, FloraError> {
    let indices: BTreeMap<&str, usize> =
        growths.iter().enumerate().map(|(index, growth)| (&*growth.name, index)).collect();
    let edges = |entry: &Entry<'_>| -> Result<Vec<(usize, f64)>, FloraError> {
        let edge = |avoid: &crate::Avoid| match indices.get(avoid.variety.as_str()) {
            Some(&index) => Ok((index, avoid.radius + SLACK)),
            None => Err(entry
                .fault("avoid", format!("`avoid` names {:?}, but there is no such variety", avoid.variety))),
        };
        entry.variety.avoid.iter().map(edge).collect()
    };
    let edges: Vec<Vec<(usize, f64)>> = entries.iter().map(edges).collect::<Result<_, _>>()?;
    let order = avoided_first(&edges).map_err(|cycle| {
        let names: Vec<String> = cycle.iter().map(|&index| format!("{:?}", growths[index].name)).collect();
        entries[cycle[0]].fault("avoid", format!("`avoid` goes round in a cycle: {}", names.join(" avoids ")))
    })?;

    let of = |root: usize| -> Result<Reads, FloraError> {
        // The longest path to each variety, since every radius on the way widens the ground that matters.
        let mut margins: BTreeMap<usize, f64> = BTreeMap::from([(root, 0.0)]);
        for from in order.iter().rev() {
            let Some(&margin) = margins.get(from) else { continue };
            for &(to, radius) in &edges[*from] {
                let widest = margins.entry(to).or_default();
                *widest = widest.max(margin + radius);
            }
        }
        let read =
            |&index: &usize| Some(Read { growth: growths[index].clone(), margin: *margins.get(&index)? });
        let avoided: Vec<Read> = order.iter().filter(|&&index| index != root).filter_map(read).collect();
        avoided.iter().try_for_each(|read| check_cost(&entries[root], &growths[root], read, layout))?;
        Ok(Reads::new(growths[root].clone(), avoided))
    };
    (0..growths.len()).map(of).collect()
}

fn check_cost(entry: &Entry<'_>, own: &Growth, read: &Read, layout: &Layout) -> Result<(), FloraError> {
    let section = own.section_size(layout, layout.settings().component_quads);
    let [x, z] = section.map(|side| side + 2.0 * read.margin);
    let spacing = layout.settings().spacing;
    if x * z * read.growth.density() <= MOST_POINTS && (x / spacing[0]).max(z / spacing[1]) <= MOST_QUADS {
        return Ok(());
    }
    let problem = format!(
        "`avoid` would regrow {:?} over {x:.0} × {z:.0} m for each batch, which is more than {MOST_POINTS} plants or \
         {MOST_QUADS} quads a side; use a smaller radius, or let the denser variety avoid the sparser",
        read.growth.name
    );
    Err(entry.fault("avoid", problem))
}

/// Every variety after all that it avoids, or else a cycle that ends where it began.
fn avoided_first(edges: &[Vec<(usize, f64)>]) -> Result<Vec<usize>, Vec<usize>> {
    let (mut order, mut done) = (Vec::new(), vec![false; edges.len()]);
    for root in 0..edges.len() {
        let mut path = vec![root];
        while let Some(&at) = path.last().filter(|&&at| !done[at]) {
            let Some(&(next, _)) = edges[at].iter().find(|(next, _)| !done[*next]) else {
                done[at] = true;
                order.extend(path.pop());
                continue;
            };
            let seen = path.iter().position(|&earlier| earlier == next);
            path.push(next);
            if let Some(start) = seen {
                return Err(path.split_off(start));
            }
        }
    }
    Ok(order)
}
