//! The grid of levels that every localized bound takes a union over.

use std::num::NonZeroU64;

use rademacher_concentration::Delta;

/// The levels `top · 2^(−j/4)` down to about `top/n`, largest first, and the share of δ for each
/// of the `events` at each level.
pub(crate) fn levels(n: NonZeroU64, top: f64, events: u64, delta: Delta) -> (Vec<f64>, Delta) {
    let count = (4.0 * libm::log2(n.get() as f64)) as u64 + 1;
    let levels = (0..count).map(|j| top * libm::exp2(-0.25 * j as f64)).collect();
    (levels, delta.split(NonZeroU64::MIN.saturating_add(events * count - 1)))
}

/// The most rounds of a fixed-point iteration. It is valid wherever it stops.
pub(crate) const MAX_ROUNDS: usize = 60;

/// Whether a round that went from `before` to `after` gained too little to try another.
pub(crate) fn settled(before: f64, after: f64) -> bool {
    after > before * (1.0 - 1e-6)
}
