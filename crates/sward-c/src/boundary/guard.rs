//! Keeps panics from C, remembers each thread's last message, and refuses the calls that would deadlock.

use super::{Failure, Result};
use crate::SwardStatus;
use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::RwLock;

const MESSAGE_BYTES: usize = 2048;

/// While a thread has a destructor of ours to run, glibc keeps the library mapped through `dlclose`. The standard library
/// also registers destructors that lack this protection, and those would otherwise jump into unmapped code.
struct Pin;

impl Drop for Pin {
    fn drop(&mut self) {}
}

thread_local! {
    static PIN: Pin = const { Pin };
    // These two have no destructor, so they still work in a host's own, at the end of a thread or of the program.
    static MESSAGE: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; MESSAGE_BYTES]) };
    static HOLDS_A_WORLD: Cell<bool> = const { Cell::new(false) };
}

/// Runs the body of a function of the header.
pub fn guard(body: impl FnOnce() -> Result) -> SwardStatus {
    _ = PIN.try_with(|_| ());
    // What a panic leaves half-changed lies behind a lock, which is then poisoned.
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        Err(Failure::new(
            SwardStatus::SwardPanic,
            format_args!("a bug in sward: {}", cause.unwrap_or("a panic")),
        ))
    });
    outcome.map_or_else(remember, |()| SwardStatus::SwardOk)
}

#[cold]
fn remember(Failure { status, message }: Failure) -> SwardStatus {
    let message = message.replace('\0', "\\0");
    let length = message.floor_char_boundary(MESSAGE_BYTES - 1);
    MESSAGE.with_borrow_mut(|bytes| {
        bytes[..length].copy_from_slice(&message.as_bytes()[..length]);
        bytes[length] = 0;
    });
    status
}

pub fn last_message() -> *const c_char {
    MESSAGE.with(|bytes| bytes.as_ptr().cast())
}

/// Marks the thread while it holds a world's lock. Only a callback can enter the library then.
struct Holding;

impl Holding {
    fn begin() -> Result<Self> {
        if HOLDS_A_WORLD.replace(true) {
            let message = "a callback may not use a world or a tracker; do that after the call has returned";
            return Err(Failure::new(SwardStatus::SwardWrongState, message));
        }
        Ok(Self)
    }
}

impl Drop for Holding {
    fn drop(&mut self) {
        HOLDS_A_WORLD.set(false);
    }
}

/// Reads a world, beside any other threads that do.
pub fn shared<T, R>(lock: &RwLock<T>, read: impl FnOnce(&T) -> Result<R>) -> Result<R> {
    let _holding = Holding::begin()?;
    read(&*lock.read().map_err(|_| poisoned())?)
}

/// Changes a world, once no other thread uses it. `change` is also told whether an earlier panic has left it broken.
pub fn exclusive<T, R>(lock: &RwLock<T>, change: impl FnOnce(&mut T, Result) -> Result<R>) -> Result<R> {
    let _holding = Holding::begin()?;
    match lock.write() {
        Ok(mut value) => change(&mut value, Ok(())),
        Err(broken) => change(&mut broken.into_inner(), Err(poisoned())),
    }
}

fn poisoned() -> Failure {
    Failure::new(
        SwardStatus::SwardPanic,
        "an earlier call panicked half-way, so this world can only be destroyed",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message() -> String {
        MESSAGE.with_borrow(|bytes| {
            std::ffi::CStr::from_bytes_until_nul(bytes).unwrap().to_str().unwrap().into()
        })
    }

    #[test]
    fn a_panic_becomes_a_status_and_spoils_only_what_it_was_changing() {
        let [spoiled, sound] = [0, 0].map(RwLock::new);
        assert_eq!(guard(|| exclusive(&spoiled, |_, _| panic!("index {}", 7))), SwardStatus::SwardPanic);
        assert_eq!(message(), "a bug in sward: index 7");
        assert_eq!(guard(|| shared(&spoiled, |_| Ok(()))), SwardStatus::SwardPanic);
        assert_eq!(guard(|| shared(&sound, |_| Ok(()))), SwardStatus::SwardOk);
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        guard(|| Err(crate::boundary::invalid("é".repeat(5000))));
        assert_eq!(message(), "é".repeat(1023));
    }
}
