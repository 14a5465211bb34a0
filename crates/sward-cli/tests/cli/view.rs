//! How `sward view` fails. The viewer itself is driven by the tests beside its source.

use crate::support::{Folder, assert_mentions};

#[test]
#[cfg(all(feature = "viewer", target_os = "linux"))]
fn with_no_display_it_says_so() {
    let folder = Folder::new();
    let mut command = folder.command("view scene.toml");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let printed = crate::support::Printed::expect(command.output().unwrap(), 1);
    assert_mentions(&printed.stderr, &["cannot open a window", "DISPLAY", "sward preview"]);
    assert!(!printed.stderr.contains(".rs:"), "{}", printed.stderr);
}

#[test]
#[cfg(feature = "viewer")]
fn a_bad_scene_is_reported_before_any_window_opens() {
    assert_mentions(&Folder::with_scene("sed = 1").fail("view scene.toml", 1), &["scene.toml:1", "seed"]);
}

#[test]
#[cfg(not(feature = "viewer"))]
fn without_the_feature_it_says_how_to_get_it() {
    assert_mentions(&Folder::new().fail("view", 1), &["--features viewer"]);
}
