//! Each bound against its formula, written out afresh from its statement.
//!
//! No range here has a width or a magnitude of 1, where a wrong power of it would not show.

use std::f64::consts::{E, LN_2, TAU};

use approx::assert_relative_eq;
use rademacher_classes::{Bracket, Class, Finite, Projection, Range, SignBlock, Table, Values};
use rademacher_complexity::averages::{Sampler, rademacher_exact};
use rademacher_complexity::cover::{Curve, Norm};
use rademacher_complexity::ellipsoid::{Decay, fat_dimension_with_offset, kernel_local_rademacher_abs};
use rademacher_complexity::entropy::Entropy;
use rademacher_complexity::{links, uniform, variance};
use rademacher_concentration::{Guarantee, Result, Side, kl};

use crate::common::{delta, dot, largest, mapped, norm, rademacher, size, table, vectors};

/// The bound is `value`, or vacuous at `most` if that is less.
#[track_caller]
fn assert_upper(found: Guarantee, value: f64, most: f64) {
    assert_eq!((found.side(), found.is_vacuous()), (Side::Upper, value >= most));
    assert_relative_eq!(found.value(), value.min(most), max_relative = 1e-9);
}

/// A table whose suprema are known only from 0.1 below to 0.3 above.
struct Bracketed(Table);

impl Projection for Bracketed {
    fn rows(&self) -> usize {
        self.0.rows()
    }

    fn values(&self) -> Values {
        Projection::values(&self.0)
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let sum = self.0.maximize(weights, witness).middle();
        Bracket { lower: sum - 0.1, upper: sum + 0.3 }
    }

    fn largest_norm(&self) -> f64 {
        self.0.largest_norm()
    }
}

#[test]
fn bracketed_averages_and_their_deviations_take_the_safe_ends() -> Result<()> {
    let (members, x) = (vectors(1, 6, 10, |u| 1.0 + u), 2_f64.ln());
    let class = Bracketed(table(&members, Range::new(0.0, 10.0)?));
    let (exact, average) = (rademacher_exact(&class)?, rademacher(&members));
    assert_relative_eq!(exact.upper(delta(0.5)).value(), average + 0.03, max_relative = 1e-9);
    assert_relative_eq!(exact.lower(delta(0.5)).value(), average - 0.01, max_relative = 1e-9);
    let radius = |widening: f64| 10.0 * (2.0 * x / 10.0 * widening).sqrt();
    assert_upper(uniform::from_average(&exact, delta(0.5))?, 2.0 * (average + 0.03) + radius(1.0), 10.0);

    // The centre is the least mean that the brackets allow.
    let centre = -largest(members.iter().map(|f| -f.iter().sum::<f64>() / 10.0)) - 0.03;
    let square = largest(members.iter().map(|f| norm(f))).powi(2) - centre * centre;
    assert_relative_eq!(variance::largest(&class), square, max_relative = 1e-9);
    let (centred, signs) = (mapped(&members, |value| value - centre), SignBlock::random(10, 0..200, 7));
    let supremum = |signs: &[f64]| largest(centred.iter().map(|f| dot(f, signs) / 10.0));
    let suprema: Vec<f64> = signs.weights(0..200).chunks(10).map(supremum).collect();
    let mean = suprema.iter().sum::<f64>() / 200.0;
    let spread = suprema.iter().map(|one| (one - mean).powi(2)).sum::<f64>() / 199.0;
    let (sampled, error) =
        (Sampler::rademacher(&class, 7)?.draw(size(200))?, 2.0 * (square * x / 2e3).sqrt());
    assert_upper(sampled.upper(delta(0.5)), mean + 0.03 + error, f64::INFINITY);
    assert_relative_eq!(sampled.lower(delta(0.5)).value(), mean - 0.01 - error, max_relative = 1e-9);
    let standard_error = sampled.estimate().standard_error.unwrap();
    assert_relative_eq!(standard_error, (spread / 200.0).sqrt(), max_relative = 1e-9);
    assert_upper(uniform::from_average(&sampled, delta(0.5))?, 2.0 * (mean + 0.03) + radius(1.005), 10.0);

    let (tiny, range) = (delta(1e-30), class.0.range());
    for (found, most) in [
        (exact.expected_upper(tiny)?, 5.0),
        (uniform::from_average(&exact, tiny)?, 10.0),
        (uniform::from_average_and_variance(&class, &exact, tiny)?, 10.0),
        (uniform::from_expected(size(10), range, 0.0, tiny)?, 10.0),
        (uniform::from_expected_and_variance(size(10), range, 0.0, 1.0, tiny)?, 10.0),
        (uniform::consistent_risk(size(10), 1, tiny), 1.0),
    ] {
        assert_upper(found, f64::INFINITY, most);
    }
    Ok(())
}

#[test]
fn the_largest_variance_scales_with_the_square_of_the_width() -> Result<()> {
    for n in [1_usize, 2, 3, 1_000] {
        let class = table(&vec![(0..n).map(|row| 0.2 * (row % 2) as f64).collect()], Range::new(-1.0, 2.0)?);
        let unbiased = 0.04 * (n / 2 * n.div_ceil(2)) as f64 / (n * (n - 1).max(1)) as f64;
        let share =
            if n == 1 { 1.0 } else { kl::inverse_upper(unbiased / 4.5, -0.9_f64.ln() / (n / 2) as f64)? };
        assert_upper(variance::largest_upper(&class, delta(0.9))?, 4.5 * share, 2.25);
    }
    Ok(())
}

#[test]
fn a_finite_class_has_massarts_bound_in_each_form() -> Result<()> {
    // One link to scale 0 is the best chain, with w = sqrt(2 H/n). The absolute value adds ln 2 to H.
    let (n, range, y) = (size(10_000), Range::new(-1.0, 3.0)?, 20_f64.ln() / 1e4);
    let w = (2.0 * (5.0 + LN_2) / 1e4).sqrt();
    let local = 6.0 * w * w + w * (0.02 + 36.0 * w * w).sqrt();
    let deviation = 2.0 * local + (2.0 * y * (0.02 + 16.0 * local)).sqrt() + 4.0 * y / 3.0;
    let found = uniform::from_local_entropy_abs(&Entropy::finite(5.0)?, n, range, 0.02, delta(0.05))?;
    assert_upper(found, deviation, 4.0);
    assert_relative_eq!(links::absolute_from_plain(n, 0.3, 4.0)?.upper, 0.64, max_relative = 1e-9);
    // At VC dimension 0 there is one function, and at 1 at most n + 1.
    assert_relative_eq!(links::vc_average_abs(n, 0), 0.01, max_relative = 1e-9);
    assert_relative_eq!(
        links::vc_average_abs(size(50), 1),
        (2.0 * 102_f64.ln() / 50.0).sqrt(),
        epsilon = 1e-9
    );
    assert_upper(uniform::consistent_risk(n, 0, delta(0.5)), 8e-4, 1.0);
    Ok(())
}

/// A two-valued class that declares only a VC dimension of 2.
struct TwoValued(Range);

impl Class<Table> for TwoValued {
    fn values(&self) -> Values {
        Values::Two(self.0)
    }

    fn project<'a>(&'a self, sample: &'a Table) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(Bracketed(sample.clone())))
    }

    fn vc_dimension(&self) -> Option<u64> {
        Some(2)
    }
}

#[test]
fn entropies_follow_their_formulas_at_coarse_and_fine_scales() -> Result<()> {
    let (n, range) = (size(1_000), Range::new(-1.0, 2.0)?);
    let (fat, class) = (Entropy::from_fat_dimension(n, range, |scale| 1.0 / scale), TwoValued(range));
    for (entropy, scale, value) in [
        (Entropy::logarithmic(2.0, 3.0, 2.0)?, 2.5, 2.0 * 1.2_f64.ln().powi(2)),
        (Entropy::logarithmic(2.0, 3.0, 2.0)?, 4.0, 0.0),
        (Entropy::polynomial_log(3.0, 1.0)?, 1.5, 2.0 * (2.0_f64 / 1.5).ln().powi(2)),
        (Entropy::polynomial_log(3.0, 1.0)?, 3.0, 0.0),
        // Here d = ⌊4/0.7⌋ = 5 and L = 9.
        (fat, 0.7, LN_2 + (5.0 * (E * 9e3 / 5.0).log2()).ceil() * 81e3_f64.ln()),
        // Here m = ⌈(6/0.7)²/2⌉ = 37, and then 1.
        (Entropy::hoelder(3.0, 0.5, range)?, 0.7, 5_f64.ln() + 36.0 * 3_f64.ln()),
        (Entropy::hoelder(0.1, 0.5, range)?, 0.7, 5_f64.ln()),
        (Entropy::finite(5.0)?.star_hull(3.0)?, 2.0, 5.0),
        (Entropy::declared(&class, n)?, 1.5, (3.0 * E * (8.0 * E).powi(2)).ln()),
    ] {
        assert_relative_eq!(entropy.at(scale), value, epsilon = 1e-9, max_relative = 1e-9);
    }
    Ok(())
}

#[test]
fn an_offset_adds_one_axis_in_its_place() -> Result<()> {
    let most = |axes: &[f64], scale: f64| {
        let sum = |k: usize| axes[..k].iter().map(|axis| axis.recip()).sum::<f64>();
        (1..=axes.len()).take_while(|&k| sum(k) <= (k as f64).sqrt() / scale).count() as u64
    };
    let axes: Vec<f64> = (1..=60).map(|j| 9.0 / f64::from(j).powf(1.1)).collect();
    let mut lifted = [&axes[..], &[1.0]].concat();
    lifted.sort_by(|left, right| right.total_cmp(left));
    for scale in (0..40).map(|step| 20.0 * 0.83_f64.powi(step)) {
        let direct = most(&lifted, scale / 2.0).min(2 * most(&axes, scale) + 1);
        assert_eq!(fat_dimension_with_offset(&Decay::list(&axes)?, scale)?, direct, "{scale}");
    }
    Ok(())
}

#[test]
fn slow_eigenvalues_pay_for_the_terms_that_are_never_listed() -> Result<()> {
    // With no limit on the second moment, n times the square of the bound is the trace.
    let trace = |decay| kernel_local_rademacher_abs(&decay, size(1), 1e100, 1.0).map(|bound| bound * bound);
    let zeta = 20.580_844;
    assert!((zeta..1.005 * zeta).contains(&trace(Decay::power(1.0, 1.05)?)?));
    assert!(trace(Decay::power(1.0, 0.8)?).is_err());
    // The sum of exp(−4 j^(1/20)) is within 1 of its integral, 20!/4²⁰.
    let integral: f64 = (1..=20).map(|k| f64::from(k) / 4.0).product();
    assert!((integral - 1.0..1.5 * integral).contains(&trace(Decay::exponential(1.0, 4.0, 0.05)?)?));
    Ok(())
}

/// Eight members on 16 rows, each 2 on two rows of its own and −1 elsewhere.
struct Spikes;

impl Projection for Spikes {
    fn rows(&self) -> usize {
        16
    }

    fn values(&self) -> Values {
        Values::Two(Range::new(-1.0, 2.0).unwrap())
    }

    fn maximize(&self, _: &[f64], _: Option<&mut [f64]>) -> Bracket {
        unreachable!("a listed class is read member by member")
    }

    fn as_finite(&self) -> Option<&dyn Finite> {
        Some(self)
    }
}

impl Finite for Spikes {
    fn members(&self) -> usize {
        8
    }

    fn member(&self, index: usize, out: &mut [f64]) {
        out.fill(-1.0);
        out[2 * index..][..2].fill(2.0);
    }
}

#[test]
fn two_valued_members_are_measured_in_their_own_units() -> Result<()> {
    // Each member is 3/2 from every other.
    let curve = Curve::new(&Spikes, Norm::L2)?;
    assert_relative_eq!(
        curve.sudakov()?,
        1.5 * (8_f64.ln() / (TAU * LN_2 * 16.0)).sqrt(),
        max_relative = 1e-6
    );
    let counts = |scale: f64| curve.covering(scale).map(|count| (count.lower, count.upper));
    assert_eq!([counts(0.749)?, counts(0.751)?, counts(1.501)?], [(8, 8), (1, 8), (1, 1)]);
    assert_eq!([curve.packing(2.999)?.upper, curve.packing(3.001)?.upper], [8, 1]);
    assert_relative_eq!(variance::largest(&Spikes), 9.0 * 7.0 / 64.0, max_relative = 1e-9);
    Ok(())
}
