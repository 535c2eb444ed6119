//! Star, convex and symmetric hulls, of a class or of one projection.

use std::f64::consts::LN_2;

use super::Base;
use crate::{Bracket, Class, Finite, Projection, Range, Result, SignBlock, Values};

/// The functions `a f` for `f` in a class and `0 ≤ a ≤ 1`.
///
/// The hull's range must fit a [`Range`]; if it does not, [`project`](Class::project) says so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StarHull<C>(pub C);

/// The convex combinations of the functions in a class. It has the same weighted suprema.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConvexHull<C>(pub C);

/// The functions `f` and `−f` for `f` in a class: its suprema are those of the class with the
/// absolute value inside. `ConvexHull(SymmetricHull(class))` is the absolutely convex hull.
///
/// If the class can be listed so can this: its members in order, then their negatives.
/// The hull's range must fit a [`Range`]; if it does not, [`project`](Class::project) says so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SymmetricHull<C>(pub C);

/// The [`StarHull`] of a projection.
///
/// # Errors
/// If its range, extended to 0, is too wide for a [`Range`].
pub fn star_hull(base: &dyn Projection) -> Result<impl Projection> {
    Hull::new(Base::Borrowed(base), Kind::Star)
}

/// The [`ConvexHull`] of a projection.
#[must_use]
pub fn convex_hull(base: &dyn Projection) -> impl Projection {
    Hull { base: Base::Borrowed(base), kind: Kind::Convex, values: Values::Within(base.values().range()) }
}

/// The [`SymmetricHull`] of a projection.
///
/// ```
/// # use rademacher_classes::{Projection, Range, Table, compose::symmetric_hull};
/// let table = Table::from_rows(2, &[0.0, 0.5, 1.0, 0.25], Range::UNIT)?;
/// assert_eq!(symmetric_hull(&table)?.maximize(&[1.0, -1.0], None).upper, 1.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
///
/// # Errors
/// If its range, made symmetric, is too wide for a [`Range`].
pub fn symmetric_hull(base: &dyn Projection) -> Result<impl Projection> {
    Hull::new(Base::Borrowed(base), Kind::Symmetric)
}

impl<X: ?Sized, C: Class<X>> Class<X> for StarHull<C> {
    fn values(&self) -> Values {
        Kind::Star.declared(self.0.values())
    }

    fn project<'a>(&'a self, sample: &'a X) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(Hull::new(Base::Owned(self.0.project(sample)?), Kind::Star)?))
    }

    fn entropy(&self, scale: f64) -> Option<f64> {
        // Cover the class at half the radius, and the factor a by steps of scale / magnitude.
        let factors = (self.0.values().range().magnitude() / scale).ceil().max(1.0);
        Some((self.0.entropy(scale / 2.0)? + libm::log(factors)) * (1.0 + 4.0 * f64::EPSILON))
    }
}

impl<X: ?Sized, C: Class<X>> Class<X> for ConvexHull<C> {
    fn values(&self) -> Values {
        Kind::Convex.declared(self.0.values())
    }

    fn project<'a>(&'a self, sample: &'a X) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(Hull::new(Base::Owned(self.0.project(sample)?), Kind::Convex)?))
    }
}

impl<X: ?Sized, C: Class<X>> Class<X> for SymmetricHull<C> {
    fn values(&self) -> Values {
        Kind::Symmetric.declared(self.0.values())
    }

    fn project<'a>(&'a self, sample: &'a X) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(Hull::new(Base::Owned(self.0.project(sample)?), Kind::Symmetric)?))
    }

    fn vc_dimension(&self) -> Option<u64> {
        // A union of two classes of dimension d misses a pattern on 2d + 2 points.
        let dimension = self.0.vc_dimension().filter(|_| self.values().are_two())?;
        dimension.checked_mul(2)?.checked_add(1)
    }

    fn ln_growth(&self, n: u64) -> Option<f64> {
        self.0.ln_growth(n).map(ln_doubled)
    }

    fn entropy(&self, scale: f64) -> Option<f64> {
        self.0.entropy(scale).map(ln_doubled)
    }
}

fn ln_doubled(ln_count: f64) -> f64 {
    (ln_count + LN_2) * (1.0 + 2.0 * f64::EPSILON)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Star,
    Convex,
    Symmetric,
}

impl Kind {
    fn values(self, base: Values) -> Result<Values> {
        let range = base.range();
        match self {
            Self::Star => Range::new(range.low().min(0.0), range.high().max(0.0)).map(Values::Within),
            Self::Convex => Ok(Values::Within(range)),
            Self::Symmetric if range.low() == -range.high() => Ok(base),
            Self::Symmetric => Range::new(-range.magnitude(), range.magnitude()).map(Values::Within),
        }
    }

    /// A hull whose range does not fit has no projection, so what it declares is never relied on.
    fn declared(self, base: Values) -> Values {
        self.values(base).unwrap_or(Values::Within(base.range()))
    }
}

struct Hull<'a> {
    base: Base<'a>,
    kind: Kind,
    values: Values,
}

impl<'a> Hull<'a> {
    fn new(base: Base<'a>, kind: Kind) -> Result<Self> {
        Ok(Self { values: kind.values(base.values())?, base, kind })
    }

    /// Turns suprema of the base into ours. `of_negatives` finds those of its negatives.
    fn widen(&self, out: &mut [Bracket], of_negatives: impl FnOnce(&mut [Bracket])) {
        let mut added = vec![Bracket::exact(0.0); out.len()];
        match self.kind {
            Kind::Convex => return,
            Kind::Star => {}
            Kind::Symmetric => of_negatives(&mut added),
        }
        out.iter_mut().zip(added).for_each(|(out, added)| *out = larger(*out, added));
    }

    fn listed(&self) -> &dyn Finite {
        self.base.as_finite().expect("a hull is handed out as finite only if its base is")
    }
}

fn larger(left: Bracket, right: Bracket) -> Bracket {
    Bracket { lower: left.lower.max(right.lower), upper: left.upper.max(right.upper) }
}

fn reversed(weights: &[f64]) -> Vec<f64> {
    weights.iter().map(|weight| -weight).collect()
}

fn negate(from: &[f64], out: &mut [f64]) {
    out.iter_mut().zip(from).for_each(|(out, value)| *out = 0.0 - value);
}

impl Projection for Hull<'_> {
    fn rows(&self) -> usize {
        self.base.rows()
    }

    fn values(&self) -> Values {
        self.values
    }

    fn maximize(&self, weights: &[f64], mut witness: Option<&mut [f64]>) -> Bracket {
        let base = self.base.maximize(weights, witness.as_deref_mut());
        // What the hull adds, and the negative of a member that attains it.
        let mut rival = witness.as_ref().map(|witness| vec![0.0; witness.len()]);
        let added = match self.kind {
            Kind::Convex => base,
            Kind::Star => Bracket::exact(0.0),
            Kind::Symmetric => self.base.maximize(&reversed(weights), rival.as_deref_mut()),
        };
        if let Some((witness, rival)) = witness.zip(rival).filter(|_| added.lower > base.lower) {
            negate(&rival, witness);
        }
        larger(base, added)
    }

    fn maximize_each(&self, weights: &[f64], out: &mut [Bracket]) {
        self.base.maximize_each(weights, out);
        self.widen(out, |added| self.base.maximize_each(&reversed(weights), added));
    }

    fn maximize_signs(&self, signs: &SignBlock, out: &mut [Bracket]) {
        self.base.maximize_signs(signs, out);
        self.widen(out, |added| self.base.maximize_signs(&signs.negated(), added));
    }

    fn largest_norm(&self) -> f64 {
        self.base.largest_norm()
    }

    fn as_finite(&self) -> Option<&dyn Finite> {
        (self.kind == Kind::Symmetric && self.base.as_finite().is_some()).then_some(self)
    }
}

impl Finite for Hull<'_> {
    fn members(&self) -> usize {
        2 * self.listed().members()
    }

    fn member(&self, index: usize, out: &mut [f64]) {
        let half = self.listed().members();
        self.listed().member(index % half, out);
        if index >= half {
            out.iter_mut().for_each(|value| *value = 0.0 - *value);
        }
    }

    fn sums(&self, weights: &[f64], out: &mut [f64]) {
        let (plain, negated) = out.split_at_mut(self.listed().members());
        self.listed().sums(weights, plain);
        negate(plain, negated);
    }

    fn signed_sums(&self, signs: &SignBlock, out: &mut [f64]) -> f64 {
        let half = self.listed().members();
        let error = self.listed().signed_sums(signs, &mut out[..half * signs.draws()]);
        for draw in (0..signs.draws()).rev() {
            out.copy_within(draw * half..(draw + 1) * half, 2 * draw * half);
            let (plain, negated) = out[2 * draw * half..][..2 * half].split_at_mut(half);
            negate(plain, negated);
        }
        error
    }
}
