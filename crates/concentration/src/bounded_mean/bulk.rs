//! Replaces the many values near the centre of a sample by a few of their power sums.
//!
//! The cumulant function of those values is then a short series, so the cost of a bound is a few
//! passes over the sample however many times its tail is evaluated.

use fearless_simd::{Level, dispatch};
use num_complex::Complex64;

use super::Group;
use crate::{Delta, Error, Range, Result, grid, search};

/// The number of power sums kept.
const POWERS: usize = 12;
/// The number of values read at a time.
const BLOCK: usize = 1024;
/// After this many tries to find a bulk, every value is kept as it is.
const PASSES: usize = 16;

/// Values within `radius` of `centre`.
#[derive(Clone, Debug)]
pub(super) struct Bulk {
    pub(super) count: f64,
    pub(super) centre: f64,
    pub(super) radius: f64,
    /// Entry `p − 1` is the sum of `((value − centre)/radius)^p`.
    powers: [f64; POWERS],
}

impl Bulk {
    pub(super) fn repeated(self, copies: f64) -> Self {
        Self { count: self.count * copies, powers: self.powers.map(|power| power * copies), ..self }
    }

    /// The same values less `level`.
    pub(super) fn shifted(&self, level: f64) -> Self {
        Self { centre: self.centre - level, ..*self }
    }

    /// The same number of values, all at their mean.
    pub(super) fn as_group(&self) -> Group {
        Group { value: self.centre + self.radius * self.powers[0] / self.count, count: self.count }
    }

    /// The sum of the squared distances from the mean.
    pub(super) fn spread(&self) -> f64 {
        (self.powers[1] - self.powers[0].powi(2) / self.count) * self.radius.powi(2)
    }

    /// `−Σ ln(1 − z·value)` less its value if all were at the centre, and a bound on the error.
    /// It is `None` where the series converges too slowly.
    pub(super) fn series(&self, z: Complex64) -> Option<(Complex64, f64)> {
        let w = z * self.radius / (1.0 - z * self.centre);
        let size = w.norm_sqr().sqrt();
        let terms = self.powers.iter().zip(1..POWERS + 1).rev();
        let sum = terms.fold(Complex64::ZERO, |sum, (power, order)| (sum + power / order as f64) * w);
        let next = POWERS as i32 + 1;
        let rounding = self.count * grid::STEP;
        let error = ((self.powers[POWERS - 1] + rounding) * size.powi(next) / f64::from(next)
            + rounding * size)
            / (1.0 - size);
        (size < 0.75).then_some((sum, error))
    }
}

/// The values from `centre − radius` to `centre + radius`.
#[derive(Clone, Copy)]
struct Window {
    centre: f64,
    radius: f64,
}

impl Window {
    #[inline(always)]
    fn holds(self, value: f64) -> bool {
        (value - self.centre).abs() <= self.radius
    }

    /// Replaces each value by its place from −1 to 1 in the window, or by 0 if it is outside.
    #[inline(always)]
    fn normalize(self, block: &mut [f64]) {
        let scale = self.radius.recip();
        for value in block {
            *value = if self.holds(*value) { ((*value - self.centre) * scale).clamp(-1.0, 1.0) } else { 0.0 };
        }
    }
}

/// What one pass learns of the values in a window.
struct Census {
    count: f64,
    least: f64,
    greatest: f64,
    mean: f64,
    spread: f64,
}

/// Splits a sample into a bulk, if it has one, and the values outside it.
pub(super) fn split(
    rows: usize,
    read: &dyn Fn(usize, &mut [f64]),
    range: Range,
    delta: Delta,
) -> Result<(Vec<Group>, Option<Bulk>)> {
    let mut source = Source { rows, read, buffer: vec![0.0; rows.min(BLOCK)] };
    // The integral needs |z|² up to (2 ln(1/δ) + 50)/spread, and the series |z|·radius ≤ 1/3.
    let needed = 9.0 * (2.0 * delta.ln_inverse() + 50.0);
    let mut window = Window { centre: range.low().midpoint(range.high()), radius: range.width() };
    let mut found = None;
    for _ in 0..if rows as f64 > needed { PASSES } else { 0 } {
        let census = source.census(window);
        let radius = (census.greatest - census.mean).max(census.mean - census.least);
        if census.count < needed {
            break;
        } else if census.least == census.greatest || radius * radius * needed <= census.spread {
            found = Some((census, radius * (1.0 + 4.0 * f64::EPSILON)));
            break;
        }
        // The floor is above the rounding of the mean, in case the spread has rounded to nothing.
        let floor = (window.radius * 1e-7).max(1e-290);
        window = Window { centre: census.mean, radius: (0.75 * (census.spread / needed).sqrt()).max(floor) };
    }
    let Some((census, radius)) = found else {
        return Ok((source.outside(f64::INFINITY, f64::NEG_INFINITY, range)?, None));
    };
    let mut groups = source.outside(census.least, census.greatest, range)?;
    if census.least == census.greatest {
        groups.push(Group { value: census.least, count: census.count });
        return Ok((groups, None));
    }
    let powers = source.powers(window, Window { centre: census.mean, radius });
    Ok((groups, Some(Bulk { count: census.count, centre: census.mean, radius, powers })))
}

/// A sample that is read block by block.
struct Source<'a> {
    rows: usize,
    read: &'a dyn Fn(usize, &mut [f64]),
    buffer: Vec<f64>,
}

impl Source<'_> {
    #[inline(always)]
    fn block(&mut self, first: usize) -> &mut [f64] {
        let block = &mut self.buffer[..BLOCK.min(self.rows - first)];
        (self.read)(first, block);
        block
    }

    fn census(&mut self, window: Window) -> Census {
        let (mut count, mut least, mut greatest) = (0_u64, i64::MAX, i64::MIN);
        let (mut sum, mut squares) = (grid::Sum::default(), grid::Sum::default());
        dispatch!(Level::new(), _ => for first in (0..self.rows).step_by(BLOCK) {
            let block = self.block(first);
            let (mut inside, mut low, mut high) = (0_u64, least, greatest);
            for &value in block.iter() {
                let (holds, rank) = (window.holds(value), search::rank(value));
                inside = inside.wrapping_add(u64::from(holds));
                low = low.min(if holds { rank } else { i64::MAX });
                high = high.max(if holds { rank } else { i64::MIN });
            }
            (count, least, greatest) = (count + inside, low, high);
            window.normalize(block);
            sum.add(block, |place| place);
            squares.add(block, |place| place * place);
        });
        let (count, sum) = (count as f64, sum.get());
        let spread = (squares.get() - sum * sum / count).max(0.0) * window.radius * window.radius;
        let mean = window.centre + window.radius * sum / count;
        Census { count, least: search::unrank(least), greatest: search::unrank(greatest), mean, spread }
    }

    /// The power sums, in the units of `frame`, of the values in `window`.
    fn powers(&mut self, window: Window, frame: Window) -> [f64; POWERS] {
        let mut sums = [grid::Sum::default(); POWERS];
        let mut power = [0.0; BLOCK];
        dispatch!(Level::new(), _ => for first in (0..self.rows).step_by(BLOCK) {
            let block = self.block(first);
            for value in block.iter_mut() {
                *value = if window.holds(*value) { *value } else { frame.centre };
            }
            frame.normalize(block);
            let power = &mut power[..block.len()];
            power.copy_from_slice(block);
            for sum in &mut sums {
                sum.add(power, |power| power);
                for (power, place) in power.iter_mut().zip(&*block) {
                    *power *= place;
                }
            }
        });
        sums.map(grid::Sum::get)
    }

    /// The values that are not from `least` to `greatest`, in rising order. This pass also checks the range.
    fn outside(&mut self, least: f64, greatest: f64, range: Range) -> Result<Vec<Group>> {
        let mut ranks = Vec::new();
        let mut kept = [0.0; BLOCK];
        for first in (0..self.rows).step_by(BLOCK) {
            let block = self.block(first);
            range.check("sample", 0, block).map_err(|mut error| {
                if let Error::OutOfRange { row, .. } = &mut error {
                    *row += first;
                }
                error
            })?;
            let mut count = 0;
            for &value in block.iter() {
                kept[count] = value;
                count += usize::from((value < least) | (value > greatest));
            }
            ranks.extend(kept[..count].iter().map(|&value| search::rank(value)));
        }
        // Plain integers sort several times faster than groups.
        ranks.sort_unstable();
        let mut groups = Vec::with_capacity(ranks.len() + 2);
        groups.extend(ranks.into_iter().map(|rank| Group { value: search::unrank(rank), count: 1.0 }));
        Ok(groups)
    }
}
