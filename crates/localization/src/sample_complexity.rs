//! Excess risk and sample size before any data, from the global size of a class (Mendelson 2002,
//! sections 3 to 6).
//!
//! A [`Problem`] says what is known of the target, and [`Hypotheses`] how large the class is.
//!
//! | hypotheses | rows for an excess risk ε, proper or improper |
//! |---|---|
//! | entropy γ u^−p, p < 2 | of order ε^−(1 + p/2) |
//! | VC dimension d, proper | of order (d/ε) ln(1/ε) |
//! | kernel eigenvalues j^−(1 + α) | of order ε^−(1 + 1/(1 + α)) |
//! | any with p < 2, [agnostic](Problem::agnostic) | of order ε^−2 |
//!
//! Where no constant is known there is only a rate: [`sample_size_from_fat`] and
//! [`convex_hull_sample_size`].

use std::num::NonZeroU64;

use rademacher_complexity::ellipsoid::{Decay, kernel_local_rademacher_abs};
use rademacher_complexity::entropy::{Chain, Entropy};
pub use rademacher_complexity::rates::{convex_hull_sample_size, sample_size_from_fat};
use rademacher_complexity::{links, uniform};
use rademacher_concentration::{
    Delta, Error, Guarantee, IID, Range, Result, Theorem, check, least_sample_size, round, search, talagrand,
};

use crate::{Bernstein, FIXED_CLASS};

const SIZE: &str = "the class is as small as declared, every |g - y| is within the stated reach, and some member has the least risk";
const PROPER: Theorem = Theorem {
    name: "entropy-proper",
    source: "docs/math/localization.md, after Mendelson (2002), Theorems 4.1 and 5.1",
    assumptions: &[IID, FIXED_CLASS, SIZE, "the labels are the values of a member of the class"],
};
const IMPROPER: Theorem = Theorem {
    name: "entropy-improper",
    source: "docs/math/localization.md, after Mendelson (2002), Theorem 4.2",
    assumptions: &[IID, FIXED_CLASS, SIZE, "the class is convex"],
};
const BERNSTEIN: Theorem = Theorem {
    name: "entropy-bernstein",
    source: "docs/math/localization.md, after Mendelson (2002), Lemma 4.4",
    assumptions: &[IID, FIXED_CLASS, SIZE, "the excess losses meet the stated Bernstein condition"],
};
const AGNOSTIC: Theorem = Theorem {
    name: "entropy-agnostic",
    source: "Philips (2005), Theorems 2.28 and A.2",
    assumptions: &[IID, FIXED_CLASS, SIZE],
};

/// How large a class of hypotheses is, in the units of its predictions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Hypotheses<'a> {
    /// Any entropy bound: a growth law, a finite class, smooth functions ([`Entropy::hoelder`]), or
    /// a kernel machine with an offset ([`kernel_entropy`](rademacher_complexity::ellipsoid::kernel_entropy)).
    Entropy(Entropy<'a>),
    /// Classifiers with the values 0 and 1 and this VC dimension. Use q = 1 and a reach of 1.
    Vc(u64),
    /// The convex hull of such a class. Its number is of order ε^−2, since the faster
    /// [`convex_hull_sample_size`] has no known constant.
    VcHull(u64),
    /// A class whose expected Rademacher average is at most this constant over √n. For a ball of a
    /// kernel, the largest value of its functions serves.
    RootN(f64),
    /// Functions from a line into `range`, of at most this total `variation`.
    Variation {
        /// The largest total variation.
        variation: f64,
        /// The values.
        range: Range,
    },
    /// A ball in the Hilbert space of a kernel. The fast rate needs q = 2.
    Kernel {
        /// Bounds on the eigenvalues under the true law of the inputs. A Gram matrix's will not do.
        eigenvalues: Decay,
        /// The largest norm.
        radius: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    Proper,
    /// With B, in units where the reach is 1.
    Convex(f64),
    Bernstein(f64),
    Agnostic,
}

/// Empirical minimisation of the loss |g − y|^q, where every |g − y| is at most a `reach`.
///
/// # Statement
/// With probability at least 1 − δ, every empirical minimiser has a risk within
/// [`excess`](Self::excess) of the least in the class. That is the least ε at which Talagrand's
/// inequality, with the local Rademacher average at the second moment Bε, rules out an excess of ε.
/// A simpler bound is used where it is smaller, which costs nothing, as neither depends on the data.
///
/// # Conditions
/// The examples are i.i.d., and the class is fixed and as small as its [`Hypotheses`] say.
///
/// # Source
/// Mendelson (2002), Theorems 4.1 and 4.2, with the constants of `docs/math/localization.md`.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_localization::sample_complexity::{Hypotheses, Problem};
/// let (problem, delta) = (Problem::proper(1.0, 1.0)?, Delta::new(0.05)?);
/// let risk = problem.excess(&Hypotheses::Vc(10), 1_000_000.try_into()?, delta)?;
/// assert!((risk.value() - 0.000_39).abs() < 0.000_01);
/// assert!(problem.sample_size(&Hypotheses::Vc(10), 0.000_4, delta)?.get() < 1_000_000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    target: Target,
    q: f64,
    reach: f64,
    losses: Range,
    slack: f64,
}

impl Problem {
    /// Nothing is known of the labels, and the class need not be convex.
    ///
    /// # Errors
    /// Unless `q` is at least 1, `reach` is above 0, and `reach`^q fits a [`Range`].
    pub fn agnostic(q: f64, reach: f64) -> Result<Self> {
        check::parameter("the exponent q", q, q >= 1.0, "finite and at least 1")?;
        let losses = Range::new(0.0, libm::pow(check::positive("the largest |g - y|", reach)?, q))?;
        Ok(Self { target: Target::Agnostic, q, reach, losses, slack: 0.0 })
    }

    /// The labels are the values of a member of the class, with no noise (Theorem 4.1).
    ///
    /// # Errors
    /// As [`agnostic`](Self::agnostic).
    pub fn proper(q: f64, reach: f64) -> Result<Self> {
        Ok(Self { target: Target::Proper, ..Self::agnostic(q, reach)? })
    }

    /// The labels are arbitrary, and the class is convex (Theorem 4.2).
    ///
    /// # Errors
    /// As [`agnostic`](Self::agnostic), or unless `q` is above 1.
    pub fn improper(q: f64, reach: f64) -> Result<Self> {
        Ok(Self {
            target: Target::Convex(Bernstein::convex(q, 1.0)?.constant()),
            ..Self::agnostic(q, reach)?
        })
    }

    /// The excess losses meet a Bernstein condition with β = 1, such as [`Bernstein::low_noise`].
    ///
    /// # Errors
    /// As [`agnostic`](Self::agnostic), or unless β is 1.
    pub fn bernstein(q: f64, reach: f64, bernstein: Bernstein) -> Result<Self> {
        check::parameter("the Bernstein exponent", bernstein.exponent(), bernstein.exponent() == 1.0, "1")?;
        let problem = Self::agnostic(q, reach)?;
        Ok(Self { target: Target::Bernstein(bernstein.constant() / problem.losses.high()), ..problem })
    }

    /// Covers approximate minimisers too: those whose mean loss is within `slack` times the bound
    /// of the least. Mendelson takes 1/2.
    ///
    /// # Errors
    /// Unless `0 ≤ slack < 1`.
    pub fn with_slack(self, slack: f64) -> Result<Self> {
        check::parameter("the slack", slack, (0.0..1.0).contains(&slack), "at least 0 and below 1")?;
        Ok(Self { slack, ..self })
    }

    /// The excess risk after `n` examples.
    ///
    /// # Errors
    /// If a number in `hypotheses` is out of its domain, or a VC class is said to be convex.
    pub fn excess(&self, hypotheses: &Hypotheses, n: NonZeroU64, delta: Delta) -> Result<Guarantee> {
        let theorem = match self.target {
            Target::Proper => &PROPER,
            Target::Convex(_) => &IMPROPER,
            Target::Bernstein(_) => &BERNSTEIN,
            Target::Agnostic => &AGNOSTIC,
        };
        let share = search::bisect(1.0, 1e-30, self.test(hypotheses, n, delta)?);
        Ok(Guarantee::upper(round::up(share * self.losses.high()), delta, theorem).within(self.losses))
    }

    /// A number of examples at which the excess risk is at most `excess`: the least, unless the
    /// bound fails to fall steadily.
    ///
    /// # Errors
    /// As [`excess`](Self::excess), unless `excess` is above 0, or if 2⁵³ examples are too few.
    pub fn sample_size(&self, hypotheses: &Hypotheses, excess: f64, delta: Delta) -> Result<NonZeroU64> {
        let share = check::positive("the target excess risk", excess)? / self.losses.high();
        let passes =
            |n| self.test(hypotheses, n, delta).map(|test| share >= 1.0 || test(share * (1.0 - 1e-12)));
        passes(NonZeroU64::MIN)?;
        least_sample_size(|n| passes(n) == Ok(true))
    }

    /// Whether an excess risk is ruled out, in units where the reach is 1.
    fn test<'a>(
        &self,
        hypotheses: &'a Hypotheses<'a>,
        n: NonZeroU64,
        delta: Delta,
    ) -> Result<impl Fn(f64) -> bool + use<'a>> {
        let Self { target, q, reach, slack, .. } = *self;
        let chained = |entropy: Entropy<'a>| -> Result<_> {
            let entropy = entropy.lipschitz(reach.recip())?;
            Ok((Chain::new(&entropy, n, 1.0)?.average(1.0), Some(entropy.loss(q)?)))
        };
        // The Rademacher average of the whole class, and the entropy of its losses.
        let (average, entropy) = match *hypotheses {
            Hypotheses::Entropy(ref entropy) => chained(entropy.clone())?,
            Hypotheses::Variation { variation, range } => {
                chained(Entropy::bounded_variation(n, range, variation)?)?
            }
            Hypotheses::Vc(_) if matches!(target, Target::Convex(_)) => {
                let needs = "a convex class: use the hull of the VC class, or the agnostic bound";
                return Err(Error::Unsupported { method: "the improper bound", needs });
            }
            Hypotheses::Vc(dimension) => {
                (links::vc_average(n, dimension) / reach, chained(Entropy::vc(dimension))?.1)
            }
            Hypotheses::RootN(constant) => (
                round::up(check::non_negative("the constant", constant)? / reach / (n.get() as f64).sqrt()),
                None,
            ),
            Hypotheses::VcHull(dimension) => (links::vc_average(n, dimension) / reach, None),
            Hypotheses::Kernel { ref eigenvalues, radius } => {
                let radius = check::positive("the radius", radius)? / reach;
                (kernel_local_rademacher_abs(eigenvalues, n, 1e100, radius)?, None)
            }
        };
        let mut simple = round::up(
            uniform::from_expected(n, Range::SIGNED_UNIT, q * average, delta)?.value() / (1.0 - slack),
        );
        if let (Hypotheses::Vc(dimension), Target::Proper, 0.0) = (hypotheses, target, slack) {
            simple = simple.min(uniform::consistent_risk(n, *dimension, delta).value() / self.losses.high());
        }
        let (constant, below) = match target {
            Target::Proper => (1.0, 0.0),
            Target::Convex(constant) | Target::Bernstein(constant) => (constant, 1.0),
            Target::Agnostic => (f64::INFINITY, 1.0),
        };
        let chain = match (entropy, target) {
            (None, _) | (_, Target::Agnostic) => None,
            (Some(entropy), Target::Convex(_)) => Some(Chain::new(&entropy, n, 1.0)?),
            (Some(entropy), _) => Some(Chain::new(&entropy.star_hull(1.0)?, n, 1.0)?),
        };
        let local = move |share: f64| match (hypotheses, &chain, target) {
            // Within an excess ε of the best, a member of a ball is within √ε of it.
            (Hypotheses::Kernel { eigenvalues, radius }, _, Target::Proper | Target::Convex(_))
                if q == 2.0 =>
            {
                kernel_local_rademacher_abs(eigenvalues, n, share, 2.0 * radius / reach)
                    .ok()
                    .map(|average| 2.0 * average)
            }
            (_, chain, _) => chain.as_ref().map(|chain| chain.local_rademacher(constant * share)),
        };
        Ok(move |share: f64| {
            let average = local(share).map_or(q * average, |local| local.min(q * average));
            share >= simple
                || talagrand::upper(n, 2.0 * average, constant * share, below + share, delta)
                    < (1.0 - slack) * share
        })
    }
}
