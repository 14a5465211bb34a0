//! The size of deltas, and the time to apply one.

use super::woods::{cached_server, timed};
use super::{Figure, figure};
use crate::figures::percentile;
use crate::highlands::TREES;
use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec3Swizzles};
use sward_runtime::{Delta, Exclusion, Shape};

pub const ABOUT: &str =
    "Deltas: a circle of 20 m radius is mown of all 30 varieties, and then trees are felled one by one";

const FELLINGS: usize = 101;

pub fn measure(player: DVec3) -> Result<Vec<Figure>> {
    let (mut server, mut client) = (cached_server()?, cached_server()?);
    server.mow(&Exclusion::new(Shape::Circle { center: player.xz().into(), radius: 20.0 }, 0.0)?, &[])?;
    let mown = server.take_delta();
    client.apply_delta(&mown)?;
    let mut most_bytes = 0;
    let mut times = Vec::new();
    for _ in 0..FELLINGS {
        let tree = server.nearest(player.into(), 1000.0, &TREES)?.context("no tree is left")?;
        // The client then has plants to forget.
        client.nearest(tree.position, 3.0, &[])?;
        server.remove_plant(&tree.variety, tree.id)?;
        let bytes = server.take_delta().to_bytes();
        let (applied, seconds) = timed(|| anyhow::Ok(client.apply_delta(&Delta::from_bytes(&bytes)?)?));
        applied?;
        most_bytes = most_bytes.max(bytes.len());
        times.push(seconds);
    }
    ensure!(client.removals() == server.removals(), "the client differs from the server");
    Ok(vec![
        figure("mown_places", mown.len() as f64, ""),
        figure("mown_bytes", mown.to_bytes().len() as f64, ""),
        figure("felled_tree_bytes", most_bytes as f64, "under 64"),
        figure("felled_tree_apply_us", percentile(&mut times, 0.5) * 1e6, ""),
    ])
}
