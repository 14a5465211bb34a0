//! The varieties that a job's orders avoid or grow near. They are grown afresh for each job, and only where a plant comes near them, so
//! nothing depends on what else has been built.

use super::Job;
use super::grounds::Probe;
use crate::recipe::{Link, Reads};
use sward_scatter::{Clearance, Neighbours};

/// What a job's [`Neighbours`] borrow. The lists run alongside the job's avoided varieties.
pub(super) struct Avoided<'a> {
    job: &'a Job,
    probes: Vec<Option<Probe<'a>>>,
    clearances: Vec<Vec<Clearance>>,
}

impl<'a> Avoided<'a> {
    pub(super) fn new(job: &'a Job) -> Self {
        let all = || job.avoided.iter().map(|(reads, _)| reads);
        let probe = |reads: &'a Reads| {
            Some(Probe::new(&job.surroundings, &job.terrain, &reads.own().lattice()?.mask))
        };
        Self {
            job,
            probes: all().map(probe).collect(),
            clearances: all().map(|reads| clearances(job, reads)).collect(),
        }
    }

    pub(super) fn neighbours(&self) -> Neighbours<'_> {
        let terrain = &self.job.terrain;
        let mut neighbours = Neighbours::default();
        for (index, (_, inputs)) in self.job.avoided.iter().enumerate() {
            let quads =
                terrain.extent().and_then(|all| all.intersection(inputs.region.quads(terrain.layout())));
            match (inputs.growth.lattice(), &self.probes[index], quads) {
                (Some(lattice), Some(probe), Some(quads)) => {
                    let clearances = &self.clearances[index];
                    neighbours.add_grown(
                        &lattice.placement,
                        probe.ground(quads),
                        inputs.obstacles(),
                        clearances,
                    )
                }
                // A variety with a lattice and no ground has none of these either.
                _ => neighbours.add_listed(inputs.standing(terrain, [0.0; 3]).map(|(at, _)| at).collect()),
            };
        }
        neighbours
    }
}

/// The `avoid` and `near` rules of one of a job's orders or avoided varieties.
pub(super) fn clearances(job: &Job, reads: &Reads) -> Vec<Clearance> {
    let clearance = |(other, &Link { radius, proximity, .. }): (&Reads, &Link)| {
        let found = job.avoided.binary_search_by_key(&other.rank(), |(reads, _)| reads.rank());
        Clearance { neighbour: found.expect("a job has all that its orders avoid"), radius, proximity }
    };
    reads.links().map(clearance).collect()
}
