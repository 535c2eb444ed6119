//! The tail P(Σ Gamma(count)·value > 0) as an integral along a line in the complex plane.
//!
//! With K(z) = −Σ count·ln(1 − z·value), the tail is (1/π) ∫ Re[exp K(s + it)/(s + it)] dt over
//! t > 0, for any s from 0 to the first pole. The trapezoid rule can only overestimate it, and a
//! bound on the part left out is added, so every error is on the safe side. The proof is in
//! `docs/math/certificate.md`.

use std::f64::consts::{PI, TAU};

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use num_complex::Complex64;

use super::{Bulk, Group};

/// ln of the relative error that the step and the cut-off each aim at.
const LN_TOLERANCE: f64 = -18.0;
/// The number of nodes evaluated together.
const BATCH: usize = 8;
/// The integral is cut off after this many batches, whatever that costs in tightness.
const MAX_BATCHES: usize = 1 << 19;

/// An upper bound on the logarithm of the tail. The greatest value is `top > 0`.
pub(super) fn ln_tail(groups: &[Group], bulk: Option<&Bulk>, top: f64) -> f64 {
    let (s, curvature) = saddle(groups, bulk, top);
    let Some(line) = Line::new(groups, bulk, s) else {
        return 0.0;
    };
    // The step 2π/period adds the tails at ±period, weighted by exp(±s·period).
    let ln_share = -libm::log(s * (TAU * curvature).sqrt());
    let to_pole = top.recip() - s;
    let shift = (0.7 * to_pole).min(4.0 / curvature.sqrt());
    let rise = shift / s + shift * shift * curvature / (2.0 * (1.0 - shift / to_pole));
    let slack = -LN_TOLERANCE - ln_share;
    let step = TAU / ((slack - line.cumulant) / s).max((slack + rise) / shift);

    let (mut sum, mut best) = (0.5 * (1.0 + libm::expm1(line.error)) / s, 1.0_f64);
    for batch in 0..MAX_BATCHES {
        let times: [f64; BATCH] = std::array::from_fn(|node| (batch * BATCH + node + 1) as f64 * step);
        let mut last = None;
        for (t, singles) in times.into_iter().zip(line.singles_at(times)) {
            let Some((value, error)) = line.at(t, singles) else { break };
            let (z, size) = (Complex64::new(s, t), value.norm_sqr().sqrt());
            sum += (value / z).re + size * libm::expm1(error) / t.max(s);
            last = Some((t, size * libm::exp(error)));
        }
        let Some((t, size)) = last else { break };
        let (integral, rest) = (sum * step / PI, size / (PI * line.decay(t)));
        best = best.min(integral.max(0.0) + rest + f64::EPSILON * libm::exp(ln_share));
        if t < times[BATCH - 1] || rest <= integral * libm::exp(LN_TOLERANCE) {
            break;
        }
    }
    (line.cumulant + line.error + libm::log(best)).min(0.0)
}

/// Roughly the minimiser of K(s) − ln s, and the second derivative there. Any `s` is valid.
fn saddle(groups: &[Group], bulk: Option<&Bulk>, top: f64) -> (f64, f64) {
    let centre = bulk.map(Bulk::as_group);
    let derivatives = |s: f64| {
        let (mut slope, mut curvature) = (0.0, 0.0);
        for group in groups.iter().chain(&centre) {
            let tilted = group.value / (1.0 - s * group.value);
            slope += group.count * tilted;
            curvature += group.count * tilted * tilted;
        }
        if let Some(bulk) = bulk {
            let damping = (1.0 - s * bulk.centre).recip();
            slope += bulk.spread() * s * damping.powi(3);
            curvature += bulk.spread() * damping.powi(4);
        }
        (slope, curvature)
    };
    let (mut low, mut high) = (0.0, top.recip());
    let (mean, variance) = derivatives(0.0);
    let mut s = (2.0 / (mean + (mean * mean + 4.0 * variance).sqrt())).min(0.5 * high);
    let mut steps = 0;
    loop {
        let (slope, curvature) = derivatives(s);
        let (slope, curvature) = (slope - s.recip(), curvature + (s * s).recip());
        steps += 1;
        if slope.abs() <= 0.05 * curvature.sqrt() || steps == 100 {
            return (s, curvature);
        }
        *(if slope < 0.0 { &mut low } else { &mut high }) = s;
        let newton = s - slope / curvature;
        s = if low < newton && newton < high { newton } else { low.midpoint(high) };
    }
}

/// The function exp(K(s + it) − K(s)), which is the product of (1 − it·tilted)^−count with
/// tilted = value/(1 − s·value).
struct Line<'a> {
    s: f64,
    /// K(s).
    cumulant: f64,
    /// The bulk's series at `s`, and a bound on its error.
    series: f64,
    error: f64,
    /// The tilted values that occur once: their factors need no logarithm.
    singles: Vec<f64>,
    /// The other tilted values, with the bulk's centre.
    repeats: Vec<Group>,
    bulk: Option<&'a Bulk>,
}

impl<'a> Line<'a> {
    fn new(groups: &[Group], bulk: Option<&'a Bulk>, s: f64) -> Option<Self> {
        let (series, error) = bulk.map_or(Some((Complex64::ZERO, 0.0)), |bulk| bulk.series(s.into()))?;
        let (mut singles, mut repeats) = (Vec::with_capacity(groups.len()), Vec::new());
        let (mut cumulant, mut product) = (series.re, 1.0);
        let centre = bulk.map(|bulk| Group { value: bulk.centre, count: bulk.count });
        for group in groups.iter().chain(&centre) {
            let factor = 1.0 - s * group.value;
            if group.count == 1.0 {
                singles.push(group.value / factor);
                product *= factor;
                if !(1e-100..=1e100).contains(&product) {
                    cumulant -= libm::log(std::mem::replace(&mut product, 1.0));
                }
            } else {
                repeats.push(Group { value: group.value / factor, ..*group });
                cumulant -= group.count * libm::log1p(-s * group.value);
            }
        }
        cumulant -= libm::log(product);
        cumulant.is_finite().then_some(Self { s, cumulant, series: series.re, error, singles, repeats, bulk })
    }

    /// The factor of the single values at each time.
    fn singles_at(&self, times: [f64; BATCH]) -> [Complex64; BATCH] {
        let (re, im) = dispatch!(Level::new(), simd => {
            let (times, one) = (f64x8::simd_from(simd, times), f64x8::splat(simd, 1.0));
            let (mut re, mut im) = (one, f64x8::splat(simd, 0.0));
            // Four factors are multiplied out first, so that few steps wait for the one before.
            let (fours, rest) = self.singles.as_chunks::<4>();
            let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0.0));
            for &[a, b, c, d] in fours.iter().chain([&last]) {
                let (a, b, c, d) = (times * a, times * b, times * c, times * d);
                let (left, right) = ((one - a * b, a + b), (one - c * d, c + d));
                let (x, y) = (left.0 * right.0 - left.1 * right.1, left.0 * right.1 + left.1 * right.0);
                (re, im) = (re * x + im * y, im * x - re * y);
            }
            (re.to_array(), im.to_array())
        });
        // Every factor has modulus at least 1, so a product that overflows has a reciprocal of 0.
        let reciprocal =
            |product: Complex64| if product.norm_sqr().is_finite() { product.inv() } else { Complex64::ZERO };
        std::array::from_fn(|node| reciprocal(Complex64::new(re[node], im[node])))
    }

    /// The function at `t`, and a bound on the error of its logarithm.
    fn at(&self, t: f64, singles: Complex64) -> Option<(Complex64, f64)> {
        let (mut ln, error) =
            self.bulk.map_or(Some((Complex64::ZERO, 0.0)), |bulk| bulk.series(Complex64::new(self.s, t)))?;
        ln.re -= self.series;
        for group in &self.repeats {
            let x = t * group.value;
            ln += group.count * Complex64::new(-0.5 * libm::log1p(x * x), libm::atan(x));
        }
        let (sin, cos) = libm::sincos(ln.im);
        (error < 1.0).then(|| (singles * Complex64::new(cos, sin) * libm::exp(ln.re), error))
    }

    /// A power of time at which the modulus falls, at least, from `t` on.
    fn decay(&self, t: f64) -> f64 {
        let share = |tilted: f64| (t * tilted).powi(2) / (1.0 + (t * tilted).powi(2));
        let explicit = &self.repeats[..self.repeats.len() - usize::from(self.bulk.is_some())];
        let of_bulk = self.bulk.map_or(0.0, |bulk| {
            let (farthest, mean) = (bulk.centre.abs() + bulk.radius, bulk.as_group().value);
            let squares = bulk.spread() + bulk.count * mean * mean;
            t * t * squares / ((1.0 + self.s * farthest).powi(2) + (t * farthest).powi(2))
        });
        self.singles.iter().map(|&tilted| share(tilted)).sum::<f64>()
            + explicit.iter().map(|group| group.count * share(group.value)).sum::<f64>()
            + of_bulk
    }
}
