//! A scene's TOML: decoding its text, reading its values, and editing it with its comments kept.

mod comments;
pub mod edit;
mod node;
mod parse;
mod text;

pub use node::Node;
pub use parse::{parse, pasted_paths};
pub use text::Text;
