//! Terrain heights, painted layers and holes in shared tiles, with edits that report what they changed.
