//! Instances live in a few large buffers, so that streaming batches in and out creates none.

use std::ops::Range;

use sward_runtime::Instance;

const PAGE_BYTES: u64 = 16 << 20;
const INSTANCE_BYTES: u64 = size_of::<Instance>() as u64;

/// Instances that lie together in one page.
pub struct Span {
    pub page: usize,
    pub slots: Range<u32>,
}

struct Page {
    buffer: wgpu::Buffer,
    free: FreeList,
}

pub struct Pool {
    /// A released page leaves a gap, so that spans keep their page numbers.
    pages: Vec<Option<Page>>,
    page_slots: u32,
}

impl Pool {
    pub fn new(device: &wgpu::Device) -> Self {
        let page_slots = (PAGE_BYTES.min(device.limits().max_buffer_size) / INSTANCE_BYTES) as u32;
        Self { pages: Vec::new(), page_slots }
    }

    /// Uploads instances as they are: in one span, unless they are more than a page holds.
    pub fn store(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, instances: &[Instance]) -> Vec<Span> {
        (instances.chunks(self.page_slots as usize))
            .map(|instances| {
                let span = self.take(device, instances.len() as u32);
                let offset = u64::from(span.slots.start) * INSTANCE_BYTES;
                queue.write_buffer(self.buffer(&span), offset, bytemuck::cast_slice(instances));
                span
            })
            .collect()
    }

    pub fn release(&mut self, span: Span) {
        let Some(page) = &mut self.pages[span.page] else { return };
        page.free.give(span.slots);
        // One empty page is kept, or a batch that comes and goes would make a buffer each time.
        let empty = |page: &Page| page.free.is_whole(self.page_slots);
        if empty(page) && self.pages.iter().flatten().filter(|page| empty(page)).count() > 1 {
            self.pages[span.page] = None;
        }
    }

    pub fn buffer(&self, span: &Span) -> &wgpu::Buffer {
        &self.pages[span.page].as_ref().expect("a page outlives its spans").buffer
    }

    pub fn bytes(&self) -> u64 {
        self.pages.iter().flatten().map(|page| page.buffer.size()).sum()
    }

    fn take(&mut self, device: &wgpu::Device, count: u32) -> Span {
        for (index, page) in self.pages.iter_mut().enumerate() {
            if let Some(slots) = page.as_mut().and_then(|page| page.free.take(count)) {
                return Span { page: index, slots };
            }
        }
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sward instances"),
            size: u64::from(self.page_slots) * INSTANCE_BYTES,
            usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut free = FreeList::default();
        free.give(count..self.page_slots);
        let page = self.pages.iter().position(Option::is_none).unwrap_or_else(|| {
            self.pages.push(None);
            self.pages.len() - 1
        });
        self.pages[page] = Some(Page { buffer, free });
        Span { page, slots: 0..count }
    }
}

/// Free slots: sorted, none empty, and no two touching.
#[derive(Default)]
struct FreeList(Vec<Range<u32>>);

impl FreeList {
    /// The first fit.
    fn take(&mut self, count: u32) -> Option<Range<u32>> {
        let index = self.0.iter().position(|gap| gap.end - gap.start >= count)?;
        let start = self.0[index].start;
        self.0[index].start += count;
        if self.0[index].is_empty() {
            self.0.remove(index);
        }
        Some(start..start + count)
    }

    fn give(&mut self, slots: Range<u32>) {
        if slots.is_empty() {
            return;
        }
        self.0.insert(self.0.partition_point(|gap| gap.start < slots.start), slots);
        self.0.dedup_by(|next, gap| {
            let touch = gap.end == next.start;
            if touch {
                gap.end = next.end;
            }
            touch
        });
    }

    fn is_whole(&self, slots: u32) -> bool {
        self.0.first() == Some(&(0..slots))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_are_never_lent_twice_and_gaps_close_again() {
        let mut free = FreeList::default();
        free.give(0..500);
        let (mut held, mut used) = (Vec::<Range<u32>>::new(), [false; 500]);
        for step in 0..4000_u32 {
            let roll = step.wrapping_mul(2_654_435_761) >> 16;
            if let Some(slots) = free.take(roll % 40 + 1) {
                slots.clone().for_each(|slot| assert!(!std::mem::replace(&mut used[slot as usize], true)));
                held.push(slots);
            } else {
                let slots = held.swap_remove(roll as usize % held.len());
                slots.clone().for_each(|slot| used[slot as usize] = false);
                free.give(slots);
            }
        }
        held.into_iter().for_each(|slots| free.give(slots));
        assert!(free.is_whole(500));
    }
}
