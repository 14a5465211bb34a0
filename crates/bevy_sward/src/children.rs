//! The entities that the plugin keeps under a world's own.

use bevy::prelude::*;

/// Marks a stand-in or a patch of ground.
#[derive(Component)]
pub(crate) struct OurChild;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Last, despawn_orphans);
}

/// A world may be despawned between the frame's order to spawn its child and the spawning.
fn despawn_orphans(mut commands: Commands, orphans: Query<Entity, (With<OurChild>, Without<ChildOf>)>) {
    orphans.iter().for_each(|orphan| commands.entity(orphan).try_despawn());
}
