//! Each guarantee against its formula in `docs/math/localization.md`, written out afresh.
//!
//! No range here has a width or a magnitude of 1, where a wrong power of it would not show.

use std::cell::RefCell;

use approx::assert_relative_eq;
use rademacher_classes::real::{Kernel, KernelBall};
use rademacher_classes::simulate::Population;
use rademacher_classes::{Bracket, Finite, Labelled, Points, Projection, Range, Stream, Table, Values};
use rademacher_complexity::ellipsoid::Decay;
use rademacher_complexity::entropy::Entropy;
use rademacher_complexity::links::vc_average;
use rademacher_concentration::{Guarantee, Side, kl, search};
use rademacher_localization::excess::{self, ErrorExcess, Spread};
use rademacher_localization::population::{KnownLaw, Profile};
use rademacher_localization::sample_complexity::{Hypotheses, Problem};
use rademacher_localization::shell::Shells;
use rademacher_localization::{Bernstein, RStar, rstar};
use rademacher_subclass::sparse::kernel_regression;

use crate::support::{Outcome, Unlisted, correlation, count, delta, mean, members, random_table, signs};

/// ln(`events`/δ)/n.
fn price(events: f64, n: f64) -> f64 {
    (events / 0.05).ln() / n
}

/// The upper tail U(m, v, c).
fn upper_tail(m: f64, v: f64, c: f64, y: f64) -> f64 {
    m + (2.0 * y * (v + 2.0 * c * m)).sqrt() + c * y / 3.0
}

/// Up(R, W).
fn expected(r: f64, w: f64, y: f64) -> f64 {
    r + w * y / 2.0 + (w * y * r + (w * y).powi(2) / 4.0).sqrt()
}

/// The term for the signs, where `y` is the price of one draw.
fn signs_term(square: f64, magnitude: f64, y: f64, draws: f64) -> f64 {
    ((4.0 * square).min(2.0 * magnitude * magnitude) * y / draws).sqrt()
}

/// A kernel's rounding, or a search that stops early, may raise the bound slightly.
#[track_caller]
fn assert_upper(found: Guarantee, value: f64) {
    assert_eq!((found.side(), found.delta(), found.is_vacuous()), (Side::Upper, 0.05, false));
    assert!((-1e-7..1e-4).contains(&(found.value() / value - 1.0)), "{found:?} against {value}");
}

#[track_caller]
fn assert_clipped(found: Guarantee, value: f64) {
    assert!(found.is_vacuous(), "{found:?}");
    assert_relative_eq!(found.value(), value, max_relative = 1e-12);
}

/// A table's members, declared to have these values. Its suprema have a needlessly low lower end.
struct Declared<'a> {
    table: &'a Table,
    values: Values,
    is_listed: bool,
}

impl Projection for Declared<'_> {
    fn rows(&self) -> usize {
        self.table.rows()
    }

    fn values(&self) -> Values {
        self.values
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let upper = self.table.maximize(weights, witness).upper;
        Bracket { lower: upper - 30.0, upper }
    }

    fn as_finite(&self) -> Option<&dyn Finite> {
        self.is_listed.then_some(self)
    }
}

impl Finite for Declared<'_> {
    fn members(&self) -> usize {
        self.table.members()
    }

    fn member(&self, index: usize, out: &mut [f64]) {
        self.table.member(index, out);
    }
}

#[test]
fn rstar_follows_its_iteration() -> Outcome {
    let (range, y) = (Range::new(-2.0, 3.0)?, price(4.0 * 80.0, 1e6));
    let average = |low: f64, high: f64| 1e-4 * (2.0 * high - low).sqrt();
    let local =
        RStar::from_averages(count(1_000_000), range, Bernstein::new(0.5, 0.2)?, delta(), |l, h, _| {
            average(l, h)
        });
    for (j, level) in (0..).zip(local.levels()) {
        let (r, mut rho) = (3.0 * (-0.25 * f64::from(j)).exp2(), 3.0_f64);
        let reach = |rho: f64, c| upper_tail(2.0 * rho, 0.2 * r.sqrt(), c, y);
        for round in &level.rounds {
            assert_relative_eq!(r - round.low, reach(rho, 2.0 + r), max_relative = 1e-9);
            assert_relative_eq!(round.high - r, reach(rho, 3.0), max_relative = 1e-9);
            rho = rho.min(expected(average(round.low, round.high), 5.0, y));
        }
        assert_relative_eq!(level.lambda, reach(rho, 2.0 + r) / r, max_relative = 1e-9);
    }
    assert_clipped(local.bound(3.0)?, 3.0);
    Ok(())
}

#[test]
fn every_shell_pays_for_the_signs_at_its_largest_mean_square() -> Outcome {
    let (values, y) = ([0.5, 1.5].repeat(2_000), price(4.0 * 48.0, 4_000.0));
    for low in [0.0, -0.5] {
        let table = Table::from_rows(1, &values, Range::new(low, 3.0)?)?;
        for class in [&table as &dyn Projection, &Unlisted(&table)] {
            let local = RStar::new(class, Bernstein::new(1.0, 3.0)?, delta(), count(4), 3)?;
            let shells = Shells::new(class, count(4), 3)?;
            for round in local.levels().iter().flat_map(|level| &level.rounds).filter(|round| round.low < 1.0)
            {
                let square = match class.as_finite() {
                    Some(_) => 1.25 * round.high.min(1.0).powi(2),
                    None if low == 0.0 => (3.0 * round.high).min(9.0),
                    None => 9.0,
                };
                let paid = round.average - shells.average(round.low, round.high)?.upper;
                assert_relative_eq!(paid, signs_term(square, 3.0, y, 4.0), max_relative = 1e-6);
            }
        }
    }
    Ok(())
}

/// The excess bound on `n` rows, from the average and the square diameter at each slack and price.
fn local_excess(n: f64, b: f64, gap: f64, spread: impl Fn(f64, f64) -> (f64, f64)) -> f64 {
    let levels = (4.0 * n.log2()).floor() + 1.0;
    let (y, mut u, mut z) = (price(5.0 * levels, n), b, 2.0 * b);
    for _ in 0..60 {
        let r = b * (-0.25 * (4.0 * (b / u).log2()).floor().min(levels - 1.0)).exp2();
        let (average, square) = spread(r + 2.0 * z, y);
        let v = b * b * kl::inverse_upper((square / (b * b)).min(1.0), y).expect("a share and a price");
        z = z.min(upper_tail(2.0 * expected(average, b, y), v, b + r, y));
        u = u.min(gap + z);
    }
    u
}

#[test]
fn the_local_excess_bound_follows_its_iteration() -> Outcome {
    for diameter in [0.3, 2.0, 8.0, 20.0] {
        let (slacks, range) = (RefCell::new(Vec::new()), Range::new(-1.0, 2.0)?);
        let found = excess::from_spreads(count(10_000), range, 0.01, delta(), |s, _| {
            slacks.borrow_mut().push(s);
            Spread { average: 0.01 * s.sqrt(), square_diameter: diameter }
        })?;
        assert_upper(found, local_excess(1e4, 3.0, 0.01, |s, _| (0.01 * s.sqrt(), diameter)));
        assert_eq!(slacks.borrow()[0], 3.0 + 2.0 * 6.0);
    }
    Ok(())
}

#[test]
fn near_minimizers_are_measured_alike_however_the_class_is_stored() -> Outcome {
    // Members differ on a `share` of the rows. They have nearly one mean, so every set holds them all.
    for (rows, ends, is_two, common, share) in [
        (2_000, [0.0, 1.0], true, 0.4, 0.05),
        (2_000, [-1.0, 2.0], true, 0.4, 0.05),
        (2_000, [-1.0, 2.0], false, 0.4, 0.05),
        (30_000, [-1.0, 2.0], false, 0.0, 0.3),
    ] {
        let (range, mut stream) = (Range::new(ends[0], ends[1])?, Stream::new(4, 0));
        let cell = |cell: usize| {
            let chance = if ((cell / 3) as f64) < rows as f64 * common { 1.0 } else { share };
            ends[0] + range.width() * f64::from(stream.uniform() < chance) * if is_two { 1.0 } else { 0.7 }
        };
        let table = Table::from_rows(3, &(0..3 * rows).map(cell).collect::<Vec<_>>(), range)?;
        let (all, means, b) = (members(&table), table.means(), range.width());
        let worst = (0..3).max_by(|&left, &right| means[left].total_cmp(&means[right])).ok_or("no member")?;
        let gaps: Vec<Vec<f64>> =
            all.iter().map(|member| member.iter().zip(&all[worst]).map(|(f, h)| f - h).collect()).collect();
        let largest = |of: &dyn Fn(&Vec<f64>) -> f64| gaps.iter().map(of).fold(0.0, f64::max);
        let average = mean(signs(rows, 8, 3).iter().map(|signs| largest(&|gap| correlation(gap, signs))));
        let square = largest(&|gap| correlation(gap, gap));
        let direct = |across: f64| {
            local_excess(rows as f64, b, means[worst] - means.iter().copied().fold(2.0, f64::min), |s, y| {
                let diameter = (across * square).min(2.0 * b * (means[worst] + s - ends[0]));
                (average + signs_term(square, b, y, 8.0), diameter)
            })
        };
        let found = |class: &dyn Projection| excess::of_member(class, &all[worst], delta(), count(8), 3);
        assert_upper(found(&table)?, direct(if range == Range::UNIT { 2.0 } else { 4.0 }));
        let values = if is_two { Values::Two(range) } else { Values::Within(range) };
        for is_listed in [true, !is_two] {
            let class = Declared { table: &table, values, is_listed };
            assert_upper(found(&class)?, direct(if is_two { 2.0 } else { 4.0 }));
        }
    }
    Ok(())
}

#[test]
fn a_bracketed_supremum_counts_by_its_upper_end() -> Outcome {
    let table = random_table(500, 8, Range::UNIT, true, 1);
    let [listed, bracketed] =
        [true, false].map(|is_listed| Declared { table: &table, values: Values::BINARY, is_listed });
    let (excess, chosen) = (ErrorExcess::new(count(500), &|_| 8_f64.ln(), delta())?, &members(&table)[0]);
    assert!(excess.bound(&bracketed, chosen)?.value() >= excess.bound(&listed, chosen)?.value() / 1.001);
    let opposite = Declared { table: &Table::from_rows(2, &[1.0, 0.0].repeat(500), Range::UNIT)?, ..listed };
    assert_clipped(excess.bound(&opposite, &[1.0; 500])?, 1.0);
    assert_eq!(rstar(&bracketed, delta(), count(4), 3)?, rstar(&Unlisted(&table), delta(), count(4), 3)?);
    Ok(())
}

#[test]
fn least_squares_scales_with_the_reach_and_the_radius() -> Outcome {
    // The one eigenvalue is 1/4. No error exceeds 2.1, so the loss is 4.2-Lipschitz.
    let sample = Labelled::new(Points::line([-0.5, 0.5].repeat(500))?, vec![0.0; 1_000])?;
    let (ball, labels, b) = (KernelBall::on_inputs(Kernel::LINEAR, 0.1, 1.0)?, Range::new(-2.0, 2.0)?, 4.41);
    let spread = |_, _| (4.2 * 0.2 * (0.25_f64 / 1e3).sqrt(), 4.0 * 4.2 * 4.2 * 0.2 * 0.2);
    let local = excess::least_squares_local(ball, &sample, labels, 0.0, delta())?;
    assert_upper(local, local_excess(1e3, b, 0.0, spread));
    let (twice, y) = (2.0 * 2.0 * 0.1 / 2.1 / 1e3_f64.sqrt(), price(1.0, 1e3));
    let share = search::bisect(1.0, 0.0, |e| upper_tail(twice, 4.0 * e, 1.0 + e, y) < 0.99 * e);
    assert_upper(excess::least_squares(ball, &sample, labels, 0.0, delta())?, b * share);
    assert_clipped(excess::least_squares(ball, &sample, labels, 1.0, delta())?, b);
    Ok(())
}

#[test]
fn the_floor_of_a_sparse_regression_is_in_the_units_of_the_labels() -> Outcome {
    // The feature says nothing, so the least mean loss is the variance of the labels.
    let labels = Range::new(3.0, 7.0)?;
    let sample = Labelled::new(Points::line(vec![0.0; 400])?, [3.0, 7.0, 7.0, 7.0].repeat(100))?;
    let fit = kernel_regression(&sample, labels, delta(), 0)?;
    let low = (100 - fit.set_aside.iter().filter(|&row| row % 4 == 0).count()) as f64 / 360.0;
    let floor = 16.0 * 2.25 * kl::inverse_lower(low * (1.0 - low) / 2.25, price(12.0, 360.0))?;
    let found = excess::sparse_regression(&fit, &sample, labels, delta(), 0)?;
    assert_upper(found, fit.risk(delta().half())?.value() - floor);
    Ok(())
}

#[test]
fn a_known_law_follows_its_formulas() -> Outcome {
    let (range, y) = (Range::new(-2.0, 4.0)?, price(1.0, 1e4));
    let law = |exponent, constant| {
        Bernstein::new(exponent, constant).map(|known| KnownLaw::new(count(10_000), range, known, delta()))
    };
    assert_upper(law(1.0, 0.5)?.minimizer_mean(0.0)?, 9.0 * 4.0 * y);
    let law = law(0.5, 3.0)?;
    assert_upper(law.minimizer_mean(0.0)?, 9.0 * (3.0 * y).powf(2.0 / 3.0));
    assert_clipped(law.shell_level(5.0)?, 4.0);
    assert_clipped(law.mean_bound(0.1, 1.0, 0.0)?, 4.0);
    // The levels 4 and 2 are beaten or not, and share δ with the peak at 0.01, where ξ′ is 0.5.
    let y = price(3.0, 1e4);
    let gain = 0.5 - (2.0 * y * (0.3 + 8.0)).sqrt() - 8.0 * y - 0.01;
    let most = search::bisect(0.0, 4.0, |xi| 2.0 * (upper_tail(xi, 3.0 * 2_f64.sqrt(), 8.0, y) - 2.0) < gain);
    let xi = |at_two: f64| move |r: f64| if r == 0.01 { 0.5 } else { at_two };
    assert_upper(law.peak_upper(xi(most - 1e-6), 0.01, 2.0)?, 2.0);
    assert_clipped(law.peak_upper(xi(most + 1e-6), 0.01, 2.0)?, 4.0);
    Ok(())
}

#[test]
fn bernstein_conditions_have_their_constants() -> Outcome {
    assert_eq!(Bernstein::convex(3.0, 2.0)?, Bernstein::new(1.0, 8.0 * 3.0)?);
    // The second member has a negative mean, whatever constant suits the first.
    let table = Table::from_rows(2, &[1.0, -1.0, 0.0, 0.0], Range::SIGNED_UNIT)?;
    assert!(Bernstein::measure(&table, &Population::uniform(table.clone()), 1.0).is_err());
    Ok(())
}

#[test]
fn the_profile_of_one_indicator_has_the_binomial_standard_error() -> Outcome {
    let table = Table::from_rows(1, &[1.0, 0.0, 0.0, 0.0], Range::UNIT)?;
    let profile = Profile::new(&table, &Population::uniform(table.clone()), count(48), count(1_600), 1)?;
    let error = profile.xi(0.25).standard_error.ok_or("no error")?;
    assert_relative_eq!(error, (0.25_f64 * 0.75 / 48.0 / 1_600.0).sqrt(), max_relative = 0.06);
    assert_eq!(profile.xi_up_to(0.9), profile.xi_up_to(0.25));
    assert_relative_eq!(profile.xi_up_to(0.05).value, profile.xi_up_to(0.25).value / 5.0, epsilon = 1e-15);
    Ok(())
}

#[test]
fn two_opposite_members_have_a_profile_with_no_noise() -> Outcome {
    // Both have the mean 1/2, and one is −1 on any single row. So ξ′(r) is 3r up to 1/2, and then 0.
    let table = Table::from_rows(2, &[-1.0, 2.0, 2.0, -1.0], Range::new(-1.0, 2.0)?)?;
    let profile = Profile::new(&table, &Population::uniform(table.clone()), count(1), count(20), 1)?;
    assert_eq!((profile.xi_up_to(0.5).value, profile.xi(0.5).standard_error), (1.5, Some(0.0)));
    assert_eq!(profile.near_peak(0.25)?, Bracket { lower: 0.375, upper: 0.5 });
    assert_eq!(profile.near_peak(2.5)?, Bracket { lower: 0.0, upper: 1.5 });
    Ok(())
}

#[test]
fn global_bounds_scale_with_the_reach() -> Outcome {
    // Every |g − y| is at most 2, so the cubic loss is at most 8.
    let (n, y) = (count(1_000_000), price(1.0, 1e6));
    let kernel = Hypotheses::Kernel { eigenvalues: Decay::list(&[0.25])?, radius: 3.0 };
    for (hypotheses, average) in [
        (Hypotheses::RootN(5.0), 5e-3),
        (Hypotheses::Vc(4), vc_average(n, 4)),
        (Hypotheses::VcHull(4), vc_average(n, 4)),
        (Hypotheses::Entropy(Entropy::finite(8.0)?), 2.0 * 4e-3),
        (kernel, 1.5e-3),
    ] {
        let problem = Problem::agnostic(3.0, 2.0)?.with_slack(0.25)?;
        let share = (2.0 * 3.0 * average / 2.0 + (2.0 * y).sqrt()) / 0.75;
        assert_upper(problem.excess(&hypotheses, n, delta())?, 8.0 * share);
    }
    let root = |average: &dyn Fn(f64) -> f64, constant: f64| {
        search::bisect(1.0, 0.0, |e| upper_tail(2.0 * average(e), constant * e, 1.0 + e, y) < e)
    };
    let quiet = Problem::bernstein(3.0, 2.0, Bernstein::new(1.0, 20.0)?)?;
    assert_upper(quiet.excess(&Hypotheses::RootN(5.0), n, delta())?, 8.0 * root(&|_| 7.5e-3, 20.0 / 8.0));
    // One large eigenvalue meets the second moment, and 1,000 tiny ones the doubled radius of 3/2.
    let eigenvalues = Decay::list(&[vec![1.0], vec![1e-8; 1_000]].concat())?;
    let local = |e: f64| {
        let sum = |t: f64| 1.0 / (t / e + (1.0 - t) / 9.0) + 1e-5 / (t * 1e-8 / e + (1.0 - t) / 9.0);
        2.0 * (sum(search::bisect(0.0, 1.0 - 1e-6, |t| sum(t + 1e-7) < sum(t))) / 1e6).sqrt()
    };
    let ball = Hypotheses::Kernel { eigenvalues, radius: 3.0 };
    assert_upper(Problem::improper(2.0, 2.0)?.excess(&ball, n, delta())?, 4.0 * root(&local, 4.0));
    // With no errors, 2n points have 2n + 1 patterns at VC dimension 1.
    let proper = Problem::proper(3.0, 2.0)?;
    assert_upper(proper.excess(&Hypotheses::Vc(1), n, delta())?, 2e-6 * (2.0 * 2_000_001_f64 / 0.05).log2());
    let rows = Problem::agnostic(1.0, 2.0)?.sample_size(&Hypotheses::RootN(0.0), 1.5, delta())?;
    assert_eq!(rows.get() as f64, (2.0 * price(1.0, 1.0) / (0.75 * 0.75)).ceil());
    Ok(())
}
