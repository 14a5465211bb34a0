//! A terrain component's heights and grass masks, drawn by wgpu or by its CPU twin.
