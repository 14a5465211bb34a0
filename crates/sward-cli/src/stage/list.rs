//! One camera's plants, culled by the GPU where the device can.

use std::collections::VecDeque;

use sward_render::{
    CROSS_FADE, Camera, Counters, DrawList, Environment, GpuDrawList, PendingCounters, RenderError, Renderer,
    Target,
};

pub enum List {
    /// With the counters of the last frames, oldest first.
    Gpu(Box<GpuDrawList>, VecDeque<PendingCounters>),
    Cpu(Box<DrawList>),
}

impl List {
    pub fn new(device: &wgpu::Device, plants: &Renderer, target: &Target) -> Result<Self, RenderError> {
        if GpuDrawList::is_supported(device) {
            return Ok(Self::Gpu(GpuDrawList::new(plants, target)?.into(), VecDeque::new()));
        }
        let mut list = DrawList::new(plants, target)?;
        list.set_cross_fade(CROSS_FADE);
        Ok(Self::Cpu(list.into()))
    }

    pub fn prepare(
        &mut self,
        plants: &Renderer,
        camera: &Camera,
        environment: &Environment,
        encoder: &mut wgpu::CommandEncoder,
        wanted: impl FnMut(&str) -> bool,
    ) {
        match self {
            Self::Gpu(list, _) => list.prepare_varieties(plants, camera, environment, encoder, wanted),
            Self::Cpu(list) => list.prepare_varieties(plants, camera, environment, wanted),
        }
    }

    /// Has [`List::counters`] follow what was just prepared.
    pub fn count(&mut self, plants: &Renderer, encoder: &mut wgpu::CommandEncoder) {
        if let Self::Gpu(list, frames) = self {
            frames.drain(..frames.iter().rposition(|frame| frame.get().is_some()).unwrap_or(0));
            frames.push_back(list.read_counters(plants, encoder));
        }
    }

    /// Of the last frame that the GPU is known to have finished.
    pub fn counters(&self) -> Counters {
        match self {
            Self::Gpu(_, frames) => frames.iter().rev().find_map(PendingCounters::get).unwrap_or_default(),
            Self::Cpu(list) => list.counters(),
        }
    }

    pub fn frame_group(&self) -> &wgpu::BindGroup {
        match self {
            Self::Gpu(list, _) => list.frame_group(),
            Self::Cpu(list) => list.frame_group(),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        match self {
            Self::Gpu(list, _) => list.draw(pass),
            Self::Cpu(list) => list.draw(pass),
        }
    }
}
