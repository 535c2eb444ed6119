//! Axes: where a value falls, and which values get a tick.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

/// The label and the scale of one side of a chart.
#[derive(Clone, Debug)]
#[must_use]
pub struct Axis {
    pub(crate) label: String,
    log: bool,
    limits: Option<[f64; 2]>,
}

impl Axis {
    /// An evenly spaced axis that fits its data.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), log: false, limits: None }
    }

    /// A logarithmic axis that fits its data.
    pub fn log(label: impl Into<String>) -> Self {
        Self { log: true, ..Self::linear(label) }
    }

    /// Shows from `low` to `high`, whatever the data. Lines are cut at the edges.
    pub fn between(self, low: f64, high: f64) -> Self {
        Self { limits: Some([low, high]), ..self }
    }

    /// The position of a value along the axis, which is not finite if it has none.
    pub(crate) fn place(&self, value: f64) -> f64 {
        if self.log { value.log10() } else { value }
    }

    /// The stretch of positions to show. `None` if there is nothing to show.
    pub(crate) fn fit(&self, places: impl Iterator<Item = f64>) -> Option<Scale> {
        let finite = places.filter(|place| place.is_finite());
        let data = finite
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], place| [low.min(place), high.max(place)]);
        let [low, high] = self.limits.map_or(data, |limits| limits.map(|limit| self.place(limit)));
        let room =
            if high - low > 1e-9 * high.abs() { 0.03 * (high - low) } else { 0.1 * high.abs().max(1.0) };
        (data[0] <= data[1] && low <= high && room.is_finite()).then_some(Scale {
            log: self.log,
            low: low - room,
            high: high + room,
        })
    }
}

/// An axis fitted to its data, in positions.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    log: bool,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Scale {
    pub(crate) fn shows(self, place: f64) -> bool {
        (self.low..=self.high).contains(&place)
    }

    fn ticks(self, most: usize) -> Vec<f64> {
        let even = |low: f64, high: f64| RangedCoordf64::from(low..high).key_points(most);
        if !self.log {
            return even(self.low, self.high);
        }
        let decades = self.low.floor() as i32..=self.high.ceil() as i32;
        let at = |stride: i32, digits: &[f64]| -> Vec<f64> {
            let powers = decades.clone().filter(|power| power % stride == 0);
            let places =
                powers.flat_map(|power| digits.iter().map(move |digit| f64::from(power) + digit.log10()));
            places.filter(|&place| self.shows(place)).collect()
        };
        let fine = at(1, &[1.0, 2.0, 5.0]);
        if fine.len() < 3 {
            return even(10_f64.powf(self.low), 10_f64.powf(self.high)).into_iter().map(f64::log10).collect();
        }
        let coarser = [1, 2, 3, 5, 10, 20, 50, 100].into_iter().map(|stride| at(stride, &[1.0]));
        [fine].into_iter().chain(coarser).find(|ticks| ticks.len() <= most).unwrap_or_default()
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(place, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks(hint.max_num_points()) }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, place: &f64) -> String {
        let zero = !self.log && place.abs() < 1e-9 * (self.high - self.low);
        let value = if self.log {
            10_f64.powf(*place)
        } else if zero {
            0.0
        } else {
            *place
        };
        // Eight digits drop the noise of the tick's own arithmetic.
        let value: f64 = format!("{value:.7e}").parse().unwrap_or(value);
        let plain = if self.log {
            self.low > -4.0 && self.high < 5.0
        } else {
            (1e-3..1e6).contains(&self.low.abs().max(self.high.abs()))
        };
        let text = match format!("{value:e}").split_once('e') {
            Some((digits, power)) if !plain && !zero => {
                let raised: String = power.chars().map(superscript).collect();
                if digits == "1" { format!("10{raised}") } else { format!("{digits}×10{raised}") }
            }
            _ => value.to_string(),
        };
        text.replace('-', "−")
    }
}

fn superscript(character: char) -> char {
    character.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻')
}
