//! The allocator: large blocks are packed onto huge pages, and the rest are the system's.
//!
//! On small pages the faults take longer than reading a table does. All of a huge page is
//! resident, so the heap is one with no size classes and no share for each thread.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};

use memmap2::MmapMut;
use talc::DefaultBinning;
use talc::base::Talc;
use talc::base::binning::Binning;
use talc::source::Source;

/// Whether a block goes on the heap. The system can resize the very largest without copying them.
fn is_packed(bytes: usize) -> bool {
    (4 << 10..256 << 20).contains(&bytes)
}

/// Supplies the heap with regions, which it keeps. It counts their bytes.
#[derive(Debug)]
struct Regions(usize);

// SAFETY: mapping memory does not use the global allocator.
unsafe impl Source for Regions {
    fn acquire<B: Binning>(heap: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        let bytes = (2 * layout.size()).max(heap.source.0 / 2).next_multiple_of(32 << 20);
        let mut region = std::mem::ManuallyDrop::new(MmapMut::map_anon(bytes).map_err(drop)?);
        // Where the advice is refused, small pages will do.
        #[cfg(target_os = "linux")]
        drop(region.advise(memmap2::Advice::HugePage));
        heap.source.0 += bytes;
        // SAFETY: the region is new, and is never unmapped or used again.
        unsafe { heap.claim(region.as_mut_ptr(), bytes) }.map(drop).ok_or(())
    }
}

struct BySize(Mutex<Talc<Regions, DefaultBinning>>);

#[global_allocator]
static ALLOCATOR: BySize = BySize(Mutex::new(Talc::new(Regions(0))));

impl BySize {
    fn heap(&self) -> MutexGuard<'_, Talc<Regions, DefaultBinning>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the command as bad input does, where Rust would abort it.
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        let message = b"error: the input needs more memory than there is. Pass a random sample of the rows, \
            or fewer columns\n";
        _ = std::io::stderr().write_all(message);
        std::process::exit(2);
    }
    block
}

// SAFETY: a block's size says which allocator made it, and the caller's promises are passed on to that one.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe {
            match is_packed(layout.size()) {
                true => self.heap().allocate(layout).map_or(std::ptr::null_mut(), NonNull::as_ptr),
                false => System.alloc(layout),
            }
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe {
            match is_packed(layout.size()) {
                true => self.heap().deallocate(block, layout),
                false => System.dealloc(block, layout),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above. The new block is apart from the old, and both hold the bytes that are copied.
        unsafe {
            if !is_packed(layout.size()) && !is_packed(size) {
                return granted(System.realloc(block, layout, size));
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            self.dealloc(block, layout);
            moved
        }
    }
}
