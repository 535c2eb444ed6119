//! Each guarantee against its formula in `docs/math/subclass.md`: its value, its side and its clip.
//!
//! No range here has a width or a magnitude of 1, where a wrong power of it would not show.

use rademacher_classes::compose::Loss;
use rademacher_classes::real::Kernel;
use rademacher_classes::{Labelled, Points, Predictor};
use rademacher_concentration::binomial::ln_choose;
use rademacher_concentration::{Guarantee, Range, Result, Side, kl};
use rademacher_subclass::compression::{Kept, Scheme, certify_loss};
use rademacher_subclass::count::DeviationBound;
use rademacher_subclass::luckiness::{self, Kind};
use rademacher_subclass::margin::{MarginBound, kernel_classifier};
use rademacher_subclass::paired::{self, Differences};
use rademacher_subclass::sparse::{self, Description};
use rademacher_subclass::thesis::{self, Symmetrization};
use rademacher_subclass::votes::boosted_stumps;
use rademacher_subclass::{Declared, variance};

use crate::{close, delta, rows};

/// ln(`events`/δ).
fn price(events: f64) -> f64 {
    (events / 0.05).ln()
}

/// The bound is `value`, or vacuous at `most` if that is less.
#[track_caller]
fn assert_upper(found: Guarantee, value: f64, most: f64) {
    assert_eq!((found.side(), found.delta(), found.is_vacuous()), (Side::Upper, 0.05, value >= most));
    close(found.value(), value.min(most), 1e-9);
}

#[test]
fn deviations_scale_with_the_range_and_stop_at_its_width() -> Result<()> {
    let range = Range::new(-1.0, 2.0)?;
    for count in [1, 10_000] {
        let (size, n) = (rows(count), count as f64);
        let (slack, spread) = (1.5 / n.sqrt(), |x: f64| 3.0 / n * ((n + 1.0) * x).sqrt());
        let differences = Differences { average: 0.01, norm: 3.0, escape: 0.0 };
        for (found, value) in [
            (
                DeviationBound::with_ghost_rows(size, size, range, &|_| 2.0, delta())?.deviation(),
                spread(2.0 + price(1.0)),
            ),
            // ω = exp(2) needs 3 bits.
            (
                luckiness::deviation(Kind::Class, size, range, |_| 2.0, delta())?,
                slack + 1.0 / n + spread(price(8.0 * 4.0 * 20.0)),
            ),
            (
                luckiness::rademacher_deviation(size, range, &[0.01, 0.02], |_| 0.015, delta())?,
                0.02 + slack + 3.0 * (2.0 * price(4.0 * 6.0) / n).sqrt(),
            ),
            (
                paired::deviation(size, range, differences, delta())?,
                0.01 + 3.0 * (2.0 * price(1.0) / n).sqrt(),
            ),
            (thesis::deviation(size, 0.0, 1.5, delta())?, 1.5 * (128.0 * price(4.0) / n).sqrt()),
            (
                thesis::luckiness_deviation(size, range, rows(5), delta())?,
                6.0 * (5.0 * price(12.0) / n).sqrt(),
            ),
        ] {
            assert_upper(found, value, 3.0);
        }
    }
    Ok(())
}

#[test]
fn a_risk_with_nothing_to_go_on_is_vacuous() -> Result<()> {
    let one_row = Labelled::new(Points::line(vec![0.0])?, vec![1.0])?;
    for found in [
        luckiness::risk(rows(10), 10, |_| 2.0, delta())?,
        luckiness::sparsity_risk(rows(10), 2, 10, delta())?,
        thesis::relative_risk(rows(10), 1.0, &|_| 2.0, delta())?,
        MarginBound::kernel(rows(10), 1.0, delta())?.risk(&[-1.0; 10])?,
        boosted_stumps(1, &one_row, delta())?.risk,
        Description::new(2.0)?.risk(0, 0, delta())?,
    ] {
        assert_upper(found, 1.0, 1.0);
    }
    Ok(())
}

#[test]
fn tails_follow_their_formulas_up_to_one() -> Result<()> {
    let (n, range) = (rows(1_000), Range::new(-1.0, 2.0)?);
    let plain = DeviationBound::with_ghost_rows(n, n, range, &|_| 2.0, delta())?;
    close(plain.tail(0.3)?, (2.0 - 1e6 / 1_001.0 * 0.01_f64).exp(), 1e-12);
    // Theorem 4.7 with no variance and no escape, so that the tail is twice that of the process.
    let symmetrized = Symmetrization::new(n, 0.4, 0.0, 0.0)?;
    for norm in [0.25, 0.5] {
        let process = 0.01 + (-1e3 * 0.16_f64 / (256.0 * norm * norm)).exp() + 0.3;
        close(symmetrized.tail_by_norm(0.01, norm, 0.3)?, 2.0 * process, 1e-12);
    }
    let escaping = Declared { points: 2_000, ln_size: 2.0, escape: 0.2 };
    close(thesis::data_dependent_tail(n, &escaping, 1.0)?, 2.0 * 2.0 * 0.2, 1e-12);
    for tail in [
        plain.tail(0.0)?,
        variance::ratio_tail(n, 0.1, 1.0, 0.1)?,
        variance::process_tail(n, 1e-30, 0.0)?,
        variance::large_projection_tail(n, 1e-3, 0.0)?,
    ] {
        assert_eq!(tail, 1.0);
    }
    Ok(())
}

#[test]
fn the_mean_square_needs_its_least_level() -> Result<()> {
    let least = 10.0 * 3.0 * 0.01 + 11.0 * 9.0 * price(1.0) / 1e3;
    let bound = |t| variance::mean_square(rows(1_000), t, 0.01, 3.0, delta());
    assert!(bound(least * 0.999).is_err());
    assert_upper(bound(least * 1.001)?, 2.002 * least, f64::INFINITY);
    Ok(())
}

#[test]
fn margins_are_measured_against_the_root_of_the_diagonal() -> Result<()> {
    // A margin of 1/4 of the root is the fifth tried.
    let bound = MarginBound::kernel(rows(10_000), 0.25, delta())?.risk(&[0.125; 10_000])?;
    assert_upper(bound, 2.0 * 0.01 * 4.0 + (price(30.0) / 2e4).sqrt(), 1.0);
    let sample = Labelled::new(Points::line([0.0, 9.0].repeat(8))?, [0.0, 1.0].repeat(8))?;
    let sign = kernel_classifier(&[Kernel::gaussian(1.0)?], &sample, delta())?.predictor;
    assert_eq!([sign.predict(&[0.0]), sign.predict(&[9.0])], [0.0, 1.0]);
    Ok(())
}

/// Keeps the first row, and predicts its label everywhere.
struct First(f64);

impl std::fmt::Display for First {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl Predictor for First {
    fn features(&self) -> usize {
        1
    }

    fn predict(&self, _: &[f64]) -> f64 {
        self.0
    }
}

impl Scheme for First {
    type Predictor = Self;

    fn compress(&self, _: &Labelled) -> Result<Kept> {
        Ok(Kept { rows: vec![0], message: 0 })
    }

    fn rebuild(&self, kept: &Labelled, _: u64) -> Result<Self> {
        Ok(Self(kept.labels()[0]))
    }
}

#[test]
fn a_compressed_regression_is_tested_on_its_total_loss() -> Result<()> {
    let sample = Labelled::new(Points::line(vec![0.0; 200])?, [0.0, 1.5].repeat(100))?;
    let found = certify_loss(&First(0.0), &sample, Loss::SQUARE, 4.0, delta())?.certified.risk;
    let limit = kl::inverse_upper(100.0 * 2.25 / 4.0 / 199.0, price(6.0 * 200.0) / 199.0)?;
    assert_upper(found, 4.0 * limit, 4.0);
    Ok(())
}

#[test]
fn prototypes_pay_for_their_number_and_their_rows() -> Result<()> {
    let sample = Labelled::new(Points::line([0.0, 9.0].repeat(50))?, [0.0, 1.0].repeat(50))?;
    let fit = sparse::prototypes(&sample, delta(), 0)?;
    // Two of the 90 rows that are not set aside, and no error on the other 88.
    let nats = 12_f64.ln() + ln_choose(90, 2);
    assert_upper(fit.certified.risk, 1.0 - (-(nats + price(1.0)) / 88.0).exp(), 1.0);
    Ok(())
}
