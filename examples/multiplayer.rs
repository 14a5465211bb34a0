//! A server with no viewer, and two clients at different qualities, which stay in agreement through deltas.
//!
//! All three load the same level. After that only the removals travel, because all else follows from the seed.

use std::error::Error;
use sward_runtime::{
    Cast, Collider, Delta, Exclusion, Flora, GrassType, Layout, PlacementSettings, Quality, Rect, Removals,
    Runtime, RuntimeSettings, Shape, Terrain, Variety, View, World,
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const EYE: [f64; 3] = [60.0, 1.2, 60.0];
/// Someone who lies in the grass.
const HIDER: [f64; 3] = [72.0, 0.3, 60.0];

/// The level, as it ships.
fn level() -> Outcome<World> {
    let terrain = Terrain::flat(Layout::new(Default::default())?, Rect::new([0, 0], [120, 120]), 0.0)?;
    let mut oak = Variety::new("oak")
        .with_placement(PlacementSettings::with_min_distance(6.0))
        .with_bounds([[-3.0, 0.0, -3.0], [3.0, 12.0, 3.0]])
        .with_collider(Collider::Cylinder { radius: 0.5, height: 8.0 })
        .with_cull(200.0, 250.0);
    // No quality setting may hide what a player can walk into.
    oak.essential = true;
    let mut grass = Variety::new("grass")
        .with_density(5.0)
        .with_bounds([[-0.2, 0.0, -0.2], [0.2, 0.8, 0.2]])
        .with_cull(40.0, 50.0);
    grass.cover = 0.2;
    let wood = GrassType::new("wood").with_variety(oak).with_variety(grass);
    Ok(World::new(terrain, Flora::new(7).with_grass(wood))?)
}

struct Client {
    runtime: Runtime,
}

impl Client {
    /// A client that joins gets all of the removals so far, once.
    fn join(quality: Quality, removals: &[u8]) -> Outcome<Self> {
        let mut world = level()?;
        world.set_removals(Removals::from_bytes(removals)?);
        let mut settings = RuntimeSettings::open_world();
        settings.quality = quality;
        let mut client = Self { runtime: Runtime::new(world, settings)? };
        client.catch_up()?;
        Ok(client)
    }

    fn receive(&mut self, packet: &[u8]) -> Outcome {
        self.runtime.world_mut().apply_delta(&Delta::from_bytes(packet)?)?;
        self.catch_up()
    }

    /// A game would call `tick` in each frame, and hand the events to its renderer.
    fn catch_up(&mut self) -> Outcome {
        self.runtime.flush(&[EYE])?.for_each(drop);
        Ok(())
    }

    /// Looks around for a trunk among those that it draws, and gives the swing of the axe.
    fn aim(&self) -> Outcome<Cast> {
        for (sin, cos) in (0..360).map(|degrees| f64::from(degrees).to_radians().sin_cos()) {
            let swing = Cast::ray(EYE, [cos, 0.0, sin], 12.0).stopping_at_terrain();
            if self.runtime.pick(&swing, &View::new(&[], EYE), &["oak"])?.is_some() {
                return Ok(swing);
            }
        }
        Err("no tree in reach".into())
    }
}

/// Sends what has changed, and checks that all three then agree.
fn broadcast(what: &str, server: &mut World, clients: &mut [Client; 2]) -> Outcome {
    let packet = server.take_delta().to_bytes();
    let cover = server.cover(EYE, HIDER)?;
    for client in clients.iter_mut() {
        // A packet that is cut off is refused, and one that comes twice does no harm.
        assert!(client.receive(&packet[..packet.len() - 1]).is_err());
        client.receive(&packet)?;
        client.receive(&packet)?;
        let world = client.runtime.world();
        assert_eq!(world.removals(), server.removals());
        assert_eq!(world.cover(EYE, HIDER)?, cover);
        assert_eq!(world.varieties_at(HIDER, 0.5, &[])?, server.varieties_at(HIDER, 0.5, &[])?);
    }
    let [high, low] = clients.each_ref().map(|client| client.runtime.counters().instances);
    println!("{what:22} {:4} bytes; cover {cover:.3} for all; {high} and {low} plants drawn", packet.len());
    Ok(())
}

fn main() -> Outcome {
    let mut server = level()?;
    let field = Exclusion::new(Shape::Circle { center: [68.0, 60.0], radius: 9.0 }, 0.0)?;
    let joining = server.removals().to_bytes();
    let mut clients =
        [Client::join(Quality::default(), &joining)?, Client::join(Quality::new(0.2, 0.5), &joining)?];
    broadcast("nothing has happened", &mut server, &mut clients)?;

    for player in 0..clients.len() {
        // The client says where it swings, and the server decides what that hits.
        let swing = clients[player].aim()?;
        let tree =
            server.cast(&swing, &["oak"])?.and_then(|impact| impact.plant).ok_or("the server saw a miss")?;
        for client in &clients {
            assert!(client.runtime.instance("oak", tree.id)?.is_some());
        }
        server.remove_plant(&tree.variety, tree.id)?;
        broadcast("an oak is felled", &mut server, &mut clients)?;
        for client in &clients {
            assert!(client.runtime.instance("oak", tree.id)?.is_none());
        }
    }

    let hidden = server.cover(EYE, HIDER)?;
    server.mow(&field, &["grass"])?;
    broadcast("the field is mown", &mut server, &mut clients)?;
    assert!(server.cover(EYE, HIDER)? < hidden);

    clients[1] = Client::join(Quality::new(0.0, 0.5), &server.removals().to_bytes())?;
    broadcast("one rejoins, no grass", &mut server, &mut clients)?;

    server.restore_plants(&field, &["grass"])?;
    broadcast("the field grows back", &mut server, &mut clients)?;
    assert_eq!(server.cover(EYE, HIDER)?, hidden);
    Ok(())
}
