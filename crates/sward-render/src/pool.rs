//! Instances live in a few large buffers, so that streaming batches in and out creates none.

use std::ops::Range;

use range_alloc::RangeAllocator;
use sward_runtime::Instance;

use crate::gpu;

/// Each new page is as large as all the others together, within these limits.
const FIRST_PAGE_BYTES: u64 = 2 << 20;
const PAGE_BYTES: u64 = 16 << 20;
const INSTANCE_BYTES: u64 = size_of::<Instance>() as u64;

/// Instances that lie together in one page.
#[derive(Clone, PartialEq)]
pub struct Span {
    pub page: usize,
    pub slots: Range<u32>,
}

impl Span {
    /// The slots of those of a batch's `instances` that it holds, if it starts at the batch's instance `first`.
    pub fn slots_of(&self, first: u32, instances: &Range<u32>) -> Option<Range<u32>> {
        let next = first + self.slots.len() as u32;
        let [start, end] =
            [instances.start, instances.end].map(|at| self.slots.start + (at.clamp(first, next) - first));
        (start < end).then_some(start..end)
    }
}

/// Each of a batch's spans, after the index of its first instance.
pub fn with_firsts(spans: &[Span]) -> impl Iterator<Item = (u32, &Span)> {
    spans.iter().scan(0, |next, span| {
        let first = *next;
        *next += span.slots.len() as u32;
        Some((first, span))
    })
}

struct Page {
    buffer: wgpu::Buffer,
    slots: RangeAllocator<u32>,
}

pub struct Pool {
    /// A released page leaves a gap, so that spans keep their page numbers.
    pages: Vec<Option<Page>>,
    /// Of the largest page.
    page_slots: u32,
    usage: wgpu::BufferUsages,
}

impl Pool {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        let (limit, usage) = match gpu::is_supported(device) {
            true => (gpu::largest_buffer(device), usage | wgpu::BufferUsages::STORAGE),
            false => (device.limits().max_buffer_size, usage),
        };
        Self { pages: Vec::new(), page_slots: (PAGE_BYTES.min(limit) / INSTANCE_BYTES) as u32, usage }
    }

    /// Uploads instances as they are: in one span, unless they are more than a page holds.
    pub fn store(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, instances: &[Instance]) -> Vec<Span> {
        (instances.chunks(self.page_slots as usize))
            .map(|instances| {
                let span = self.take(device, instances.len() as u32);
                let offset = u64::from(span.slots.start) * INSTANCE_BYTES;
                queue.write_buffer(self.buffer(span.page), offset, bytemuck::cast_slice(instances));
                span
            })
            .collect()
    }

    pub fn release(&mut self, span: Span) {
        let Some(page) = &mut self.pages[span.page] else { return };
        page.slots.free_range(span.slots);
        // One empty page is kept, or a batch that comes and goes would make a buffer each time.
        let empty = |page: &Page| page.slots.is_empty();
        if empty(page) && self.pages.iter().flatten().filter(|page| empty(page)).count() > 1 {
            self.pages[span.page] = None;
        }
    }

    pub fn buffer(&self, page: usize) -> &wgpu::Buffer {
        &self.pages[page].as_ref().expect("a page outlives its spans").buffer
    }

    pub fn bytes(&self) -> u64 {
        self.pages.iter().flatten().map(|page| page.buffer.size()).sum()
    }

    fn take(&mut self, device: &wgpu::Device, count: u32) -> Span {
        for (index, page) in self.pages.iter_mut().enumerate() {
            if let Some(slots) = page.as_mut().and_then(|page| page.slots.allocate_range(count).ok()) {
                return Span { page: index, slots };
            }
        }
        let doubling = self.bytes().clamp(FIRST_PAGE_BYTES, PAGE_BYTES) / INSTANCE_BYTES;
        let page_slots = (doubling as u32).clamp(count, self.page_slots);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sward instances"),
            size: u64::from(page_slots) * INSTANCE_BYTES,
            usage: self.usage,
            mapped_at_creation: false,
        });
        let mut slots = RangeAllocator::new(0..page_slots);
        let taken = slots.allocate_range(count).expect("a span is no longer than a page");
        let page = self.pages.iter().position(Option::is_none).unwrap_or_else(|| {
            self.pages.push(None);
            self.pages.len() - 1
        });
        self.pages[page] = Some(Page { buffer, slots });
        Span { page, slots: taken }
    }
}
