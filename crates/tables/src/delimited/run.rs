//! Parses a run of plain numbers several times faster than one after another.
//!
//! The ends of the cells are found first, 64 bytes at a time, so that no number has to wait for the
//! length of the one before. A number of up to 8 characters then fits in one word, and is worked
//! out with no branch, several to a vector.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

const ONES: u64 = u64::MAX / 255;
const LANES: usize = 8;
/// Cells located before any is converted.
const GROUP: usize = 64;

/// Room to work in: a group of cells, and the rest of the 64 bytes that the last of them ends in.
pub(super) struct Scratch {
    /// Where each cell starts, and where one more would.
    starts: [usize; 2 * GROUP + 1],
    words: [u64; 2 * GROUP],
    lengths: [u64; 2 * GROUP],
    values: [f64; 2 * GROUP],
}

impl Scratch {
    pub(super) fn new() -> Self {
        Self { starts: [0; _], words: [0; _], lengths: [0; _], values: [0.0; _] }
    }

    /// Fills `out` from the cells at the start of `text`, and returns the length of the run without
    /// the delimiter or line ending after it. `None` if a cell is anything but a number.
    #[inline(always)]
    pub(super) fn numbers<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        delimiter: u8,
        mut out: &mut [f64],
    ) -> Option<usize> {
        if let [only] = out {
            let (value, length) = fast_float2::parse_partial(text).ok()?;
            *only = value;
            return Some(length);
        }
        let mut found = 0;
        self.starts[0] = 0;
        for base in (0..).step_by(64) {
            let (mut ends, ends_line) = cell_ends(simd, text.get(base..)?, delimiter);
            let count = ends.count_ones() as usize;
            for starts in
                self.starts[found + 1..].as_chunks_mut::<LANES>().0.iter_mut().take(count.div_ceil(LANES))
            {
                for start in starts {
                    *start = base + ends.trailing_zeros() as usize + 1;
                    ends &= ends.wrapping_sub(1);
                }
            }
            found = out.len().min(found + count);
            if found == out.len() || found >= GROUP {
                self.convert(text, out.split_off_mut(..found)?)?;
                (self.starts[0], found) = (self.starts[found], 0);
            }
            if out.is_empty() || ends_line {
                break;
            }
        }
        out.is_empty().then(|| self.starts[0] - 1)
    }

    #[inline(always)]
    fn convert(&mut self, text: &[u8], out: &mut [f64]) -> Option<()> {
        let cells = || self.starts[..=out.len()].array_windows().map(|&[start, next]| (start, next - 1));
        for ((word, length), (start, end)) in self.words.iter_mut().zip(&mut self.lengths).zip(cells()) {
            (*word, *length) = text.get(start..start + 9).map_or((0, 0), |cell| load(cell, end - start));
        }
        let (inputs, mut all_short) = (self.words.iter().zip(&self.lengths), true);
        for (value, (&word, &length)) in
            self.values[..out.len().next_multiple_of(LANES)].iter_mut().zip(inputs)
        {
            *value = short(word, length);
        }
        for (out, &value) in out.iter_mut().zip(&self.values) {
            *out = value;
            all_short &= !value.is_nan();
        }
        if !all_short {
            for (index, out) in out.iter_mut().enumerate().filter(|(_, out)| out.is_nan()) {
                *out = fast_float2::parse(&text[self.starts[index]..self.starts[index + 1] - 1]).ok()?;
            }
        }
        Some(())
    }
}

/// A bit for each of the first 64 bytes that ends a cell of this line, and whether the line ends there.
#[inline(always)]
fn cell_ends<S: Simd>(simd: S, text: &[u8], delimiter: u8) -> (u64, bool) {
    let bytes = match text.first_chunk::<64>() {
        Some(window) => u8x64::from_slice(simd, window),
        None => u8x64::from_slice(simd, &padded(text)),
    };
    let line_ends = (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask();
    let this_line = line_ends ^ line_ends.wrapping_sub(1);
    ((bytes.simd_eq(delimiter).to_bitmask() | line_ends) & this_line, line_ends != 0)
}

/// The last few bytes of the text, followed by line endings.
#[cold]
fn padded(rest: &[u8]) -> [u8; 64] {
    std::array::from_fn(|index| rest.get(index).copied().unwrap_or(b'\n'))
}

const NEGATIVE: u64 = 1 << 63;

/// Of 9 bytes, the 8 after any minus sign, and how many of them are the cell's, with the sign on top.
#[inline(always)]
fn load(cell: &[u8], length: usize) -> (u64, u64) {
    let sign = usize::from(cell[0] == b'-');
    let word = cell[sign..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
    (word, (length as u64).wrapping_add(sign as u64 * (NEGATIVE - 1)))
}

/// The number in a word of at most 8 digits, one of which may be a point, and otherwise NaN. Both
/// sides of the division are exact, so the result is correctly rounded.
#[inline(always)]
fn short(word: u64, signed_length: u64) -> f64 {
    let length = signed_length & !NEGATIVE;
    // Digits become their values, and move to the end of the word behind leading zeros.
    let word = (word ^ (ONES * u64::from(b'0'))) << (length.wrapping_neg() % 8 * 8);
    // The lowest bit of each byte that is not a digit: in a number, of the point alone.
    let point = (word.wrapping_add(ONES * (128 - 10)) | word) >> 7 & ONES;
    let (before, at) = (point.saturating_sub(1), (point << 8).wrapping_sub(point));
    let is_number = (length.wrapping_sub(1) < 8)
        & (point & before == 0)
        & ((word ^ (ONES * u64::from(b'.' ^ b'0'))) & at == 0)
        & ((length > 1) | (point == 0));
    let digits = (word & before) << 8 | word & !(before | at);
    // Neighbours are joined into pairs, then fours, then all eight.
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_ffff_0000_ffff;
    let whole = ((fours & 0xffff) * 10_000 + (fours >> 32)) as i32;
    let power = |places: u64, power: f64| if point & places == 0 { 1.0 } else { power };
    let divisor = power(0xffff_ffff, 1e4) * power(0xffff_0000_ffff, 1e2) * power(0xff_00ff_00ff_00ff, 1e1);
    let value = f64::from_bits((f64::from(whole) / divisor).to_bits() | signed_length & NEGATIVE);
    if is_number { value } else { f64::NAN }
}

#[cfg(test)]
mod tests {
    use super::{load, short};

    #[test]
    fn short_numbers_agree_with_the_standard_library() {
        let alphabet = *b"079.-e\xba";
        for length in 0..=9_u32 {
            // Every text of up to 6 characters, and a spread of the longer ones.
            for code in (0..7_usize.pow(length)).step_by(if length <= 6 { 1 } else { 101 }) {
                let text: [u8; 9] =
                    std::array::from_fn(|place| alphabet[code / 7_usize.pow(place as u32) % 7]);
                let cell = &text[..length as usize];
                let expected = str::from_utf8(cell).ok().and_then(|cell| cell.parse::<f64>().ok());
                let is_short = !cell.contains(&b'e') && (length < 9 || cell[0] == b'-');
                let (word, length) = load(&text, cell.len());
                let found = Some(short(word, length)).filter(|value| !value.is_nan());
                assert_eq!(
                    found.map(f64::to_bits),
                    expected.filter(|_| is_short).map(f64::to_bits),
                    "{cell:?}"
                );
            }
        }
    }
}
