//! What an algorithm must provide to get a random-subclass bound.

use rademacher_concentration::Delta;

/// The assumption of every bound that rests on a [`Size`].
pub(crate) const DECLARED: &str =
    "the subclass lies in a symmetric partner of the declared size, but for the declared chance";

/// How large the symmetric partner of a random subclass is.
///
/// The subclass depends on the sample. Its partner depends on the sample and an independent ghost
/// sample together, but not on the order of those points, and should contain the subclass. No one
/// sees the ghost sample, so what is declared here has to be proved. A closure from the number of
/// points to the logarithm of a growth function is a `Size` whose subclass never escapes.
pub trait Size {
    /// An upper bound on the logarithm of the number of distinct loss vectors that the partner has
    /// on `points` points, those of both samples. Infinity says that none is known for so many.
    fn ln_size(&self, points: u64) -> f64;

    /// An upper bound on the probability that the subclass is not inside its partner.
    fn escape(&self) -> f64 {
        0.0
    }
}

impl<F: Fn(u64) -> f64> Size for F {
    fn ln_size(&self, points: u64) -> f64 {
        self(points)
    }
}

/// A [`Size`] that is known for one number of points, and so for one ghost sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Declared {
    /// The number of points in both samples together.
    pub points: u64,
    /// See [`Size::ln_size`].
    pub ln_size: f64,
    /// See [`Size::escape`].
    pub escape: f64,
}

impl Size for Declared {
    fn ln_size(&self, points: u64) -> f64 {
        if points == self.points { self.ln_size } else { f64::INFINITY }
    }

    fn escape(&self) -> f64 {
        self.escape
    }
}

/// A map from a sample to a set of functions, and its symmetric partner (Philips 2005,
/// Definitions 4.2 and 4.4).
///
/// The bounds read only its [`Size`]. The rest lets a simulation list both sets on small samples
/// and so refute a wrong declaration.
pub trait RandomSubclass: Size + Sync {
    /// One example.
    type Point: Clone + Sync;

    /// The name of one function.
    type Member: Ord;

    /// The functions that the algorithm may return after seeing `sample`.
    fn subclass(&self, sample: &[Self::Point]) -> Vec<Self::Member>;

    /// The partner on the `points` of both samples. It must not depend on their order.
    fn partner(&self, points: &[Self::Point]) -> Vec<Self::Member>;

    /// The loss of `member` on `point`.
    fn loss(&self, member: &Self::Member, point: &Self::Point) -> f64;
}

/// δ/((k + 1)(k + 2)): the share of statement number `k` in a union over k = 0, 1, 2, …
///
/// The shares add up to δ, so `k` may be chosen after seeing the data.
///
/// ```
/// # use rademacher_concentration::Delta;
/// let tenth = rademacher_subclass::share(Delta::new(0.05)?, 10);
/// assert!((tenth.get() - 0.05 / 132.0).abs() < 1e-17);
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
#[must_use]
pub fn share(delta: Delta, k: u64) -> Delta {
    delta.split_ln(ln_shares(k))
}

/// ln((k + 1)(k + 2)): what [`share`] takes off ln δ.
pub(crate) fn ln_shares(k: u64) -> f64 {
    libm::log((k as f64 + 1.0) * (k as f64 + 2.0))
}
