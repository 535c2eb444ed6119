//! Large buffers that are filled once, on all threads.

use std::mem::MaybeUninit;

use rayon::prelude::*;

/// Joins pieces of the given lengths. Each starts as zeros and is passed to `fill` with its number.
///
/// Faulting in small pages from one thread would cost several times as much as a Gram matrix's
/// arithmetic, so each piece is first touched by the thread that fills it.
pub(super) fn fill_pieces(lengths: &[usize], fill: impl Fn(usize, &mut [f64]) + Sync) -> Vec<f64> {
    let total = lengths.iter().sum();
    let mut values = Vec::with_capacity(total);
    let mut rest = &mut values.spare_capacity_mut()[..total];
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(rest);
    let pieces: Vec<_> = lengths.iter().filter_map(|&length| rest.split_off_mut(..length)).collect();
    pieces.into_par_iter().enumerate().with_min_len(8).with_max_len(64).for_each(|(index, piece)| {
        piece.fill(MaybeUninit::new(0.0));
        // SAFETY: the line above wrote every entry.
        fill(index, unsafe { piece.assume_init_mut() });
    });
    // SAFETY: the pieces cover the first `total` entries, and each has been written.
    unsafe { values.set_len(total) };
    values
}

#[cfg(target_os = "linux")]
fn ask_for_huge_pages(buffer: &mut [MaybeUninit<f64>]) {
    const HUGE_PAGE: usize = 1 << 21;
    let skipped = buffer.as_ptr().align_offset(HUGE_PAGE).min(buffer.len());
    let aligned = &mut buffer[skipped..];
    let bytes = size_of_val(aligned) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies within `buffer`. The advice changes no contents, and may be refused.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}
