//! Figures for people. A printed bound is rounded to its safe side.

use rademacher_classes::Table;
use rademacher_concentration::{Guarantee, Range, Side};

/// How the values of one result are written.
#[derive(Clone, Copy)]
pub(crate) struct Units {
    percent: bool,
    decimals: usize,
}

impl Units {
    /// Units that show two digits of `margin`, and at least a thousandth of the range.
    pub(crate) fn new(percent: bool, range: Range, margin: f64) -> Self {
        let scale = if percent { 100.0 } else { 1.0 };
        let finest = if margin.abs() > 1e-12 * range.width() { margin.abs() / 10.0 } else { f64::INFINITY };
        let step = finest.min(range.width() / 1_000.0) * scale;
        Self { percent, decimals: (-step.log10() - 1e-9).ceil().max(0.0) as usize }
    }

    /// Percentages for a table of zeros and ones, and plain numbers for any other.
    pub(crate) fn of(table: &Table, margin: f64) -> Self {
        Self::new(is_binary(table), table.range(), margin)
    }

    fn digits(self, value: f64, round: fn(f64) -> f64) -> String {
        let steps = 10_f64.powi(self.decimals as i32);
        let rounded = round(value * if self.percent { 100.0 * steps } else { steps }) / steps;
        format!("{:.*}", self.decimals, rounded + 0.0)
    }

    /// An observed value, rounded to the nearest.
    pub(crate) fn observed(self, value: f64) -> String {
        self.digits(value, f64::round) + if self.percent { "%" } else { "" }
    }

    /// A bound on a value.
    pub(crate) fn bound(self, bound: &Guarantee) -> String {
        self.limit(bound.value(), bound.side())
    }

    /// A bound on a value, from the given side.
    pub(crate) fn limit(self, value: f64, side: Side) -> String {
        self.digits(value, outward(side)) + if self.percent { "%" } else { "" }
    }

    /// An observed difference of two values, rounded to the nearest.
    pub(crate) fn observed_gap(self, value: f64) -> String {
        self.digits(value, f64::round) + if self.percent { " points" } else { "" }
    }

    /// A bound on a difference of two values, from the given side.
    pub(crate) fn gap(self, value: f64, side: Side) -> String {
        self.digits(value, outward(side)) + if self.percent { " points" } else { "" }
    }
}

/// Whether a table holds only zeros and ones, so that its means are shares.
pub(crate) fn is_binary(table: &Table) -> bool {
    table.range() == Range::UNIT && table.columns().iter().all(|column| column.bits().is_some())
}

fn outward(side: Side) -> fn(f64) -> f64 {
    match side {
        Side::Upper => f64::ceil,
        Side::Lower => f64::floor,
    }
}

/// "at most" or "at least".
pub(crate) fn at(side: Side) -> &'static str {
    match side {
        Side::Upper => "at most",
        Side::Lower => "at least",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_round_outward_and_small_margins_get_more_digits() {
        let coarse = Units::new(true, Range::UNIT, 0.06);
        assert_eq!(coarse.gap(0.049_01, Side::Upper), "5.0 points");
        assert_eq!(coarse.gap(0.049_99, Side::Lower), "4.9 points");
        assert_eq!(coarse.gap(-0.000_01, Side::Upper), "0.0 points");
        assert_eq!(Units::new(true, Range::UNIT, 0.000_599).observed(0.000_599), "0.060%");
        assert_eq!(Units::new(false, Range::new(0.0, 5e3).unwrap(), 90.0).gap(12.2, Side::Upper), "13");
    }
}
