//! What a button or a key asks for. It is done at the end of the frame, once any field has given up its value.

use std::path::PathBuf;

use sward_files::ScenePart;

use super::history::Direction;
use super::panels::Addition;
use super::selection::Selection;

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
    Select(ScenePart),
    /// Ends the sketch, or else lets go of the selection.
    Escape,
    EndSketch,
    Delete(Selection),
    /// Deletes what is selected once the frame's earlier actions are done.
    DeleteSelected,
    /// Takes the camera to the selected path or exclusion.
    GoThere,
    FromAbove,
    GoHome,
    AskToAdd(Addition),
    Add(Addition),
    /// Adds an exclusion along a path.
    ClearAlong(String),
}
