//! Linear functions on an ellipsoid, and kernels by the decay of their eigenvalues (Mendelson
//! 2002, section 6).
//!
//! The class is z ↦ ⟨w, z⟩ with ‖w‖ ≤ 1, on inputs in an ellipsoid with the given semi-axes, or the
//! unit ball of a kernel's Hilbert space. For another radius, multiply the axes by it, or use
//! [`Entropy::lipschitz`]. For an offset, use [`Entropy::with_offset`].

use std::num::NonZeroU64;

use nalgebra::{DMatrix, DVector};
use rademacher_classes::{Points, Sample};
use rademacher_concentration::round::up;
use rademacher_concentration::{check, search};

use crate::decay::Block;
pub use crate::decay::Decay;
use crate::entropy::Entropy;
use crate::{Error, Result};

/// Covers the rounding of the long sums in this module.
const SLACK: f64 = 1e-11;

/// A bound on the fat-shattering dimension at `scale`: the largest k with
/// 1/a₁ + … + 1/aₖ ≤ √k/`scale`. It is sharper than Corollary 6.3 and Theorem 6.4 of Mendelson (2002).
///
/// # Errors
/// Unless `scale` is above 0, or if the bound is past 2⁵³.
///
/// ```
/// # use rademacher_complexity::ellipsoid::{self, Decay};
/// assert_eq!(ellipsoid::fat_dimension(&Decay::power(1.0, 1.0)?, 0.001)?, 158);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn fat_dimension(axes: &Decay, scale: f64) -> Result<u64> {
    most_shattered(axes.blocks(14), check::positive("the scale", scale)?)
}

/// The same for the functions ⟨w, z⟩ + b with |b| ≤ 1: the lesser of 2k + 1, where k is
/// [`fat_dimension`], and that bound at half the scale with one more axis of length 1.
///
/// # Errors
/// As [`fat_dimension`].
pub fn fat_dimension_with_offset(axes: &Decay, scale: f64) -> Result<u64> {
    let paired = 2 * fat_dimension(axes, scale)? + 1;
    let long = |block: &Block| block.ln_term >= 0.0;
    let added = Block { first: 0.0, count: 1.0, ln_term: 0.0 };
    let merged = axes.blocks(14).take_while(long).chain([added]).chain(axes.blocks(14).skip_while(long));
    Ok(most_shattered(merged, scale / 2.0).map_or(paired, |lifted| lifted.min(paired)))
}

fn most_shattered(axes: impl Iterator<Item = Block>, scale: f64) -> Result<u64> {
    let (mut before, mut sum) = (0, 0.0);
    for block in axes {
        let (term, count) = (libm::exp(libm::log(scale) - block.ln_term), block.count as u64);
        let fails = |more: u64| sum + more as f64 * term > ((before + more) as f64).sqrt() * (1.0 + SLACK);
        if let Some(more) = fails(count).then(|| search::least(1, count, fails)).flatten() {
            return Ok(before + more - 1);
        }
        (before, sum) = (before + count, sum + block.count * term);
    }
    check::at_most("shattered points", before, Decay::LONGEST as u64 - 1).map(|()| before)
}

/// The largest scale at which the functions ⟨w, z⟩ with ‖w‖ ≤ 1 shatter these points: the least
/// of (s′ Γ⁻¹ s)^(−1/2) over sign vectors s, where Γ is their Gram matrix (Mendelson 2002,
/// Lemma 6.1). It is 0, up to rounding, for linearly dependent points.
///
/// # Errors
/// Past 16 points, or if their products overflow.
///
/// ```
/// # use rademacher_classes::Points;
/// # use rademacher_complexity::ellipsoid::shattering_scale;
/// let points = Points::new(2, vec![3.0, 0.0, 0.0, 4.0])?;
/// assert!((shattering_scale(&points)? - 2.4).abs() < 1e-12);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn shattering_scale(points: &Points) -> Result<f64> {
    let count = points.rows();
    check::at_most("points to shatter", count as u64, 16)?;
    let rows = DMatrix::from_row_slice(count, points.features(), points.as_slice());
    let gram = &rows * rows.transpose();
    check::finite("Gram matrix", gram.as_slice())?;
    let Some(factor) = gram.cholesky().filter(|_| count <= points.features()) else { return Ok(0.0) };
    let squared_norm = |pattern: u32| {
        let signs = DVector::from_fn(count, |row, _| f64::from(pattern >> row & 1) * 2.0 - 1.0);
        factor.solve(&signs).dot(&signs)
    };
    Ok((0..1 << (count - 1)).map(squared_norm).fold(0.0, f64::max).sqrt().recip())
}

/// The entropy under every law on the ellipsoid: the greatest over k of
/// Σ_{j ≤ k} ln(25 aⱼ/(6 u √k)). It is sharper than Corollary 6.5 of Mendelson (2002).
///
/// ```
/// # use rademacher_complexity::ellipsoid::{self, Decay};
/// assert!((ellipsoid::entropy(&Decay::power(1.0, 1.0)?).at(0.1) - 10.915_242_5).abs() < 1e-7);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
#[must_use]
pub fn entropy(axes: &Decay) -> Entropy<'static> {
    envelope(axes.blocks(10).map(|block| (block, -0.5 * libm::log(block.first))))
}

/// The entropy of the unit ball of a kernel with these eigenvalues, whose eigenfunctions are at
/// most `magnitude` in size (a real assumption): the greatest over k of
/// ½ Σ_{j ≤ k} ln((25 `magnitude`/(6u))² lⱼ (1 + Tₖ/(k lₖ))), where Tₖ = Σ_{j > k} lⱼ. It is sharper
/// than Theorem 6.9 of Mendelson (2002).
///
/// # Errors
/// Unless `magnitude` is above 0 and the eigenvalues have a finite sum.
pub fn kernel_entropy(eigenvalues: &Decay, magnitude: f64) -> Result<Entropy<'static>> {
    let ln_magnitude = libm::log(check::positive("the magnitude", magnitude)?);
    let blocks: Vec<Block> = eigenvalues.blocks(10).collect();
    // Tₖ/lₖ at the first k of each block, from the last block back.
    let (mut ratio, mut next) = (summable(eigenvalues, &blocks)?, None);
    let mut levels = Vec::with_capacity(blocks.len());
    for block in blocks.into_iter().rev() {
        ratio = block.count - 1.0
            + next.map_or(ratio, |next: f64| libm::exp(next - block.ln_term) * (1.0 + ratio));
        next = Some(block.ln_term);
        let axis = Block { ln_term: 0.5 * block.ln_term, ..block };
        levels.push((axis, ln_magnitude + 0.5 * libm::log1p(ratio / block.first)));
    }
    Ok(envelope(levels.into_iter().rev()))
}

/// What follows the blocks, relative to the last term.
fn summable(eigenvalues: &Decay, blocks: &[Block]) -> Result<f64> {
    let remainder = blocks.last().map_or(0.0, |last| eigenvalues.remainder(last.first));
    let error = Error::Unsupported { method: "a kernel bound", needs: "eigenvalues with a finite sum" };
    if remainder.is_finite() { Ok(remainder) } else { Err(error) }
}

/// The greatest over k of Σ_{j ≤ k} (ln aⱼ + bonusₖ + ln(25/(6u))), from blocks with their bonus.
/// Each k is a line in ln(1/u), so only the upper envelope is kept.
fn envelope(levels: impl Iterator<Item = (Block, f64)>) -> Entropy<'static> {
    let crossing = |a: (f64, f64), b: (f64, f64)| (a.1 - b.1) / (b.0 - a.0);
    // Slope, intercept, and the point from which the line is the greatest.
    let (mut lines, mut sum) = (vec![((0.0, 0.0), f64::NEG_INFINITY)], 0.0);
    let mut last = (0.0, 0.0);
    for (block, bonus) in levels {
        for taken in [1.0, block.count] {
            let k = block.first - 1.0 + taken;
            if k > last.0 {
                last = (k, sum + taken * block.ln_term + k * bonus);
                while lines.last().is_some_and(|&(line, from)| crossing(line, last) <= from) {
                    lines.pop();
                }
                lines.push((last, lines.last().map_or(f64::NEG_INFINITY, |&(line, _)| crossing(line, last))));
            }
        }
        sum += block.count * block.ln_term;
    }
    Entropy::covering(move |scale| {
        let x = libm::log(25.0 / 6.0) - libm::log(scale);
        let (k, intercept) = lines[lines.partition_point(|&(_, from)| from <= x).max(1) - 1].0;
        // The terms that were never listed count once the last line rises above 0.
        let unknown = last.0 >= Decay::LONGEST && last.0 * x + last.1 > 0.0;
        if unknown { f64::INFINITY } else { k * x + intercept + SLACK * (k * x).abs().max(intercept.abs()) }
    })
}

/// A bound on the expected Rademacher average, with the absolute value inside, of the functions of
/// norm at most `radius` in a kernel's Hilbert space whose true second moment is at most r.
///
/// It is the least over 0 ≤ t ≤ 1 of sqrt((1/n) Σ lⱼ/(t lⱼ/r + (1 − t)/`radius`²)), which is at most
/// sqrt((2/n) Σ min(r, `radius`² lⱼ)). The eigenvalues are those under the true law of the inputs:
/// those of a Gram matrix will not do. The eigenfunctions need not be bounded.
///
/// # Errors
/// Unless `second_moment` and `radius` are above 0 and the eigenvalues have a finite sum.
///
/// ```
/// # use rademacher_complexity::ellipsoid::{Decay, kernel_local_rademacher_abs};
/// let bound = kernel_local_rademacher_abs(&Decay::list(&[1.0; 4])?, 100.try_into()?, 0.01, 1.0)?;
/// assert!((bound - 0.02).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn kernel_local_rademacher_abs(
    eigenvalues: &Decay,
    n: NonZeroU64,
    second_moment: f64,
    radius: f64,
) -> Result<f64> {
    let ln_unit = libm::log(check::positive("the second moment", second_moment)?)
        - 2.0 * libm::log(check::positive("the radius", radius)?);
    let blocks: Vec<Block> = eigenvalues.blocks(7).collect();
    let remainder = summable(eigenvalues, &blocks)?;
    // In units of r/radius², an eigenvalue l adds r/(t + (1 − t)/l).
    let inverse = |block: &Block| libm::exp((ln_unit - block.ln_term).clamp(-700.0, 700.0));
    let terms: Vec<(f64, f64)> = blocks.iter().map(|block| (block.count, inverse(block))).collect();
    let rest = terms.last().map_or(0.0, |(_, inverse)| remainder / inverse);
    let slope = |t: f64| {
        let of = |&(count, inverse): &(f64, f64)| {
            let share = (t + (1.0 - t) * inverse).recip();
            count * (inverse - 1.0) * share * share
        };
        terms.iter().map(of).sum::<f64>() + rest / (1.0 - t).powi(2)
    };
    // The sum is convex in t, and every t is valid.
    let t = search::least(0, (1 << 40) - 1, |step| slope(step as f64 * 0.5_f64.powi(40)) >= 0.0)
        .map_or(1.0 - 0.5_f64.powi(40), |step| step as f64 * 0.5_f64.powi(40));
    let sum = terms.iter().map(|(count, inverse)| count / (t + (1.0 - t) * inverse)).sum::<f64>()
        + rest / (1.0 - t);
    Ok(up(second_moment.sqrt() * (sum * (1.0 + SLACK) / n.get() as f64).sqrt()))
}
