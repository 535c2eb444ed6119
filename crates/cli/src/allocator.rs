//! The allocator: the system's, until a command asks for huge pages.
//!
//! On small pages the faults take longer than reading a large table does. mimalloc packs blocks
//! onto huge ones, at a cost of up to about 50 MB, which `certify` promises not to spend.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;

struct Switch(AtomicBool);

#[global_allocator]
static ALLOCATOR: Switch = Switch(AtomicBool::new(false));

/// Takes every later block from mimalloc.
pub(crate) fn use_huge_pages() {
    ALLOCATOR.0.store(true, Ordering::Relaxed);
}

impl Switch {
    fn choose(&self, mimalloc: impl FnOnce() -> bool) -> &'static dyn GlobalAlloc {
        if self.0.load(Ordering::Relaxed) && mimalloc() { &MiMalloc } else { &System }
    }

    fn owner(&self, block: *mut u8) -> &'static dyn GlobalAlloc {
        // SAFETY: this only looks the address up, and any address is allowed.
        self.choose(|| unsafe { libmimalloc_sys::mi_is_in_heap_region(block.cast()) })
    }
}

// SAFETY: each block goes back to the allocator that made it. The switch never turns off, and a
// thread that was handed a block of mimalloc's has also seen the switch turn on.
unsafe impl GlobalAlloc for Switch {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe { self.choose(|| true).alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { self.choose(|| true).alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { self.owner(block).dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { self.owner(block).realloc(block, layout, size) }
    }
}
