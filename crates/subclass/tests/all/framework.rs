//! A user's own algorithm in the framework, and the simulations that test it.

use std::num::NonZeroU64;

use rademacher_classes::{Stream, ln_sauer_sum};
use rademacher_concentration::{Delta, binomial};
use rademacher_subclass::count::ErrorBound;
use rademacher_subclass::simulate::{
    AlgorithmicLuckiness, Comparison, Luckiness, Simulation, symmetric_extension,
};
use rademacher_subclass::{RandomSubclass, Size};

use crate::{delta, rows};

/// Returns the set of all points up to the largest seen, which errs on those above.
#[derive(Clone, Copy)]
struct Largest {
    /// The partner leaves out this many of the smallest points.
    skipped: usize,
    size_factor: f64,
}

const HONEST: Largest = Largest { skipped: 0, size_factor: 1.0 };

impl Size for Largest {
    fn ln_size(&self, points: u64) -> f64 {
        (self.size_factor * points as f64).ln()
    }
}

impl RandomSubclass for Largest {
    type Point = u32;
    type Member = u32;

    fn subclass(&self, sample: &[u32]) -> Vec<u32> {
        sample.iter().copied().max().into_iter().collect()
    }

    fn partner(&self, points: &[u32]) -> Vec<u32> {
        let mut sorted = points.to_vec();
        sorted.sort_unstable();
        sorted.split_off(self.skipped)
    }

    fn loss(&self, member: &u32, point: &u32) -> f64 {
        f64::from(point > member)
    }
}

fn population() -> Vec<u32> {
    (0..500).collect()
}

/// After seeing the sample, make the class whose one member errs on the longest unseen stretch.
#[test]
fn a_data_dependent_class_treated_as_fixed_fails_and_the_subclass_bound_holds() {
    let n = rows(200);
    let as_fixed = binomial::clopper_pearson_upper(n, 0, delta()).unwrap();
    // The partner holds the stretches between any two of the points or the ends.
    let stretches = |points: u64| binomial::ln_choose(points + 2, 2);
    let as_random = ErrorBound::new(n, &stretches, delta()).unwrap().risk(0).unwrap();
    let longest_gap = |trial: u64| {
        let mut stream = Stream::new(1, trial);
        let mut points: Vec<f64> = (0..200).map(|_| stream.uniform()).chain([0.0, 1.0]).collect();
        points.sort_by(f64::total_cmp);
        points.array_windows().map(|[low, high]| high - low).fold(0.0, f64::max)
    };
    let risks: Vec<f64> = (0..2_000).map(longest_gap).collect();
    assert!(risks.iter().filter(|&&risk| !as_fixed.covers(risk)).count() > 1_980);
    assert!(risks.iter().filter(|&&risk| !as_random.covers(risk)).count() <= 100);
    assert!(as_random.value() < 0.09);
}

#[test]
fn the_extension_of_keeping_two_rows_outgrows_the_printed_count() {
    let points: Vec<u32> = (0..200).collect();
    // Only the first two rows matter, so their choices stand for all those of 100 rows.
    let pair = |sample: &[u32]| vec![(sample[0].min(sample[1]), sample[0].max(sample[1]))];
    let size = symmetric_extension(&points, 2, pair).unwrap().len() as f64;
    assert_eq!(size, 19_900.0);
    assert!(size > (std::f64::consts::E * 100.0 / 2.0).powi(2) && size.ln() <= ln_sauer_sum(200, 2));
    assert!(
        symmetric_extension(&points, 100, pair).is_err() && symmetric_extension(&points, 0, pair).is_err()
    );
}

#[test]
fn the_extension_holds_every_ordered_subsample() {
    let extension = symmetric_extension(&[1, 2, 3, 4, 5, 6], 3, |sample| vec![sample.to_vec()]).unwrap();
    assert_eq!(extension.len(), 6 * 5 * 4);
}

#[test]
fn each_symmetrization_inequality_holds_in_simulation() {
    let population = population();
    let simulation = Simulation::new(&population, rows(20), rows(3_000), 3).unwrap();
    for algorithm in [HONEST, Largest { skipped: 38, ..HONEST }] {
        let all = simulation.compare(&algorithm, 0.25).unwrap();
        for Comparison { left, right } in
            [all.ghost, all.containment, all.signs, all.symmetrization, all.by_range, all.by_norm]
        {
            assert!(left.value <= right.value, "{all:?}");
            // The second partner has no gaps: there the escapes alone pay for the subclass's.
            assert!(left.value > 0.0 || algorithm.skipped > 0);
        }
        // The sample has no errors, so a gap is 3 or more ghost points above all of it.
        let exact = (20.0 * 19.0 * 18.0) / (40.0 * 39.0 * 38.0);
        assert!((all.ghost.right.value - exact).abs() < 4.0 * all.ghost.right.standard_error.unwrap());
    }
}

#[test]
fn a_false_size_or_an_undeclared_escape_is_refuted() {
    let population = population();
    let simulation = Simulation::new(&population, rows(10), rows(400), 4).unwrap();
    let verdict = |algorithm: Largest| simulation.check_size(&algorithm, delta()).unwrap();
    assert_eq!((verdict(HONEST).failures, verdict(HONEST).is_refuted), (0, false));
    assert!(verdict(Largest { size_factor: 0.9, ..HONEST }).is_refuted);
    // The largest of all 20 points is in the sample half of the time.
    let escaping = verdict(Largest { skipped: 19, ..HONEST });
    assert!(escaping.is_refuted && (160..240).contains(&escaping.failures));
}

/// Thresholds, each luckier the fewer points it errs on, with ω = `growth` times that, plus `spare`.
struct FewErrors {
    growth: f64,
    spare: f64,
}

impl Luckiness for FewErrors {
    type Point = u32;

    fn members(&self) -> usize {
        100
    }

    fn loss(&self, member: usize, point: &u32) -> f64 {
        f64::from(*point as usize >= 5 * member)
    }

    fn luckiness(&self, member: usize, sample: &[u32]) -> f64 {
        -sample.iter().map(|point| self.loss(member, point)).sum::<f64>()
    }

    fn ln_omega(&self, luckiness: f64, _n: NonZeroU64, _chance: Delta) -> f64 {
        (self.spare - self.growth * luckiness).ln()
    }
}

#[test]
fn a_false_claim_of_smallness_is_refuted_and_a_true_one_is_not() {
    let population = population();
    let simulation = Simulation::new(&population, rows(15), rows(300), 5).unwrap();
    let verdict =
        |growth, spare| simulation.check_smallness(&FewErrors { growth, spare }, delta(), delta()).unwrap();
    // The ghost sample adds at most 15 errors, and one pattern for each.
    assert_eq!(verdict(1.0, 16.0).failures, 0);
    assert!(!verdict(3.0, 8.0).is_refuted);
    assert!(verdict(1.0, 1.0).is_refuted);
}

/// The same algorithm as [`Largest`], with every output equally lucky and a constant ω.
struct Unlucky(f64);

impl AlgorithmicLuckiness for Unlucky {
    type Point = u32;
    type Output = u32;

    fn learn(&self, sample: &[u32]) -> u32 {
        HONEST.subclass(sample)[0]
    }

    fn loss(&self, output: &u32, point: &u32) -> f64 {
        HONEST.loss(output, point)
    }

    fn luckiness(&self, _output: &u32) -> f64 {
        0.0
    }

    fn ln_omega(&self, _luckiness: f64, _n: NonZeroU64, _chance: Delta) -> f64 {
        self.0.ln()
    }
}

#[test]
fn algorithmic_smallness_is_checked_at_its_own_scale() {
    let population = population();
    let simulation = Simulation::new(&population, rows(4), rows(50), 6).unwrap();
    let verdict = |omega| simulation.check_algorithmic_smallness(&Unlucky(omega), delta(), delta()).unwrap();
    // Five outputs are possible, of which three lie two errors apart.
    assert!(verdict(3.0).is_refuted);
    assert_eq!(verdict(4.0).failures, 0);
}
