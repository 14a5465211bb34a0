//! The table of all that C holds a handle to. A handle is an index with a generation, and is never 0.

use super::{Failure, Result};
use crate::SwardStatus;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};
use std::any::Any;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

type Table = SlotMap<DefaultKey, Arc<dyn Any + Send + Sync>>;

/// It is locked only to look, so no other code runs under it, and no panic can leave it broken.
static TABLE: LazyLock<RwLock<Table>> = LazyLock::new(RwLock::default);

/// What a handle can stand for.
pub trait Object: Any + Send + Sync {
    /// For messages.
    const KIND: &str;
}

pub fn insert<T: Object>(object: T) -> u64 {
    let object = Arc::new(object);
    TABLE.write().unwrap_or_else(PoisonError::into_inner).insert(object).data().as_ffi()
}

pub fn get<T: Object>(handle: u64) -> Result<Arc<T>> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    let object = key(handle).and_then(|key| table.get(key).cloned());
    drop(table);
    object.and_then(|object| object.downcast().ok()).ok_or_else(|| stale::<T>(handle))
}

/// Of several threads that try at once, one gets it.
pub fn remove<T: Object>(handle: u64) -> Result<Arc<T>> {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let key = key(handle).filter(|key| table.get(*key).is_some_and(|object| object.is::<T>()));
    let object = key.and_then(|key| table.remove(key));
    drop(table);
    object.and_then(|object| object.downcast().ok()).ok_or_else(|| stale::<T>(handle))
}

/// As `free` does, it accepts none.
pub fn destroy<T: Object>(handle: u64) -> Result {
    if handle == 0 { Ok(()) } else { remove::<T>(handle).map(drop) }
}

/// `slotmap` rounds a generation up to an odd one, which would let a wrong number pass for a handle.
fn key(handle: u64) -> Option<DefaultKey> {
    Some(KeyData::from_ffi(handle)).filter(|key| key.as_ffi() == handle).map(DefaultKey::from)
}

pub fn stale<T: Object>(handle: u64) -> Failure {
    let message = format!("{handle:#x} is no {}: the handle is 0, stale or of another kind", T::KIND);
    Failure::new(SwardStatus::SwardStaleHandle, message)
}
