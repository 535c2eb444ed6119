//! What the bounded classes on a line share. Each solves its programme for functions into `[0, 1]`,
//! on distinct points in increasing order.

use super::simd::dot;
use crate::line::Line;
use crate::{Bracket, Projection, Range, Values};

/// The supremum over one class of functions into `[0, 1]` that holds the constants.
pub(super) trait Programme: Send + Sync {
    /// Writes a member, one value for each of the pooled `weights`. Returns an upper bound on the
    /// supremum, or `None` if the member attains it.
    fn solve(&self, weights: &[f64], member: &mut [f64]) -> Option<f64>;
}

/// Shifts `member` up against 1 if the weights have a positive `total`, and down against 0 if not.
pub(super) fn settle(total: f64, member: &mut [f64]) {
    let further = |edge: f64, value: f64| if (value > edge) == (total > 0.0) { value } else { edge };
    let shift = f64::from(total > 0.0) - member.iter().copied().fold(member[0], further);
    member.iter_mut().for_each(|value| *value += shift);
}

/// A [`Programme`] on a sample, stretched to a range.
pub(super) struct OnLine<'a, P> {
    pub(super) line: Line<'a>,
    pub(super) range: Range,
    pub(super) programme: P,
}

impl<P: Programme> Projection for OnLine<'_, P> {
    fn rows(&self) -> usize {
        self.line.rows()
    }

    fn values(&self) -> Values {
        Values::Within(self.range)
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let mut pooled = Vec::with_capacity(self.line.groups());
        pooled.extend(self.line.pooled(weights));
        let mut member = vec![0.0; pooled.len()];
        let upper = self.programme.solve(&pooled, &mut member);
        let (low, high, width) = (self.range.low(), self.range.high(), self.range.width());
        if let Some(witness) = witness {
            self.line.spread(witness, |group| (low + width * member[group]).clamp(low, high));
        }
        let (base, lower) = (low * pooled.iter().sum::<f64>(), dot(&pooled, &member));
        Bracket {
            lower: base + width * lower,
            upper: base + width * upper.map_or(lower, |upper| upper.max(lower)),
        }
    }
}
