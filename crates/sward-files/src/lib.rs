//! Scene files, heightmaps, meshes and exports for sward.
