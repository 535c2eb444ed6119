//! The linear programme of bounded functions with a limit on each step between neighbours.

use std::collections::VecDeque;

/// A linear piece of a concave function. Its slope is `key` plus the weights seen so far.
#[derive(Clone, Copy)]
struct Piece {
    key: f64,
    length: f64,
}

/// The pieces on one side of the peak, from the end of the range inwards.
#[derive(Default)]
struct Side(VecDeque<Piece>);

impl Side {
    #[inline(always)]
    fn push(&mut self, piece: Piece) {
        match self.0.back_mut() {
            Some(last) if last.key == piece.key => last.length += piece.length,
            _ => self.0.push_back(piece),
        }
    }

    /// Slides the side outwards behind a flat piece, and cuts off what leaves the range.
    #[inline(always)]
    fn slide(&mut self, flat: Piece) {
        self.push(flat);
        let mut excess = flat.length;
        while let Some(first) = self.0.front_mut() {
            if first.length > excess {
                first.length -= excess;
                break;
            }
            excess -= first.length;
            self.0.pop_front();
        }
    }
}

/// Writes the `f` into `[0, 1]` with `|fᵢ₊₁ − fᵢ| ≤ limit(i)` that maximises `Σ wᵢ fᵢ`.
///
/// The best sum so far is a concave function of the latest value. A step widens its peak, and a
/// weight tilts it, which moves pieces across the peak. Pieces of equal slope merge, so integer
/// weights move at most `Σ |wᵢ|` of them in all.
pub(super) fn solve(weights: &[f64], limit: impl Fn(usize) -> f64, member: &mut [f64]) {
    let (mut left, mut right) = (Side::default(), Side::default());
    right.push(Piece { key: 0.0, length: 1.0 });
    let (mut level, mut peak) = (0.0, 0.0_f64);
    for (index, weight) in weights.iter().enumerate() {
        if index > 0 {
            let flat = Piece { key: level, length: limit(index - 1).min(1.0) };
            left.slide(flat);
            right.slide(flat);
        }
        level -= weight;
        while let Some(piece) = left.0.pop_back_if(|piece| piece.key < level) {
            peak -= piece.length;
            right.push(piece);
        }
        while let Some(piece) = right.0.pop_back_if(|piece| piece.key > level) {
            peak += piece.length;
            left.push(piece);
        }
        member[index] = peak.clamp(0.0, 1.0);
    }
    for index in (1..weights.len()).rev() {
        let (next, step) = (member[index], limit(index - 1));
        member[index - 1] = member[index - 1].max(next - step).min(next + step);
    }
}
