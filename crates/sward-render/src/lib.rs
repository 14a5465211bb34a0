//! Draws sward's batches into a host's wgpu render pass.
