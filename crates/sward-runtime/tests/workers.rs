//! Our own threads end with their runtime or bake. It counts a process's threads, so it is a program of its own.
#![cfg(target_os = "linux")]

use sward_runtime::*;

/// A thread that has ended may be listed for a moment longer, but it has let go of the program's memory by then.
fn running_workers() -> usize {
    let threads = std::fs::read_dir("/proc/self/task").unwrap();
    let statuses =
        threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("status")).ok());
    statuses.filter(|status| status.starts_with("Name:\tsward-") && status.contains("VmSize")).count()
}

#[test]
fn dropping_a_runtime_or_a_bake_in_mid_build_ends_its_threads() {
    let terrain =
        Terrain::flat(Layout::new(Default::default()).unwrap(), Rect::new([0, 0], [504, 504]), 0.0).unwrap();
    let meadow = GrassType::new("meadow").with_variety(Variety::new("tuft").with_density(40.0));
    let world = World::new(terrain, Flora::new(7).with_grass(meadow)).unwrap();
    for _ in 0..10 {
        let mut runtime =
            Runtime::new(world.clone(), RuntimeSettings::with_threads(Threads::Own(3))).unwrap();
        while running_workers() < 3 || runtime.counters().builds == 0 {
            runtime.tick(&[[250.0, 2.0, 250.0]]).unwrap().for_each(drop);
        }
        drop(runtime);
        assert_eq!(running_workers(), 0);
    }

    let mut settings = BakeSettings::default();
    settings.threads = 3;
    let mut bake = world.bake(&settings).unwrap();
    assert!(bake.next().is_some() && running_workers() > 0);
    drop(bake);
    assert_eq!(running_workers(), 0);
}
