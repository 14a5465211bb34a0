//! Draws real batches on whatever adapter there is, and checks the pixels.

mod culling;
mod decode;
mod fading;
mod gpu;
mod impostors;
mod pictures;
mod streaming;
mod support;
mod trampling;
