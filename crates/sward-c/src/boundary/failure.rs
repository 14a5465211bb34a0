//! The status and the message that each of Rust's errors becomes.

use crate::SwardStatus;
use std::fmt::Display;
use std::time::Duration;
use sward_runtime::foliage::{DecodeError, FoliageError};
use sward_runtime::scatter::SettingError;
use sward_runtime::{DeltaError, Error, FloraError, RemovalsError, TerrainError};
use sward_scene::SceneError;

#[derive(Debug)]
pub struct Failure {
    pub status: SwardStatus,
    pub message: String,
}

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

impl Failure {
    #[cold]
    pub fn new(status: SwardStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }
}

pub fn invalid(message: impl Display) -> Failure {
    Failure::new(SwardStatus::SwardInvalid, message)
}

/// An infinite time, or one too long to count, is no limit.
pub fn duration(seconds: f64, name: &str) -> Result<Duration> {
    if seconds >= 0.0 {
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    } else {
        Err(invalid(format_args!("`{name}` must be 0 or more, but is {seconds}")))
    }
}

/// What a field that holds one of the header's enums stands for. `choices` are in the order of its values.
pub fn choose<T: Copy>(choices: &[T], value: u32, name: &str) -> Result<T> {
    let unknown =
        || invalid(format_args!("`{name}` must be from 0 to {}, but is {value}", choices.len() - 1));
    choices.get(value as usize).copied().ok_or_else(unknown)
}

pub fn null(name: &str) -> Failure {
    Failure::new(SwardStatus::SwardNullPointer, format_args!("`{name}` is null"))
}

pub fn not_found(message: impl Display) -> Failure {
    Failure::new(SwardStatus::SwardNotFound, message)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::UnknownVariety(_) => SwardStatus::SwardNotFound,
            Error::TilePending(_) => SwardStatus::SwardTilePending,
            Error::OtherFlora => SwardStatus::SwardBadData,
            Error::Threads(_) => SwardStatus::SwardNoThreads,
            Error::Panicked(_) => SwardStatus::SwardPanic,
            Error::WrongTile(tile) => {
                return invalid(format_args!(
                    "for tile {tile:?}, the callback gave an unknown state, a stale handle, or a tile of another place or layout"
                ));
            }
            _ => SwardStatus::SwardInvalid,
        };
        Self::new(status, error)
    }
}

macro_rules! failures {
    ($status:ident: $($error:ty),+) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::new(SwardStatus::$status, error)
            }
        }
    )+};
}

failures!(SwardInvalid: FloraError, FoliageError, SettingError, TerrainError);
failures!(SwardBadData: DecodeError, DeltaError, RemovalsError, SceneError, sward_mesh::MeshError);
