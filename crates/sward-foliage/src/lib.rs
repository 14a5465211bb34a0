//! Plants placed by hand: brushes, lasting ids and undo.
