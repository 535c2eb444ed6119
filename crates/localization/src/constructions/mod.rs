//! The classes that Philips (2005, section 5.5) builds to show what localization cannot do.
//!
//! Each is a [`Union`] of [`Rearrangements`] on (0, 1] with the uniform law, and stands for its
//! star hull. The thesis takes endless unions; here they stop at a `largest` k. On samples of n
//! points, nothing above the level 1/n changes once that is n or more.
//!
//! ```
//! # use rademacher_localization::constructions::Union;
//! let profile = Union::gap(100)?.profile(100.try_into()?, 50.try_into()?, 7)?;
//! // The fixed point promises 1/4, but the minimiser's mean is near 1/n.
//! assert!((profile.fixed_point() - 0.25).abs() < 1e-12 && (profile.peak().level - 0.01).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod rearrangements;
mod union;

pub use rearrangements::Rearrangements;
pub use union::Union;
