//! Plain vertices and materials, and sward's built-in plants.
