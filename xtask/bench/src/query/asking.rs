//! Each kind of query, with the cache and without it.

use super::woods::{Dice, cached_server, server, standing, timed};
use super::{Figure, figure};
use crate::figures::percentile;
use crate::highlands::{Highlands, TREES};
use anyhow::Result;
use glam::{DVec3, Vec3Swizzles};
use sward_runtime::{Cast, Error, Found, Impact, World};

pub const ABOUT: &str =
    "Queries within 20 m of the players, and their speed against a world that keeps no plants";

/// The frames that are timed, after one that fills the cache. No query is made twice.
const FRAMES: usize = 9;

/// Takes a place on the ground and a level direction, and gives a distance, a share or a count.
type Ask = fn(&World<Highlands>, DVec3, DVec3) -> Result<Option<f64>, Error>;

const KINDS: [(&str, Ask); 8] = [
    ("tree_nearest", |world, at, _| world.nearest(at.into(), 3.0, &TREES).map(to_plant)),
    ("any_nearest", |world, at, _| world.nearest(at.into(), 3.0, &[]).map(to_plant)),
    ("tree_ray", |world, at, along| world.raycast(eye(at), along.into(), 100.0, &TREES).map(to_plant)),
    ("overhead_ray", |world, at, along| {
        // About one in ten looks down, and can hit.
        let towards = if along.x > 0.95 { 0.05 * along - DVec3::Y } else { along };
        world.raycast((at + 100.0 * DVec3::Y).into(), towards.into(), 120.0, &["grass 1"]).map(to_plant)
    }),
    ("shot", |world, at, along| {
        world.cast(&Cast::ray(eye(at), along.into(), 100.0).stopping_at_terrain(), &[]).map(to_impact)
    }),
    ("step", |world, at, along| {
        let step = Cast::ray(eye(at), along.into(), 2.0).with_radius(0.5);
        world.cast(&step.stopping_at_terrain(), &[]).map(to_impact)
    }),
    ("cover", |world, at, along| {
        let crouching = standing((at + 50.0 * along).xz()) + 0.5 * DVec3::Y;
        world.cover(eye(at), crouching.into()).map(Some)
    }),
    ("varieties_at", |world, at, _| {
        world.varieties_at((at + 0.2 * DVec3::Y).into(), 0.3, &[]).map(|met| Some(met.len() as f64))
    }),
];

fn eye(at: DVec3) -> [f64; 3] {
    (at + 1.7 * DVec3::Y).into()
}

fn to_plant(found: Option<Found>) -> Option<f64> {
    found.map(|plant| plant.distance)
}

fn to_impact(impact: Option<Impact>) -> Option<f64> {
    impact.map(|impact| impact.distance)
}

pub fn measure(players: &[DVec3], queries: usize) -> Result<Vec<Figure>> {
    let (cached, uncached) = (cached_server()?, server(0)?);
    let mut dice = Dice::new(2);
    let mut figures = Vec::new();
    let mut differing = 0;
    for (name, ask) in KINDS {
        let mut times = Vec::new();
        let mut speedups = Vec::new();
        for frame in 0..=FRAMES {
            let question = |player: &DVec3| {
                (standing(player.xz() + dice.offset(20.0)), dice.heading().extend(0.0).xzy())
            };
            let questions: Vec<_> = players.iter().cycle().take(queries).map(question).collect();
            let run = |world: &World<Highlands>| {
                timed(|| {
                    questions.iter().map(|&(at, along)| ask(world, at, along)).collect::<Result<Vec<_>, _>>()
                })
            };
            let (answers, seconds) = run(&cached);
            let (expected, uncached_seconds) = run(&uncached);
            differing += answers?.into_iter().zip(expected?).filter(|(a, b)| a != b).count();
            if frame > 0 {
                times.push(seconds * 1e6 / queries as f64);
                speedups.push(uncached_seconds / seconds);
            }
        }
        figures.push(figure(format!("{name}_us"), percentile(&mut times, 0.5), ""));
        figures.push(figure(format!("{name}_speedup"), percentile(&mut speedups, 0.5), "over 1"));
    }
    figures.push(figure("answers_that_differ", differing as f64, "0"));
    figures.push(figure("kept_plants_mb", cached.query_counters().plant_bytes as f64 / 1e6, "at most 134"));
    figures.push(figure(
        "frames_until_all_answered",
        frames_until_all_answered(players)?.into(),
        "at most 60",
    ));
    Ok(figures)
}

/// Each player asks for the trees within 64 m in each frame, of a source that loads slowly and keeps nothing.
fn frames_until_all_answered(players: &[DVec3]) -> Result<u32> {
    let world = Highlands::streamed()?;
    for frames in 1..=6000 {
        world.terrain().load_some();
        let waiting =
            players.iter().filter(|player| world.in_sphere(player.to_array(), 64.0, &TREES).is_err());
        if waiting.count() == 0 {
            return Ok(frames);
        }
    }
    anyhow::bail!("some players never get an answer")
}
