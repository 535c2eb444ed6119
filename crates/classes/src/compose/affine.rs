//! A projection seen through an affine map of each row's value.

use rademacher_concentration::vector;

use super::Base;
use crate::{Bracket, Column, Finite, Projection, SignBlock, Values};

/// The vectors `map(i, f(xᵢ))` for `f` in a base projection, where each `map(i, ·)` is affine on
/// the values that the base takes.
pub(super) struct Affine<'a> {
    base: Base<'a>,
    values: Values,
    offsets: Offsets,
    /// Absent if every slope is 1.
    slopes: Option<Slopes>,
}

/// The slopes of a map of a two-valued base.
struct Slopes {
    each: Vec<f64>,
    /// The image of the low and of the high value in each row, free of rounding.
    images: Vec<[f64; 2]>,
    /// If the slopes have one magnitude: it, and the rows where the slope is negative.
    signed: Option<(f64, Column)>,
}

struct Offsets {
    each: Vec<f64>,
    /// If those that are not 0 are equal: their value, and their rows.
    flat: Option<(f64, Column)>,
}

impl Offsets {
    fn new(each: Vec<f64>) -> Self {
        let level = each.iter().copied().find(|&offset| offset != 0.0).unwrap_or(0.0);
        let is_flat = each.iter().all(|&offset| offset == 0.0 || offset == level);
        let flat = is_flat.then(|| (level, rows_where(&each, |offset| offset != 0.0)));
        Self { each, flat }
    }

    fn sum(&self, weights: &[f64]) -> f64 {
        vector::dot(&self.each, weights)
    }

    fn signed_sum(&self, words: &[u64]) -> f64 {
        if let Some((level, rows)) = &self.flat {
            let balance = |(mask, signs): (&u64, &u64)| {
                i64::from((mask & signs).count_ones()) - i64::from((mask & !signs).count_ones())
            };
            return level
                * rows.bits().unwrap_or_default().iter().zip(words).map(balance).sum::<i64>() as f64;
        }
        let word_sum = |(offsets, word): (&[f64], &u64)| -> f64 {
            let signed = |(bit, offset): (usize, &f64)| f64::from_bits(offset.to_bits() ^ !word >> bit << 63);
            offsets.iter().enumerate().map(signed).sum()
        };
        self.each.chunks(64).zip(words).map(word_sum).sum()
    }
}

fn rows_where(values: &[f64], holds: impl Fn(f64) -> bool) -> Column {
    Column::new(values.iter().map(|&value| f64::from(holds(value))).collect())
}

impl<'a> Affine<'a> {
    /// Adds one offset to each row.
    pub(super) fn shifted(base: Base<'a>, offsets: Vec<f64>, values: Values) -> Self {
        Self { base, values, offsets: Offsets::new(offsets), slopes: None }
    }

    /// Sends the low and the high value of a two-valued base to their `images` in each row.
    pub(super) fn relabelled(base: Base<'a>, images: Vec<[f64; 2]>, values: Values) -> Self {
        let range = base.values().range();
        let each: Vec<f64> = images.iter().map(|[low, high]| (high - low) / range.width()).collect();
        let offsets = images.iter().zip(&each).map(|([low, _], slope)| low - slope * range.low()).collect();
        let scale = each[0].abs();
        let is_signed = each.iter().all(|slope| slope.abs() == scale);
        let signed = is_signed.then(|| (scale, rows_where(&each, |slope| slope < 0.0)));
        Self { base, values, offsets: Offsets::new(offsets), slopes: Some(Slopes { each, images, signed }) }
    }

    /// Turns a member of the base into ours.
    fn apply(&self, member: &mut [f64]) {
        let high = self.base.values().range().high();
        match &self.slopes {
            Some(Slopes { images, .. }) => {
                member
                    .iter_mut()
                    .zip(images)
                    .for_each(|(value, image)| *value = image[usize::from(*value == high)]);
            }
            None => member.iter_mut().zip(&self.offsets.each).for_each(|(value, offset)| *value += offset),
        }
    }

    /// Calls `job` with the weights for the base, for one vector or several.
    fn with_weights<T>(&self, weights: &[f64], job: impl FnOnce(&[f64]) -> T) -> T {
        match &self.slopes {
            Some(slopes) => job(&slopes
                .each
                .iter()
                .cycle()
                .zip(weights)
                .map(|(slope, weight)| slope * weight)
                .collect::<Vec<_>>()),
            None => job(weights),
        }
    }

    /// The signs for the base, and the factor on its sums, if signs stay signs.
    fn base_signs(&self, signs: &SignBlock) -> Option<(SignBlock, f64)> {
        let Some(slopes) = &self.slopes else { return Some((signs.clone(), 1.0)) };
        let (scale, negative) = slopes.signed.as_ref()?;
        Some((signs.flipped(negative.bits()?), *scale))
    }

    fn finite_base(&self) -> &dyn Finite {
        self.base.as_finite().expect("only `as_finite` hands out this capability, after asking the base")
    }
}

fn mapped(sum: Bracket, scale: f64, offset: f64) -> Bracket {
    Bracket { lower: scale * sum.lower + offset, upper: scale * sum.upper + offset }
}

/// Calls `job` with each draw as weights.
fn each_draw(signs: &SignBlock, mut job: impl FnMut(usize, &[f64])) {
    let mut weights = vec![0.0; signs.rows()];
    for draw in 0..signs.draws() {
        signs.unpack(draw, &mut weights);
        job(draw, &weights);
    }
}

impl Projection for Affine<'_> {
    fn rows(&self) -> usize {
        self.base.rows()
    }

    fn values(&self) -> Values {
        self.values
    }

    fn maximize(&self, weights: &[f64], mut witness: Option<&mut [f64]>) -> Bracket {
        let base = self.with_weights(weights, |weights| self.base.maximize(weights, witness.as_deref_mut()));
        if let Some(witness) = witness {
            self.apply(witness);
        }
        mapped(base, 1.0, self.offsets.sum(weights))
    }

    fn maximize_each(&self, weights: &[f64], out: &mut [Bracket]) {
        self.with_weights(weights, |weights| self.base.maximize_each(weights, out));
        for (weights, out) in weights.chunks_exact(self.rows()).zip(out) {
            *out = mapped(*out, 1.0, self.offsets.sum(weights));
        }
    }

    fn maximize_signs(&self, signs: &SignBlock, out: &mut [Bracket]) {
        let Some((base_signs, scale)) = self.base_signs(signs) else {
            return each_draw(signs, |draw, weights| out[draw] = self.maximize(weights, None));
        };
        self.base.maximize_signs(&base_signs, out);
        for (draw, out) in out.iter_mut().enumerate() {
            *out = mapped(*out, scale, self.offsets.signed_sum(signs.words(draw)));
        }
    }

    fn largest_norm(&self) -> f64 {
        let n = self.rows() as f64;
        let range = self.base.values().range();
        let images = |row: usize| match &self.slopes {
            Some(slopes) => slopes.images[row],
            None => [range.low(), range.high()].map(|value| value + self.offsets.each[row]),
        };
        let magnitude = self.values.range().magnitude();
        let norm = if self.base.values().are_two() {
            // The square is affine on two values too, so one supremum finds its largest sum.
            let squares = (0..self.rows()).map(|row| images(row).map(|value| (value / magnitude).powi(2)));
            let slopes: Vec<f64> = squares.clone().map(|[low, high]| (high - low) / range.width()).collect();
            let offset: f64 = squares.zip(&slopes).map(|([low, _], slope)| low - slope * range.low()).sum();
            let rounding = 8.0 * n * f64::EPSILON * (1.0 + range.magnitude() / range.width());
            magnitude * ((self.base.maximize(&slopes, None).upper + offset) / n + rounding).sqrt()
        } else {
            let shift = (self.offsets.sum(&self.offsets.each) / n).sqrt();
            (self.base.largest_norm() + shift) * (1.0 + (n + 4.0) * f64::EPSILON)
        };
        norm.min(magnitude)
    }

    fn as_finite(&self) -> Option<&dyn Finite> {
        self.base.as_finite().map(|_| self as &dyn Finite)
    }
}

impl Finite for Affine<'_> {
    fn members(&self) -> usize {
        self.finite_base().members()
    }

    fn member(&self, index: usize, out: &mut [f64]) {
        self.finite_base().member(index, out);
        self.apply(out);
    }

    fn sums(&self, weights: &[f64], out: &mut [f64]) {
        self.with_weights(weights, |weights| self.finite_base().sums(weights, out));
        let offset = self.offsets.sum(weights);
        out.iter_mut().for_each(|sum| *sum += offset);
    }

    fn signed_sums(&self, signs: &SignBlock, out: &mut [f64]) -> f64 {
        let members = self.members();
        let Some((base_signs, scale)) = self.base_signs(signs) else {
            each_draw(signs, |draw, weights| self.sums(weights, &mut out[draw * members..][..members]));
            return 0.0;
        };
        let error = self.finite_base().signed_sums(&base_signs, out);
        for (draw, out) in out.chunks_exact_mut(members).enumerate() {
            let offset = self.offsets.signed_sum(signs.words(draw));
            out.iter_mut().for_each(|sum| *sum = scale * *sum + offset);
        }
        scale * error
    }

    fn signed_maxima(&self, signs: &SignBlock, band_of: &[u32], bands: usize) -> Option<Vec<f64>> {
        let (base_signs, scale) = self.base_signs(signs)?;
        let mut maxima = self.finite_base().signed_maxima(&base_signs, band_of, bands)?;
        let offsets: Vec<f64> =
            (0..signs.draws()).map(|draw| self.offsets.signed_sum(signs.words(draw))).collect();
        maxima.iter_mut().zip(offsets.iter().cycle()).for_each(|(sum, offset)| *sum = scale * *sum + offset);
        Some(maxima)
    }
}
