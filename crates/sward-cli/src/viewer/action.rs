//! What a button or a key asks for.

use std::path::PathBuf;

use super::history::Direction;

#[derive(Clone, PartialEq)]
pub enum Action {
    Step(Direction),
    Save,
    AskForPath,
    SaveAs(PathBuf),
    Reload,
    TakeTheirs,
    Close,
    CloseUnsaved,
    Cancel,
}
