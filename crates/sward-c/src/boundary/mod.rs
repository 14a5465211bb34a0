//! What every call from C goes through.

mod failure;
mod guard;
pub mod handles;
mod pointer;
mod threads;

pub use failure::{Failure, Result, choose, duration, invalid, not_found, null};
pub use guard::{exclusive, guard, last_message, shared};
pub(crate) use pointer::sized;
pub use pointer::{Buffer, In, Out, SizedStruct, UserData, c_string};
pub use threads::on_passing_threads;
