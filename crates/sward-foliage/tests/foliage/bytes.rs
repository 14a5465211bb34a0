use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use sward_foliage::{DecodeError, Foliage, FoliageBrush, FoliageError, Plant};
use sward_scatter::PlacementSettings;

use crate::{ground, seeded};

/// Packed from the format's description by another program. It must open in every later release.
const VERSION_1: &[u8] = include_bytes!("version-1.foliage");

/// What that file holds. Id 1 was removed, and so was id 4, the last.
fn sample() -> Foliage {
    let mut foliage = Foliage::default();
    let oak = Plant::new([12.5, -40.25]).with_height(-0.125).with_rotation([0.0, 0.6, 0.0, 0.8]);
    let plants = [
        ("oak", oak.with_scale([1.0, 1.5, 1.0]).with_align(0.25).with_footprint(0.5)),
        ("elm", oak),
        ("bøk", Plant::pinned([5e6, 31.0, -5e6])),
        ("oak", Plant::new([-100.0, -100.0])),
        ("oak", oak),
    ];
    for (variety, plant) in plants {
        foliage.place(variety, plant).unwrap();
    }
    assert!(foliage.remove(1).is_some() && foliage.remove(4).is_some());
    foliage
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some((body, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = crc32fast::hash(body).to_le_bytes();
    }
    bytes
}

fn altered(at: usize, number: u32) -> Result<Foliage, DecodeError> {
    let mut bytes = VERSION_1.to_vec();
    bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
    Foliage::from_bytes(&with_checksum(bytes))
}

#[test]
fn a_version_1_file_opens_and_its_ids_are_not_given_out_again() {
    let mut loaded = Foliage::from_bytes(VERSION_1).unwrap();
    assert_eq!(loaded, sample());
    assert_eq!(sample().to_bytes(), VERSION_1);
    assert!(!loaded.can_undo() && loaded.take_changes().is_empty());
    assert_eq!(loaded.place("oak", Plant::new([0.0; 2])), Ok(5));
}

#[test]
fn a_loaded_patch_is_still_full() {
    let (flat, brush) =
        (ground(|_, _| 0.0), FoliageBrush::new([0.0; 2], 20.0, &PlacementSettings::default()));
    let mut foliage = Foliage::default();
    assert_eq!(Foliage::from_bytes(&foliage.to_bytes()), Ok(Foliage::default()));
    assert!(foliage.paint("fern", &brush, &flat).unwrap() > 1000);
    let mut loaded = Foliage::from_bytes(&foliage.to_bytes()).unwrap();
    assert_eq!(loaded, foliage);
    assert_eq!(loaded.paint("fern", &brush, &flat), Ok(0));
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    for length in 0..VERSION_1.len() {
        assert!(Foliage::from_bytes(&VERSION_1[..length]).is_err());
        for bit in 0..8 {
            let mut bytes = VERSION_1.to_vec();
            bytes[length] ^= 1 << bit;
            assert!(Foliage::from_bytes(&bytes).is_err());
        }
    }
}

#[test]
fn errors_say_what_is_wrong() {
    assert_eq!(Foliage::from_bytes(b"\x89PNG\r\n\x1a\n"), Err(DecodeError::NotFoliage));
    assert!(matches!(altered(8, 2), Err(DecodeError::Newer { found: 2, newest: 1, .. })));
    // The next id is at byte 12, and the first variety's first plant at 32.
    for (at, number, cause) in [
        (12, 3, "the id 3 is not below the next id, 3"),
        (16, u32::MAX, "it ends too early"),
        (16, 1, "147 bytes follow its last plant"),
        (32, 0, "the id 0 appears twice"),
        (36, 3, "plant 2 has the unknown flags 0x3"),
        (92, f32::NAN.to_bits(), "in plant 2, `align` is NaN, but it must be from 0 to 1"),
    ] {
        assert_eq!(altered(at, number), Err(DecodeError::Damaged(cause.into())));
    }
}

#[test]
fn running_out_of_ids_is_an_error_that_changes_nothing() {
    let mut foliage = altered(12, u32::MAX - 1).unwrap();
    let brush = FoliageBrush::new([0.0; 2], 5.0, &PlacementSettings::default());
    assert_eq!(foliage.paint("fern", &brush, &ground(|_, _| 0.0)), Err(FoliageError::OutOfIds));
    assert_eq!(foliage, sample());
    assert_eq!(foliage.place("oak", Plant::new([0.0; 2])), Ok(u32::MAX - 1));
    assert_eq!(foliage.place("oak", Plant::new([0.0; 2])), Err(FoliageError::OutOfIds));
}

proptest! {
    #![proptest_config(seeded(5000))]

    /// The checksum is put right, so that the damage reaches the parser.
    #[test]
    fn corrupt_bytes_give_an_error_or_sound_foliage(
        splices in vec((any::<Index>(), 0..3usize, vec(prop_oneof![Just(0), Just(255), any::<u8>()], 0..3)), 1..3),
    ) {
        let mut bytes = VERSION_1.to_vec();
        for (at, removed, inserted) in splices {
            let at = at.index(bytes.len() - removed);
            bytes.splice(at..at + removed, inserted);
        }
        if let Ok(foliage) = Foliage::from_bytes(&with_checksum(bytes)) {
            let mut copy = Foliage::default();
            for (id, variety, plant) in foliage.iter() {
                prop_assert!(copy.place(variety, *plant).is_ok());
                prop_assert!(foliage.snapshot(variety, [f64::MIN; 2], [f64::MAX; 2]).iter().any(|(other, _)| other == id));
            }
            prop_assert_eq!(Foliage::from_bytes(&foliage.to_bytes()), Ok(foliage));
        }
    }
}
