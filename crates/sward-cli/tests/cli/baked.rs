//! The `.sward` format, as the public reader and `sward info` see it.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use sward_files::{BakedBatch, BakedError, BakedReader};

use crate::support::{Folder, SCENE, assert_mentions};

/// Baked by `sward bake tests/data/version-1.toml --out tests/data/version-1.sward --out
/// tests/data/version-1.csv`. Every later release must open it, so it is never baked again.
const VERSION_1: &[u8] = include_bytes!("../data/version-1.sward");

fn read(bytes: &[u8]) -> Result<Vec<BakedBatch>, BakedError> {
    BakedReader::new(bytes)?.collect()
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

/// Where each chunk starts, and last where the file ends.
fn chunk_starts(bytes: &[u8]) -> Vec<usize> {
    std::iter::successors(Some(16), |&at| (at < bytes.len()).then(|| at + 16 + word(bytes, at + 4))).collect()
}

/// Makes the checksum of the 16-byte record at `at` right again.
fn seal(bytes: &mut [u8], at: usize) {
    let checksum = crc32fast::hash(&bytes[at..at + 12]);
    bytes[at + 12..at + 16].copy_from_slice(&checksum.to_le_bytes());
}

/// Checks that a `.sward` holds the plants of a `.csv`, in its order.
fn assert_same_plants(folder: &Folder, baked: &str, csv: &str) {
    let reader = BakedReader::open(folder.path(baked)).unwrap();
    let varieties = reader.header().varieties.clone();
    let mut rows = folder.rows(csv).into_iter();
    for batch in reader.map(Result::unwrap) {
        let variety = &varieties[batch.variety()];
        batch
            .tree()
            .validate_instances(batch.instances().iter().map(|plant| plant.bounds(variety.bounds)))
            .unwrap();
        for instance in batch.instances() {
            let row = rows.next().unwrap();
            assert_eq!((&row.variety, row.id), (&variety.name, batch.plant_id(instance)));
            assert!(row.position.iter().zip(batch.position(instance)).all(|(a, b)| (a - b).abs() < 5.1e-5));
            let stored = instance.quaternion().into_iter().chain(instance.scales()).map(f64::from);
            assert!(row.rotation.iter().chain(&row.scale).zip(stored).all(|(a, b)| (a - b).abs() < 1e-6));
        }
    }
    assert_eq!(rows.next(), None);
}

#[test]
fn a_bake_reads_back_with_its_varieties_and_trees() {
    let folder = Folder::new();
    folder.run("bake scene.toml --out x.sward --out x.csv --grassmap cpu");
    assert_same_plants(&folder, "x.sward", "x.csv");

    let header = BakedReader::open(folder.path("x.sward")).unwrap().header().clone();
    let [tuft, oak] = &header.varieties[..] else { panic!("{header:?}") };
    assert_eq!((header.seed, &tuft.lod, tuft.cull, oak.cull), (3, &vec![20.0], Some([30.0, 40.0]), None));
    assert_eq!(tuft.user, json!({ "cast_shadow": false }));
    assert!(chunk_starts(&folder.read("x.sward")).iter().all(|at| at % 16 == 0));
}

#[test]
fn a_user_value_as_deep_as_a_scene_can_hold_is_baked_and_described() {
    let folder = Folder::new();
    // TOML takes about 80 levels of braces, and as many of dots inside each.
    for braces in [2, 70] {
        let open = format!("{{ {} = ", ["a"; 70].join("."));
        let user = format!("{}7{}", open.repeat(braces), "}".repeat(braces));
        folder.write("scene.toml", SCENE.replace("{ cast_shadow = false }", &user));
        folder.run("bake scene.toml --out x.sward --grassmap cpu");
        let printed = folder.run("info x.sward --json").stdout.replace('\\', "");
        assert_eq!(printed.matches("\"a\":").count(), 70 * braces);
    }
}

#[test]
fn the_committed_version_1_file_opens() {
    let folder = Folder::new();
    folder.write("no-extension", VERSION_1);
    let csv = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/version-1.csv");
    folder.write("x.csv", std::fs::read(csv).unwrap());
    assert_same_plants(&folder, "no-extension", "x.csv");

    let info = folder.run("info no-extension --json").json();
    assert_eq!((&info["version"], &info["instances"]), (&1.into(), &folder.rows("x.csv").len().into()));
    assert_mentions(&folder.run("info no-extension").stdout, &["version 1", "tuft", "oak"]);
}

#[test]
fn every_cut_is_reported_as_one() {
    for length in 0..VERSION_1.len() {
        assert!(matches!(read(&VERSION_1[..length]), Err(BakedError::CutOff { .. })), "at {length}");
    }
}

#[test]
fn a_flipped_bit_in_any_byte_is_noticed() {
    for at in 0..VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] ^= 1 << (at % 8);
        assert!(matches!(read(&bytes), Err(BakedError::Damaged { .. } | BakedError::NotBaked)), "at {at}");
    }
}

#[test]
fn lost_repeated_and_swapped_batches_are_noticed() {
    let starts = chunk_starts(VERSION_1);
    let [before, first, second, after] =
        [0..starts[1], starts[1]..starts[2], starts[2]..starts[3], starts[3]..VERSION_1.len()]
            .map(|range| &VERSION_1[range]);
    assert!(read(&[before, first, second, after].concat()).is_ok());
    let faults: [&[&[u8]]; 4] = [
        &[before, second, after],
        &[before, first, first, second, after],
        &[before, second, first, after],
        &[VERSION_1, b"more"],
    ];
    for parts in faults {
        assert!(matches!(read(&parts.concat()), Err(BakedError::Damaged { .. })));
    }
}

#[test]
fn a_batch_that_claims_gigabytes_is_only_cut_off() {
    let (mut bytes, at) = (VERSION_1.to_vec(), chunk_starts(VERSION_1)[1]);
    let instances = 130_000_000_u32;
    bytes[at + 4..at + 8].copy_from_slice(&(48 + 32 * instances).to_le_bytes());
    bytes[at + 56..at + 64].copy_from_slice([instances.to_le_bytes(), [0; 4]].as_flattened());
    seal(&mut bytes, at);
    assert!(matches!(read(&bytes), Err(BakedError::CutOff { offset }) if offset == at as u64));
}

#[test]
fn info_explains_a_file_that_it_cannot_read() {
    let folder = Folder::new();
    let (mut newer, mut damaged) = (VERSION_1.to_vec(), VERSION_1.to_vec());
    newer[8] = 2;
    seal(&mut newer, 0);
    damaged[40] ^= 1;
    let mut messages = String::new();
    for bytes in [&newer, &damaged, &VERSION_1[..40], b"variety,id"] {
        folder.write("x.sward", bytes);
        messages += &folder.fail("info x.sward", 1);
    }
    insta::assert_snapshot!(messages, @r"
    error: cannot read x.sward: it is version 2 of the .sward format, and this release reads up to 1; update sward
    error: cannot read x.sward: it is damaged, in the part that starts at byte 16: the checksum of a chunk's contents does not match
    error: cannot read x.sward: it is cut off, in the part that starts at byte 16
    error: cannot read x.sward: it is not a .sward file
    ");
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// With its checksums made right again, damage reaches the checks behind them.
    #[test]
    fn a_resealed_chunk_never_gives_a_batch_that_cannot_be_used(
        chunk: Index,
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..5),
    ) {
        let starts = chunk_starts(VERSION_1);
        let chunk = chunk.index(starts.len() - 1);
        let (at, payload) = (starts[chunk], starts[chunk] + 16..starts[chunk + 1]);
        let mut bytes = VERSION_1.to_vec();
        for (place, byte) in changes {
            bytes[payload.start + place.index(payload.len())] = byte;
        }
        let checksum = crc32fast::hash(&bytes[payload]);
        bytes[at + 8..at + 12].copy_from_slice(&checksum.to_le_bytes());
        seal(&mut bytes, at);

        if let Ok(reader) = BakedReader::new(&bytes[..]) {
            let varieties = reader.header().varieties.len();
            for batch in reader.flatten() {
                prop_assert!(batch.variety() < varieties);
                prop_assert!(batch.tree().nodes().iter().all(|node| node.instances().end as usize <= batch.instances().len()));
            }
        }
    }
}
