//! A tracker gives rapier the colliders near a ball. The ball rolls into a trunk, the tree is felled, and it rolls through.
//!
//! Run it with `cargo run --example physics --features rapier`.

use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, Rotation, Vector,
};
use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use sward_runtime::{
    Collider, Exclusion, Flora, GrassType, Layout, PlacementSettings, Rect, Shape, Terrain, TrackedPlant,
    Tracker, TrackerEvent, TrackerSettings, Variety, World,
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const BALL_RADIUS: f32 = 0.3;

fn wood() -> Outcome<World> {
    let terrain = Terrain::flat(Layout::new(Default::default())?, Rect::new([0, 0], [200, 200]), 0.0)?;
    let oak = Variety::new("oak")
        .with_placement(PlacementSettings::with_min_distance(9.0))
        .with_collider(Collider::Cylinder { radius: 0.5, height: 8.0 });
    let between_oaks = |name: &str| Variety::new(name).with_density(0.05).avoiding("oak", 1.5);
    let rock = between_oaks("rock").with_collider(Collider::Sphere { radius: 0.6, center: [0.0, 0.2, 0.0] });
    let log =
        between_oaks("log").with_collider(Collider::Box { min: [-1.0, 0.0, -0.2], max: [1.0, 0.4, 0.2] });
    let wood = GrassType::new("wood").with_variety(oak).with_variety(rock).with_variety(log);
    Ok(World::new(terrain, Flora::new(7).with_grass(wood))?)
}

/// rapier's shapes are centred on their own origin, so each is moved to the middle of ours.
fn rapier_collider(plant: &TrackedPlant) -> Option<ColliderBuilder> {
    let (shape, middle) = match plant.collider? {
        Collider::Cylinder { radius, height } => {
            (ColliderBuilder::cylinder(height / 2.0, radius), Vector::Y * height / 2.0)
        }
        Collider::Sphere { radius, center } => (ColliderBuilder::ball(radius), center.into()),
        Collider::Box { min, max } => {
            let half = (Vector::from(max) - Vector::from(min)) / 2.0;
            (ColliderBuilder::cuboid(half.x, half.y, half.z), Vector::from(min) + half)
        }
        _ => return None,
    };
    let rotation = Rotation::from_array(plant.rotation).normalize();
    let position = Vector::from(plant.position.map(|metres| metres as f32));
    Some(shape.position(Pose::from_parts(position + rotation * middle, rotation)))
}

struct Game {
    world: World,
    tracker: Tracker,
    physics: PhysicsWorld,
    /// By variety and id.
    colliders: HashMap<(Arc<str>, u64), ColliderHandle>,
    ball: RigidBodyHandle,
}

impl Game {
    fn new() -> Outcome<Self> {
        let mut physics = PhysicsWorld::default();
        let ground = ColliderBuilder::cuboid(100.0, 1.0, 100.0).translation(Vector::new(100.0, -1.0, 100.0));
        physics.insert_collider(ground, None);
        let (ball, _) = physics.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(BALL_RADIUS));
        let tracker = Tracker::new(TrackerSettings::with_radius(20.0))?;
        Ok(Self { world: wood()?, tracker, physics, colliders: HashMap::new(), ball })
    }

    fn step(&mut self, has_teleported: bool) -> Outcome {
        let points = [self.physics.bodies[self.ball].translation().to_array().map(f64::from)];
        let events = if has_teleported {
            self.tracker.flush(&self.world, &points)?
        } else {
            self.tracker.update(&self.world, &points)?
        };
        for event in events {
            let (TrackerEvent::Entered(plant) | TrackerEvent::Changed(plant) | TrackerEvent::Left(plant)) =
                event;
            let key = (plant.variety.clone(), plant.id);
            if let Some(old) = self.colliders.remove(&key) {
                self.physics.remove_collider(old);
            }
            if let Some(new) = rapier_collider(plant).filter(|_| !matches!(event, TrackerEvent::Left(_))) {
                self.colliders.insert(key, self.physics.insert_collider(new, None));
            }
        }
        self.physics.step();
        Ok(())
    }

    /// Rolls the ball east for two seconds, from 3 m west of a point. Gives how far beyond that point it comes.
    fn roll_at(&mut self, [x, _, z]: [f32; 3]) -> Outcome<f32> {
        const SPEED: f32 = 3.0;
        let ball = &mut self.physics.bodies[self.ball];
        ball.set_translation(Vector::new(x - 3.0, BALL_RADIUS, z), true);
        ball.set_linvel(Vector::X * SPEED, true);
        ball.set_angvel(Vector::NEG_Z * SPEED / BALL_RADIUS, true);
        let mut farthest = f32::MIN;
        for frame in 0..120 {
            self.step(frame == 0)?;
            farthest = farthest.max(self.physics.bodies[self.ball].translation().x);
        }
        Ok(farthest - x)
    }
}

fn main() -> Outcome {
    let mut game = Game::new()?;
    let oak = game.world.nearest([100.0, 0.0, 100.0], 30.0, &["oak"])?.ok_or("no oak")?;
    let trunk = oak.position.map(|metres| metres as f32);
    let run = Shape::Box { center: [oak.position[0], oak.position[2]], size: [12.0, 4.0], yaw: 0.0 };
    game.world.add_exclusion(Exclusion::new(run, 0.0)?, &["rock", "log"])?;

    let stopped = game.roll_at(trunk)?;
    println!(
        "among {} colliders, the ball stops {:.2} m before the oak's middle",
        game.colliders.len(),
        -stopped
    );
    assert!((stopped + 0.5 + BALL_RADIUS).abs() < 0.1, "it should touch the trunk");

    game.world.remove_plant(&oak.variety, oak.id)?;
    let beyond = game.roll_at(trunk)?;
    println!("the oak is felled, and the ball rolls {beyond:.2} m beyond it");
    assert!(beyond > 1.0);
    Ok(())
}
