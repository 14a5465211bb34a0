//! Vegetation that follows the camera and the brush, off the frame, for any engine.
