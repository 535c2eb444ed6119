//! The experiments of `cargo xtask reproduce`: one file each, listed in its part's `mod.rs`.

mod certificate;
mod complexity;
mod concentration;
mod entropy;
mod extending;
mod localization;
mod subclass;

use crate::reproduce::Experiment;

/// The parts of the page, in order.
pub(crate) const PARTS: &[(&str, &[Experiment])] = &[
    ("Concentration (Philips, chapter 3)", concentration::ALL),
    ("Complexity measures (Philips, chapter 2 and appendix A)", complexity::ALL),
    ("Random subclasses (Philips, chapter 4)", subclass::ALL),
    ("Localization (Philips, chapter 5 and appendix B)", localization::ALL),
    ("Global entropy (Mendelson)", entropy::ALL),
    ("The best of M candidates", certificate::ALL),
    ("Adding a class", extending::ALL),
];
