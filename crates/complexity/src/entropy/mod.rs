//! Bounds on covering numbers that hold on every sample, and the averages they imply.

mod chain;

use std::f64::consts::{E, LN_2};
use std::num::NonZeroU64;
use std::sync::Arc;

use rademacher_classes::Class;
use rademacher_concentration::round::{down, up};
use rademacher_concentration::{Range, check};

pub use chain::Chain;
pub(crate) use chain::scales;

use crate::{Error, Result, links};

/// A function H with H(u) ≥ ln N(u), where N(u) is the fewest closed balls of radius u that cover
/// a class in L2 of the sample. It must hold on every sample that it is used for.
///
/// Start from a growth law or from what a class declares, and derive the entropy of related classes:
///
/// ```
/// # use rademacher_complexity::entropy::Entropy;
/// let hypotheses = Entropy::polynomial(1.0, 1.0)?;
/// assert!((hypotheses.loss(2.0)?.at(0.01) - 200.0).abs() < 1e-9);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
///
/// [`ellipsoid`](crate::ellipsoid) has the entropy of linear classes and kernels.
#[derive(Clone)]
pub struct Entropy<'a> {
    bound: Arc<dyn Fn(f64) -> f64 + Send + Sync + 'a>,
    /// Whether it bounds packings too, which shortens the links of a chain.
    packs: bool,
}

impl std::fmt::Debug for Entropy<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Entropy").field("packs", &self.packs).finish_non_exhaustive()
    }
}

impl<'a> Entropy<'a> {
    /// Any bound on the logarithm of the covering number at a radius. Centres may lie anywhere.
    pub fn covering(bound: impl Fn(f64) -> f64 + Send + Sync + 'a) -> Self {
        Self { bound: Arc::new(bound), packs: false }
    }

    /// Any bound on the logarithm of the most members that are pairwise more than a distance apart.
    pub fn packing(bound: impl Fn(f64) -> f64 + Send + Sync + 'a) -> Self {
        Self { bound: Arc::new(bound), packs: true }
    }

    /// H(`scale`), rounded up. It is at least 0, and infinite where nothing is known, which
    /// includes any scale that is negative or NaN.
    #[must_use]
    pub fn at(&self, scale: f64) -> f64 {
        if scale >= 0.0 { up((self.bound)(down(scale))).max(0.0) } else { f64::INFINITY }
    }

    /// A class with at most exp(`ln_count`) members.
    ///
    /// # Errors
    /// If `ln_count` is negative or not finite.
    pub fn finite(ln_count: f64) -> Result<Self> {
        check::non_negative("the logarithm of the count", ln_count)?;
        Ok(Self::packing(move |_| ln_count))
    }

    /// H(u) = d ln^p(γ/u), the law of parametric classes (Mendelson 2002, Lemma 2.3).
    ///
    /// # Errors
    /// Unless all three are above 0.
    pub fn logarithmic(d: f64, gamma: f64, p: f64) -> Result<Self> {
        check::positive("d", d)?;
        check_law(gamma, p)?;
        Ok(Self::covering(move |u| d * libm::pow(up(libm::log((gamma / u).max(1.0))), p)))
    }

    /// H(u) = γ u^−p (Mendelson 2002, Lemma 2.5). Here p may be 2 or more.
    ///
    /// # Errors
    /// Unless both are above 0.
    pub fn polynomial(gamma: f64, p: f64) -> Result<Self> {
        check_law(gamma, p)?;
        Ok(Self::covering(move |u| gamma * libm::pow(u, -p)))
    }

    /// H(u) = γ u^−p ln²(2/u), the law that a polynomial fat-shattering dimension gives
    /// (Mendelson 2002, Lemma 2.6). It is 0 from u = 2 on.
    ///
    /// # Errors
    /// Unless both are above 0.
    pub fn polynomial_log(gamma: f64, p: f64) -> Result<Self> {
        check_law(gamma, p)?;
        Ok(Self::covering(move |u| gamma * libm::pow(u, -p) * libm::log((2.0 / u).max(1.0)).powi(2)))
    }

    /// A 0/1 class of this VC dimension, by [`links::haussler`] (Mendelson 2002, Theorem 1.5).
    #[must_use]
    pub fn vc(dimension: u64) -> Self {
        Self::packing(move |u| links::haussler(dimension, 2.0, u).unwrap_or(f64::INFINITY))
    }

    /// A class with values in `range` whose fat-shattering dimension at each scale is at most
    /// `fat`, on samples of at most `n` points. It holds in every Lp, and it is very loose.
    ///
    /// With d = min(n, fat(u/4)) and L = ⌊2 width/u⌋ + 1, H(u) = ln 2 + ⌈d log₂(e n L/d)⌉ ln(n L²)
    /// (Alon, Ben-David, Cesa-Bianchi and Haussler 1997, for Philips 2005, Theorem 2.27). The
    /// dimensions of smooth functions and of functions of bounded variation are in
    /// [`rademacher_classes::real`].
    pub fn from_fat_dimension(
        n: NonZeroU64,
        range: Range,
        fat: impl Fn(f64) -> f64 + Send + Sync + 'a,
    ) -> Self {
        Self::packing(move |u| fat_entropy(n, range, fat(u / 4.0), u))
    }

    /// The functions from an interval of length 1 into `range` with
    /// |f(s) − f(t)| ≤ `constant` |s − t|^`exponent`. It holds in every Lp.
    ///
    /// H(u) = ln(⌊width/u⌋ + 1) + (m − 1) ln 3, with m = ⌈(2 `constant`/u)^(1/`exponent`)/2⌉ cells
    /// (after Kolmogorov and Tikhomirov 1959).
    ///
    /// # Errors
    /// Unless `constant` and `exponent` are above 0.
    pub fn hoelder(constant: f64, exponent: f64, range: Range) -> Result<Self> {
        check::positive("the Hoelder constant", constant)?;
        check::positive("the Hoelder exponent", exponent)?;
        Ok(Self::covering(move |u| {
            let cells = (libm::pow(2.0 * constant / u, exponent.recip()) / 2.0).ceil().max(1.0);
            libm::log1p((range.width() / u).floor()) + (cells - 1.0) * libm::log(3.0)
        }))
    }

    /// The functions from a line into `range` whose total variation is at most `variation`, on
    /// samples of at most `n` points. Monotone functions have the width of the range as their variation.
    ///
    /// A staircase with at most k = ⌊`variation`/u⌋ + 1 steps of ±u stays within u of such a
    /// function, so H(u) = ln(⌊width/u⌋ + 1) + k ln(1 + 2n/k) + 2n ln(1 + k/(2n)). It holds in every Lp.
    ///
    /// # Errors
    /// If `variation` is negative or not finite.
    pub fn bounded_variation(n: NonZeroU64, range: Range, variation: f64) -> Result<Self> {
        check::non_negative("the variation", variation)?;
        Ok(Self::covering(move |u| {
            let (steps, places) = ((variation / u).floor() + 1.0, 2.0 * n.get() as f64);
            let choices = steps * libm::log1p(places / steps) + places * libm::log1p(steps / places);
            libm::log1p((range.width() / u).floor()) + choices
        }))
    }

    /// The least of the bounds that follow from what `class` declares, on samples of at most `n` points.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if it declares nothing.
    pub fn declared<X: ?Sized, C: Class<X> + ?Sized>(class: &'a C, n: NonZeroU64) -> Result<Self> {
        let (values, growth) = (class.values(), class.ln_growth(n.get()));
        let (range, width) = (values.range(), values.range().width());
        if growth.is_none() && class.entropy(width).is_none() && class.fat_dimension(width).is_none() {
            let needs = "a class that declares its growth, its entropy or a dimension";
            return Err(Error::Unsupported { method: "a bound from entropy", needs });
        }
        let haussler = class.vc_dimension().filter(|_| values.are_two()).map(Self::vc);
        // A cover at half the distance bounds a packing, but used so it is the weaker bound.
        let packs = growth.is_some() || class.entropy(width).is_none();
        let bound = move |u: f64| {
            let positive = (u > 0.0).then_some(u);
            let bounds = [
                growth,
                haussler.as_ref().map(|haussler| haussler.at(u / width)),
                positive.and_then(|u| class.entropy(if packs { u / 2.0 } else { u })),
                positive
                    .and_then(|u| class.fat_dimension(u / 4.0))
                    .map(|fat| fat_entropy(n, range, fat as f64, u)),
            ];
            bounds.into_iter().flatten().fold(f64::INFINITY, f64::min)
        };
        Ok(Self { bound: Arc::new(bound), packs })
    }

    /// The class after each coordinate has passed through a `lipschitz`-Lipschitz map: H(u/`lipschitz`).
    /// That covers multiplying the class by a constant.
    ///
    /// # Errors
    /// Unless `lipschitz` is above 0.
    pub fn lipschitz(&self, lipschitz: f64) -> Result<Self> {
        check::positive("the Lipschitz constant", lipschitz)?;
        let base = self.clone();
        Ok(Self { bound: Arc::new(move |u| base.at(u / lipschitz)), packs: self.packs })
    }

    /// The losses |g − Y|^q, or their excess over one fixed loss, of hypotheses with |g − Y| ≤ 1:
    /// H(u/q) (Mendelson 2002, Lemma 1.2).
    ///
    /// # Errors
    /// Unless `q` is at least 1.
    pub fn loss(&self, q: f64) -> Result<Self> {
        self.lipschitz(check::parameter("q", q, q >= 1.0, "finite and at least 1")?)
    }

    /// The class together with its negatives: H + ln 2. Its averages are those of the class with
    /// the absolute value inside.
    #[must_use]
    pub fn symmetric(&self) -> Self {
        let base = self.clone();
        Self { bound: Arc::new(move |u| base.at(u) + LN_2), packs: self.packs }
    }

    /// The functions t f with 0 ≤ t ≤ 1, for a class with |f| ≤ `magnitude`: the least of
    /// H(w u) + ln ⌈`magnitude`/(2 (1 − w) u)⌉ over some 0 ≤ w < 1 (Mendelson 2002, Lemmas 4.6 to 4.8).
    ///
    /// # Errors
    /// Unless `magnitude` is above 0.
    pub fn star_hull(&self, magnitude: f64) -> Result<Self> {
        Ok(self.with_parameter(check::positive("the magnitude", magnitude)?))
    }

    /// The functions f + b with |b| ≤ `offset`: the least of H(w u) + ln ⌈`offset`/((1 − w) u)⌉
    /// over some 0 ≤ w < 1 (Mendelson 2002, Corollary 6.5).
    ///
    /// # Errors
    /// Unless `offset` is above 0.
    pub fn with_offset(&self, offset: f64) -> Result<Self> {
        Ok(self.with_parameter(2.0 * check::positive("the offset", offset)?))
    }

    /// Adds one parameter that moves a function along a path of this `length`.
    fn with_parameter(&self, length: f64) -> Self {
        let base = self.clone();
        Self::covering(move |u| {
            let split = |w: f64| base.at(w * u) + libm::log((length / (2.0 * (1.0 - w) * u)).ceil().max(1.0));
            [0.0, 0.5, 0.75, 0.9, 0.98, 0.999].map(split).into_iter().fold(f64::INFINITY, f64::min)
        })
    }
}

fn check_law(gamma: f64, p: f64) -> Result<()> {
    check::positive("gamma", gamma)?;
    check::positive("p", p).map(drop)
}

fn fat_entropy(n: NonZeroU64, range: Range, fat: f64, scale: f64) -> f64 {
    let n = n.get() as f64;
    let (d, levels) = (fat.min(n).floor(), (2.0 * range.width() / scale).floor() + 1.0);
    if d == 0.0 {
        0.0
    } else {
        LN_2 + up(d * libm::log2(E * n * levels / d)).ceil() * libm::log(n * levels * levels)
    }
}
