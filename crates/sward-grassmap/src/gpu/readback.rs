use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::atlas::{Atlas, CHANNELS, Page};
use crate::{Gpu, GpuError, GrassMap};

/// A page on its way to memory that the CPU can read.
#[derive(Debug)]
pub(super) struct Transfer {
    pub map: usize,
    pub page: Page,
    pub buffer: wgpu::Buffer,
}

/// Grass maps that the GPU is drawing. Dropping it abandons them, and does not wait.
#[derive(Debug)]
pub struct Readback {
    gpu: Gpu,
    transfers: Vec<Transfer>,
    /// Shaped, with their holes, and waiting for their samples.
    maps: Vec<GrassMap>,
    /// Whether each transfer could be mapped. The lock is never contended: it only makes the type `Sync`.
    answers: Mutex<Receiver<bool>>,
    /// Transfers not yet mapped, or why they never will be.
    pending: Result<usize, GpuError>,
    submitted: Instant,
    /// How long the device may stay silent before it counts as lost.
    timeout: Duration,
}

impl Readback {
    pub(super) fn start(gpu: &Gpu, transfers: Vec<Transfer>, maps: Vec<GrassMap>, timeout: Duration) -> Self {
        let (sender, answers) = channel();
        for transfer in &transfers {
            let sender = sender.clone();
            // Nobody is listening once the readback has been dropped.
            transfer.buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result.is_ok()));
        }
        Self {
            gpu: gpu.clone(),
            pending: Ok(transfers.len()),
            transfers,
            maps,
            answers: Mutex::new(answers),
            submitted: Instant::now(),
            timeout,
        }
    }

    /// The grass maps, in the order of their rectangles, if the GPU has finished. This never waits. They
    /// are handed over once: later calls give an empty list. A device that has not answered within the
    /// [timeout](super::Drawer::with_timeout) counts as lost.
    pub fn poll(&mut self) -> Result<Option<Vec<GrassMap>>, GpuError> {
        if self.advance(wgpu::PollType::Poll)? { self.unpack().map(Some) } else { Ok(None) }
    }

    /// Waits for the grass maps. A device that has not answered within the [timeout](super::Drawer::with_timeout)
    /// counts as lost.
    pub fn wait(mut self) -> Result<Vec<GrassMap>, GpuError> {
        self.finish()?;
        self.unpack()
    }

    /// Each rectangle's atlas, for a picture. This waits, unless [`Readback::poll`] has given the maps.
    pub fn atlases(&mut self) -> Result<Vec<Atlas>, GpuError> {
        self.finish()?;
        let mut atlases = Vec::<Atlas>::new();
        for Transfer { map, page, buffer } in &self.transfers {
            if *map == atlases.len() {
                atlases.push(Atlas { layout: page.layout, pixels: Vec::new() });
            }
            for row in mapped(buffer)?.chunks(page.row_bytes as usize) {
                atlases[*map].pixels.extend_from_slice(&row[..page.size[0] as usize * CHANNELS]);
            }
        }
        Ok(atlases)
    }

    fn finish(&mut self) -> Result<(), GpuError> {
        // In short waits, since the host may go on submitting its own work behind ours.
        let wait =
            || wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_millis(20)) };
        while !self.advance(wait())? {
            std::thread::yield_now();
        }
        Ok(())
    }

    /// Whether every transfer is mapped. An error stays.
    fn advance(&mut self, how: wgpu::PollType) -> Result<bool, GpuError> {
        let pending = self.pending.clone()?;
        if pending > 0 {
            self.pending = self.collect_answers(how, pending);
        }
        Ok(self.pending.clone()? == 0)
    }

    fn collect_answers(&mut self, how: wgpu::PollType, mut pending: usize) -> Result<usize, GpuError> {
        // The only error that the poll itself returns is a timeout.
        self.gpu.guarded(|| _ = self.gpu.device().poll(how))?;
        let answers = self.answers.get_mut().unwrap_or_else(PoisonError::into_inner);
        while pending > 0 {
            match answers.try_recv() {
                Ok(true) => pending -= 1,
                Err(TryRecvError::Empty) if self.submitted.elapsed() <= self.timeout => break,
                Ok(false) | Err(_) => return Err(GpuError::Lost),
            }
        }
        Ok(pending)
    }

    fn unpack(&mut self) -> Result<Vec<GrassMap>, GpuError> {
        profiling::scope!("grass map unpacking");
        for transfer in &self.transfers {
            if let Some(map) = self.maps.get_mut(transfer.map) {
                transfer.page.unpack(&mapped(&transfer.buffer)?, map);
            }
        }
        Ok(std::mem::take(&mut self.maps))
    }
}

fn mapped(buffer: &wgpu::Buffer) -> Result<wgpu::BufferView, GpuError> {
    buffer.get_mapped_range(..).map_err(|_| GpuError::Lost)
}
