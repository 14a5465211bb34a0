//! Finding plants among those that a client draws.

use crate::brute_force::*;
use crate::host::*;
use crate::queries::point;
use crate::worlds::*;
use glam::DVec3;
use sward_runtime::*;

const EYE: [f64; 3] = [5.0, 22.0, -5.0];

fn client(settings: fn(RuntimeSettings) -> RuntimeSettings) -> (Runtime, Host) {
    let mut settings = settings(unhurried(Threads::None));
    settings.quality = Quality::new(0.4, 1.0);
    let (mut runtime, mut host) = (Runtime::new(solid_wood(15), settings).unwrap(), Host::default());
    host.follow(runtime.flush(&[EYE]));
    (runtime, host)
}

#[test]
fn a_pick_hits_the_first_plant_that_is_drawn() {
    for (runtime, host) in [client(|settings| settings), client(as_preset)] {
        let mut truth = Truth::among(runtime.world().flora(), &plants(host.live.values()));
        truth.0.retain(|plant| {
            let fade = |[start, end]: [f32; 2]| end - (end - start) * f32::from(plant.instance.rank) / 256.0;
            plant
                .variety
                .cull
                .is_none_or(|cull| plant.position.distance(EYE.into()) * 1.5 < fade(cull).into())
        });
        let view = View::new(&[], EYE).with_distance_scale(1.5);
        let (mut hits, mut differing) = (0, 0);
        for i in 0..200 {
            let direction = point(i) - DVec3::from(EYE) - DVec3::Y * f64::from(i % 5) * 5.0;
            let mut cast = Cast::ray(EYE, direction.into(), 80.0).with_radius(f64::from(i % 2) * 0.2);
            cast.falls_back_to_bounds = i % 3 > 0;
            let picked = runtime.pick(&cast, &view, &[]).unwrap();
            hits += usize::from(truth.assert_impact(&cast, &[], &picked));
            differing += usize::from(picked != runtime.world().cast(&cast, &[]).unwrap());

            let ground = runtime.world().terrain().raycast(EYE, cast.direction, 80.0).map(|hit| hit.distance);
            let cast = cast.with_radius(0.0);
            let stopped = runtime.pick(&cast.stopping_at_terrain(), &view, &[]).unwrap();
            let expected = truth.cast(&cast, &[]).into_iter().chain(ground).reduce(f64::min);
            assert_close(stopped.map(|impact| impact.distance), expected, 1e-4);
        }
        assert!(hits > 30 && differing > 10, "{hits} and {differing}");
    }
}

#[test]
fn an_id_leads_to_its_instance_for_as_long_as_that_is_drawn() {
    for (mut runtime, mut host) in [client(|settings| settings), client(as_preset)] {
        let drawn = plants(host.live.values());
        for name @ (variety, id) in grown(runtime.world()).keys().step_by(5) {
            let found =
                runtime.instance(variety, *id).unwrap().map(|(batch, index)| batch.instances()[index]);
            assert_eq!(found, drawn.get(name).map(|(_, instance)| *instance));
        }
        let oak = runtime.world().nearest(EYE, 50.0, &["oak"]).unwrap().unwrap();
        runtime.world_mut().remove_plant("oak", oak.id).unwrap();
        host.follow(runtime.flush(&[EYE]));
        assert!(runtime.instance("oak", oak.id).unwrap().is_none());
        runtime.world_mut().restore_plant("oak", oak.id).unwrap();
        host.follow(runtime.flush(&[EYE]));
        let (batch, index) = runtime.instance("oak", oak.id).unwrap().unwrap();
        assert_eq!(host.live[&batch.id()].plant_id(&batch.instances()[index]), oak.id);
        assert!(matches!(runtime.instance("elm", 0), Err(Error::UnknownVariety(_))));
    }
}
