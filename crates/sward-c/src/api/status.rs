//! Statuses and messages

use crate::boundary::last_message;
use std::ffi::c_char;

/// How a call went. After any but `SWARD_OK`, `sward_last_error` says more.
/// cbindgen:prefix-with-name=false
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwardStatus {
    /// It did what was asked.
    SwardOk = 0,
    /// A pointer that is needed is null.
    SwardNullPointer = 1,
    /// A handle is 0, has been destroyed, or is of another kind.
    SwardStaleHandle = 2,
    /// An array is too short for the answer. It holds the first part, and the count says how long the whole is.
    SwardShortBuffer = 3,
    /// A struct's size is not the one that this library knows.
    SwardWrongSize = 4,
    /// An argument or a setting is out of range.
    SwardInvalid = 5,
    /// There is no such variety, plant, batch, mesh or ground.
    SwardNotFound = 6,
    /// A tile that the answer needs is still loading. Make the call again later.
    SwardTilePending = 7,
    /// A scene or some saved bytes cannot be read or written, or do not fit this world.
    SwardBadData = 8,
    /// The call is not allowed now: before `sward_start`, inside a callback, or on the host's own ground.
    SwardWrongState = 9,
    /// The system would not start a thread.
    SwardNoThreads = 10,
    /// A bug in sward was caught. If a world was being changed, it can only be destroyed.
    SwardPanic = 11,
}

/// The message of the last call that failed on this thread, or "". It is valid until another fails there.
#[unsafe(no_mangle)]
pub extern "C" fn sward_last_error() -> *const c_char {
    last_message()
}

/// The library's version, such as "0.1.1". `SWARD_VERSION` is the header's.
#[unsafe(no_mangle)]
pub extern "C" fn sward_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
