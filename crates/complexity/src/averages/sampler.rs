//! Monte-Carlo draws of a supremum, in instalments.

use std::num::NonZeroU64;
use std::ops::Range as Span;

use rademacher_classes::{Bracket, Projection, SignBlock, Stream};
use rademacher_concentration::{Delta, Estimate, check, least_sample_size, round};
use rayon::prelude::*;

use super::{Average, Noise, monte_carlo_error, rounding};
use crate::Result;

/// The most draws behind one average.
pub const MAX_DRAWS: u64 = 1 << 32;

/// The most results that are held at once.
const INSTALMENT: u64 = 1 << 16;

/// A constant to subtract from every function, with bounds on what is left.
///
/// That changes no average, since the weights have mean 0, but it makes the draws vary less.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Centring {
    centre: f64,
    /// At least the largest L2 norm.
    pub(crate) norm: f64,
    /// At least the largest absolute value.
    magnitude: f64,
}

impl Centring {
    /// The middle of the range, and the number nearest to 0 that lies between the members' means.
    pub(crate) fn candidates(class: &dyn Projection) -> [Self; 2] {
        let (rows, range) = (class.rows(), class.values().range());
        let slack = rounding(rows as u64, range);
        let largest_mean = |signs: &SignBlock| {
            let mut sum = [Bracket::default()];
            class.maximize_signs(signs, &mut sum);
            sum[0].upper / rows as f64 + slack
        };
        let minus = SignBlock::enumerated(rows, 0..1);
        let least = if range.high() > 0.0 { -largest_mean(&minus) } else { 0.0 };
        let greatest = if range.low() < 0.0 { largest_mean(&minus.negated()) } else { 0.0 };
        let nearest = if least > 0.0 { least } else { greatest.min(0.0) };
        let around = |centre: f64, norm: f64| {
            let magnitude = round::up((range.high() - centre).max(centre - range.low()));
            Self { centre, norm: norm.min(magnitude), magnitude }
        };
        // Every mean m has c m ≥ c², so the mean square about c is at most the one about 0 less c².
        let norm = round::up(class.largest_norm());
        let centred = round::up(((norm - nearest) * (norm + nearest)).max(0.0).sqrt());
        [around(range.low().midpoint(range.high()), f64::INFINITY), around(nearest, centred)]
    }

    pub(super) fn error(self, noise: Noise, n: NonZeroU64, draws: NonZeroU64, delta: Delta) -> f64 {
        match noise {
            Noise::Signs => monte_carlo_error(n, draws, self.norm, self.magnitude, delta),
            Noise::Normals => round::up(
                self.norm * (2.0 * delta.ln_inverse() / n.saturating_mul(draws).get() as f64).sqrt(),
            ),
        }
    }
}

/// Accumulates draws of the supremum over one class. Draw `k` uses stream `k` of the seed, so the
/// result depends neither on the instalments nor on the number of threads.
///
/// A guarantee needs the total to be chosen without looking at the draws. To reach a precision,
/// ask [`draws_for_error`](Self::draws_for_error) or
/// [`draws_for_standard_error`](Self::draws_for_standard_error) first.
///
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_complexity::averages::{self, Sampler};
/// let table = Table::from_rows(2, &[0.0, 1.0].repeat(100), Range::UNIT)?;
/// let mut sampler = Sampler::rademacher(&table, 7)?;
/// sampler.draw(300.try_into()?)?; // Report progress here.
/// let average = sampler.draw(700.try_into()?)?;
/// assert_eq!(average, averages::rademacher(&table, 1_000.try_into()?, 7)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Sampler<'a> {
    class: &'a dyn Projection,
    noise: Noise,
    n: NonZeroU64,
    seed: u64,
    centring: Centring,
    tally: Tally,
}

impl<'a> Sampler<'a> {
    /// Draws random signs.
    ///
    /// # Errors
    /// If the class has no rows.
    pub fn rademacher(class: &'a dyn Projection, seed: u64) -> Result<Self> {
        Self::new(class, Noise::Signs, seed)
    }

    /// Draws standard normals.
    ///
    /// # Errors
    /// If the class has no rows.
    pub fn gaussian(class: &'a dyn Projection, seed: u64) -> Result<Self> {
        Self::new(class, Noise::Normals, seed)
    }

    fn new(class: &'a dyn Projection, noise: Noise, seed: u64) -> Result<Self> {
        let (n, any) = (check::non_empty("rows", class.rows())?, Delta::from_ln(-1.0)?);
        let [middle, near] = Centring::candidates(class);
        let centring =
            if near.error(noise, n, n, any) < middle.error(noise, n, n, any) { near } else { middle };
        Ok(Self { class, noise, n, seed, centring, tally: Tally::default() })
    }

    /// Makes `draws` more draws, and returns the average over all so far.
    ///
    /// # Errors
    /// If the total would pass [`MAX_DRAWS`].
    pub fn draw(&mut self, draws: NonZeroU64) -> Result<Average> {
        let total = draws.saturating_add(self.tally.count);
        check::at_most("draws", total.get(), MAX_DRAWS)?;
        while self.tally.count < total.get() {
            let first = self.tally.count;
            self.suprema(first..total.get().min(first + INSTALMENT))
                .into_iter()
                .for_each(|one| self.tally.add(one));
        }
        let range = self.class.values().range();
        let slack = 2.0 * rounding(self.n.get() + total.get(), range);
        Ok(Average {
            noise: self.noise,
            n: self.n,
            range,
            sampled: Some((total, self.centring)),
            mean: Bracket::around(self.tally.mean, self.tally.half_widths / total.get() as f64 + slack),
            estimate: self.tally.estimate(),
        })
    }

    /// The least total of draws at which the guarantees at `delta` add no more than `error` to
    /// the mean of the draws.
    ///
    /// # Errors
    /// Unless `error` is above 0 and [`MAX_DRAWS`] are enough.
    pub fn draws_for_error(&self, error: f64, delta: Delta) -> Result<NonZeroU64> {
        check::positive("the error", error)?;
        let draws =
            least_sample_size(|draws| self.centring.error(self.noise, self.n, draws, delta) <= error)?;
        check::at_most("draws", draws.get(), MAX_DRAWS).map(|()| draws)
    }

    /// A total of draws that is likely to bring the standard error to `standard_error` or less.
    /// It is judged from 256 pilot draws that no average uses, so guarantees stay valid.
    ///
    /// # Errors
    /// Unless `standard_error` is above 0 and [`MAX_DRAWS`] are enough.
    pub fn draws_for_standard_error(&self, standard_error: f64) -> Result<NonZeroU64> {
        const PILOT: u64 = 256;
        /// Three standard deviations of the pilot's variance, for a normal law.
        const MARGIN: f64 = 1.3;
        check::positive("the standard error", standard_error)?;
        let mut pilot = Tally::default();
        self.suprema(MAX_DRAWS..MAX_DRAWS + PILOT).into_iter().for_each(|one| pilot.add(one));
        let ratio = pilot.estimate().standard_error.unwrap_or(0.0) / standard_error;
        let draws = ((MARGIN * PILOT as f64 * ratio * ratio).ceil() as u64).max(PILOT / 4);
        check::at_most("draws", draws, MAX_DRAWS)?;
        check::non_empty("draws", draws as usize)
    }

    /// The centred suprema of the given draws, divided by n.
    fn suprema(&self, draws: Span<u64>) -> Vec<Bracket> {
        let rows = self.class.rows();
        let centred = |sum: Bracket, total: f64| {
            let mean = |sum: f64| (sum - self.centring.centre * total) / rows as f64;
            Bracket { lower: mean(sum.lower), upper: mean(sum.upper) }
        };
        let signs = |signs: &SignBlock| {
            let mut sums = vec![Bracket::default(); signs.draws()];
            self.class.maximize_signs(signs, &mut sums);
            sums.iter_mut().enumerate().for_each(|(draw, sum)| *sum = centred(*sum, signs.total(draw)));
            sums
        };
        // A listed class is quicker in batches. They are always whole, so that no sum depends on
        // where an instalment ends.
        let batch =
            if self.class.as_finite().is_some() { 1 << ((1 << 22) / rows).clamp(1, 128).ilog2() } else { 1 };
        let normals = |index: u64| {
            let numbers = index * batch..(index + 1) * batch;
            let (mut weights, mut sums) =
                (vec![0.0; batch as usize * rows], vec![Bracket::default(); batch as usize]);
            for (weights, draw) in weights.chunks_exact_mut(rows).zip(numbers.clone()) {
                let mut stream = Stream::new(self.seed, draw);
                weights.fill_with(|| stream.normal());
            }
            self.class.maximize_each(&weights, &mut sums);
            let all = sums.into_iter().zip(weights.chunks_exact(rows)).zip(numbers);
            let wanted = all.filter(|(_, draw)| draws.contains(draw));
            wanted.map(|((sum, weights), _)| centred(sum, weights.iter().sum())).collect::<Vec<_>>()
        };
        match self.noise {
            Noise::Signs => SignBlock::map_random(rows, draws, self.seed, signs).concat(),
            Noise::Normals => (draws.start / batch..draws.end.div_ceil(batch))
                .into_par_iter()
                .flat_map_iter(normals)
                .collect(),
        }
    }
}

/// Welford's running mean and spread of the middles of brackets.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: u64,
    mean: f64,
    squares: f64,
    half_widths: f64,
}

impl Tally {
    fn add(&mut self, one: Bracket) {
        let gap = one.middle() - self.mean;
        self.count += 1;
        self.mean += gap / self.count as f64;
        self.squares += gap * (one.middle() - self.mean);
        self.half_widths += (one.upper - one.lower) / 2.0;
    }

    fn estimate(self) -> Estimate {
        let count = self.count as f64;
        let standard_error = (self.count > 1).then(|| (self.squares / (count - 1.0) / count).sqrt());
        Estimate { value: self.mean, standard_error }
    }
}
