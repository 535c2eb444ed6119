//! What a function class must provide for the rest of the stack to work on it.

use std::f64::consts::LN_2;

use rademacher_concentration::{binomial, vector};
use serde::Serialize;

use crate::{Range, Result, SignBlock, Table};

/// The values that the functions of a class can take.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Values {
    /// Only the two ends of the range.
    Two(Range),
    /// Anything in the range.
    Within(Range),
}

impl Values {
    /// Only 0 and 1.
    pub const BINARY: Self = Self::Two(Range::UNIT);

    /// The range that holds every value.
    #[must_use]
    pub fn range(self) -> Range {
        match self {
            Self::Two(range) | Self::Within(range) => range,
        }
    }

    /// Whether there are only two values.
    #[must_use]
    pub fn are_two(self) -> bool {
        matches!(self, Self::Two(_))
    }
}

/// Two numbers that a quantity surely lies between. They are equal when it is known exactly,
/// which means up to the rounding of a sum in `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Bracket {
    /// The quantity is at least this.
    pub lower: f64,
    /// The quantity is at most this.
    pub upper: f64,
}

impl Bracket {
    /// A quantity known exactly.
    #[must_use]
    pub fn exact(value: f64) -> Self {
        Self { lower: value, upper: value }
    }

    /// `value`, give or take `error`.
    #[must_use]
    pub fn around(value: f64, error: f64) -> Self {
        Self { lower: value - error, upper: value + error }
    }

    /// Halfway between the ends.
    #[must_use]
    pub fn middle(self) -> f64 {
        self.lower.midpoint(self.upper)
    }
}

/// A class of functions, as it exists before any sample. `X` is a whole sample of inputs.
///
/// What a class declares must hold on every sample, since guarantees rest on it.
pub trait Class<X: ?Sized>: Send + Sync {
    /// The values that its functions take.
    fn values(&self) -> Values;

    /// The class as seen on `sample`. Work that does not depend on the weights, such as
    /// sorting, is done here once.
    ///
    /// # Errors
    /// If the sample is not in the domain of the class.
    fn project<'a>(&'a self, sample: &'a X) -> Result<Box<dyn Projection + 'a>>;

    /// An upper bound on the VC dimension of a two-valued class.
    fn vc_dimension(&self) -> Option<u64> {
        None
    }

    /// An upper bound on the logarithm of the number of distinct value vectors on any `n` points.
    /// By default it follows from the VC dimension, by the Sauer–Shelah lemma.
    fn ln_growth(&self, n: u64) -> Option<f64> {
        self.vc_dimension().map(|dimension| ln_sauer_sum(n, dimension))
    }

    /// An upper bound on the fat-shattering dimension, with a margin of `scale` on each side.
    fn fat_dimension(&self, _scale: f64) -> Option<u64> {
        None
    }

    /// An upper bound on the logarithm of the L2 covering number at radius `scale`, on any sample.
    fn entropy(&self, _scale: f64) -> Option<f64> {
        None
    }
}

/// A class of functions seen on one sample: its coordinate projection.
///
/// These methods are the inner loop of everything above, so they do not check their arguments:
/// weights are finite, and every slice has the length stated. They may panic otherwise.
pub trait Projection: Send + Sync {
    /// The number of points in the sample, at least 1.
    fn rows(&self) -> usize;

    /// The values that the functions take: those of the class.
    fn values(&self) -> Values;

    /// Brackets `sup_f Σ wᵢ f(xᵢ)` (a sum, with no absolute value) and, if asked, writes the
    /// values of a member that attains `lower`. Both slices have one entry for each row.
    ///
    /// A local search may raise `lower` only: guarantees are built from `upper`.
    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket;

    /// Brackets the same supremum for several weight vectors, given one after another, into one
    /// entry of `out` each. On a large sample, a fast kernel may return wider brackets.
    fn maximize_each(&self, weights: &[f64], out: &mut [Bracket]) {
        for (weights, out) in weights.chunks_exact(self.rows()).zip(out) {
            *out = self.maximize(weights, None);
        }
    }

    /// Brackets the same supremum for each draw of signs, into one entry of `out` each. A fast
    /// kernel may return a wider bracket than [`maximize`](Self::maximize) does.
    fn maximize_signs(&self, signs: &SignBlock, out: &mut [Bracket]) {
        let mut weights = vec![0.0; self.rows()];
        for (draw, out) in out.iter_mut().enumerate() {
            signs.unpack(draw, &mut weights);
            *out = self.maximize(&weights, None);
        }
    }

    /// An upper bound on `sup_f sqrt((1/n) Σ f(xᵢ)²)`. By default, the largest absolute value.
    fn largest_norm(&self) -> f64 {
        self.values().range().magnitude()
    }

    /// The members one by one, if they can be listed.
    fn as_finite(&self) -> Option<&dyn Finite> {
        None
    }
}

/// A projection whose members can be listed. Two of them may be equal.
pub trait Finite: Projection {
    /// The number of members, at least 1.
    fn members(&self) -> usize;

    /// Writes the values of one member, one for each row.
    fn member(&self, index: usize, out: &mut [f64]);

    /// The members as a table, if that is how they are stored.
    fn as_table(&self) -> Option<&Table> {
        None
    }

    /// Writes `Σ wᵢ f(xᵢ)` for every member.
    fn sums(&self, weights: &[f64], out: &mut [f64]) {
        let mut values = vec![0.0; self.rows()];
        for (index, out) in out.iter_mut().enumerate() {
            self.member(index, &mut values);
            *out = vector::dot(&values, weights);
        }
    }

    /// Writes the sums of every member under every draw of signs, one draw after another, and
    /// returns a bound on the absolute error of each sum: 0 unless a fast kernel rounds.
    fn signed_sums(&self, signs: &SignBlock, out: &mut [f64]) -> f64 {
        let mut weights = vec![0.0; self.rows()];
        for (draw, out) in out.chunks_exact_mut(self.members()).enumerate() {
            signs.unpack(draw, &mut weights);
            self.sums(&weights, out);
        }
        0.0
    }

    /// The exact largest sum in each band of members under each draw of signs, one band after another,
    /// if there is a faster way than listing them. Member `j` is in band `band_of[j]` of `bands`, and
    /// no band is empty.
    fn signed_maxima(&self, _signs: &SignBlock, _band_of: &[u32], _bands: usize) -> Option<Vec<f64>> {
        None
    }
}

/// ln of C(n, 0) + … + C(n, d): the most patterns that a class of VC dimension `d` can have on
/// `n` points (Sauer 1972; Shelah 1972; Philips 2005, Theorem 2.9). It is rounded up.
///
/// ```
/// # use rademacher_classes::ln_sauer_sum;
/// assert!((ln_sauer_sum(1_000, 1) - 1_001_f64.ln()).abs() < 1e-12);
/// ```
#[must_use]
pub fn ln_sauer_sum(n: u64, d: u64) -> f64 {
    let everything = n as f64 * LN_2;
    let ln_sum = if d >= n {
        everything
    } else if d <= n / 4 {
        // The terms fall by a factor of 3 or more, and no n ln 2 has to cancel.
        let ratios = (d.saturating_sub(40)..d).map(|i| (i + 1) as f64 / (n - i) as f64);
        binomial::ln_choose(n, d) + libm::log(ratios.fold(1.0, |sum, ratio| 1.0 + ratio * sum))
    } else {
        everything + binomial::ln_cdf(n, d, 0.5).unwrap_or(0.0)
    };
    ln_sum * (1.0 + 32.0 * f64::EPSILON)
}
