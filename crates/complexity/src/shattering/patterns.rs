//! The distinct value vectors of a class on a sample.

use std::num::NonZeroU64;

use rademacher_classes::simulate::Population;
use rademacher_classes::{Class, Column, Finite, Projection, Range, Sample, Stream, Table, Values};
use rademacher_concentration::{Estimate, check};
use rayon::prelude::*;

use crate::listed::Listed;
use crate::{Error, Result};

/// The shattering coefficient: the number of distinct value vectors (Philips 2005, Definition 2.3).
///
/// # Errors
/// If the class is too large to list: past 2³² values if it is two-valued, else 2²⁸. A table never is.
pub fn patterns(class: &dyn Finite) -> Result<usize> {
    Ok(Listed::new(class)?.distinct().len())
}

/// The empirical VC entropy: the natural logarithm of [`patterns`] (Philips 2005, Definition 2.8).
/// It is [self-bounding](rademacher_concentration::self_bounding) for a two-valued class, so one
/// sample bounds its expectation.
///
/// # Errors
/// As [`patterns`].
pub fn vc_entropy(class: &dyn Finite) -> Result<f64> {
    Ok(libm::log(patterns(class)? as f64))
}

/// The VC entropy: the mean of [`vc_entropy`] over samples of `n` rows (Philips 2005, Definition 2.7).
///
/// # Errors
/// If the class cannot be projected and listed, or past 2²⁴ draws.
pub fn expected_vc_entropy<X: Sample, C: Class<X> + ?Sized>(
    class: &C,
    population: &Population<X>,
    n: NonZeroU64,
    draws: NonZeroU64,
    seed: u64,
) -> Result<Estimate> {
    check::at_most("draws", draws.get(), 1 << 24)?;
    let entropy = |draw| {
        let sample = population.draw(n, &mut Stream::new(seed, draw))?;
        let unlisted = Error::Unsupported { method: "the VC entropy", needs: "a class that can be listed" };
        vc_entropy(class.project(&sample)?.as_finite().ok_or(unlisted)?)
    };
    Estimate::mean_of(&(0..draws.get()).into_par_iter().map(entropy).collect::<Result<Vec<_>>>()?)
}

/// Lists the patterns of a two-valued class from its suprema alone, as a table with 0 for the low
/// value and 1 for the high one. Covers and dimensions can then be computed for a class that cannot
/// list itself. It takes up to one supremum for each row of each pattern.
///
/// # Errors
/// Unless the class is two-valued with exact suprema, and `budget` suprema are enough.
///
/// ```
/// # use rademacher_classes::{Class, Points, combinatorial::Thresholds};
/// # use rademacher_complexity::shattering::list_patterns;
/// let points = Points::line(vec![3.0, 1.0, 2.0, 1.0])?;
/// assert_eq!(list_patterns(&*Thresholds.project(&points)?, 1_000)?.columns().len(), 4);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn list_patterns(class: &dyn Projection, budget: u64) -> Result<Table> {
    let unsupported = |needs| Error::Unsupported { method: "listing patterns", needs };
    let Values::Two(range) = class.values() else { return Err(unsupported("a class with two values")) };
    let rows = class.rows();
    // The member that agrees best with the signs, if it agrees wherever they are not 0.
    let agreeing = |signs: &[f64]| {
        let mut values = vec![0.0; rows];
        let sum = class.maximize(signs, Some(&mut values));
        if sum.upper - sum.lower >= range.width() / 2.0 {
            return Err(unsupported("a class with exact suprema"));
        }
        values.iter_mut().for_each(|value| *value = f64::from(*value == range.high()));
        let agrees = values.iter().zip(signs).all(|(value, sign)| sign * (value - 0.5) >= 0.0);
        Ok(agrees.then(|| Column::new(values)))
    };
    // Each pattern comes with the number of rows that it shares with the rest of its branch.
    let mut found: Vec<(Column, usize)> =
        agreeing(&vec![0.0; rows])?.into_iter().map(|first| (first, 0)).collect();
    let (mut done, mut spent) = (0, 1_u64);
    while let Some((pattern, fixed)) = found.get(done).cloned() {
        spent += (rows - fixed) as u64;
        if spent > budget {
            let reason = "the budget ran out, so raise it or use fewer rows";
            return Err(Error::NoSolution { method: "listing patterns", reason });
        }
        let branch = |row: usize| {
            let mut signs = vec![0.0; rows];
            pattern.read(0, &mut signs[..=row], |value| 2.0 * value - 1.0);
            signs[row] = -signs[row];
            agreeing(&signs).map(|member| member.map(|member| (member, row + 1))).transpose()
        };
        found.extend((fixed..rows).into_par_iter().filter_map(branch).collect::<Result<Vec<_>>>()?);
        done += 1;
    }
    Table::new(found.into_iter().map(|(pattern, _)| pattern).collect(), Range::UNIT)
}
