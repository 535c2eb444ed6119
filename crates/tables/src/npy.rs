//! NumPy's `.npy`: every numeric type, in either order, read in bulk.

use std::io::Read;

use npyz::half::f16;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use rayon::prelude::*;

use crate::batch::{Batch, Cells, Sink, relay};
use crate::error::{Error, Result, fail};
use crate::layout::{Head, Plan, Role};
use crate::limits::{self, NPY_HEADER_BYTES};
use crate::source::Source;
use crate::values::{Entries, is_bit};

/// Cells decoded together, and cells handed to the sink together.
const BLOCK: usize = 1 << 15;
const ROUND: usize = 1 << 18;

/// A type of element.
#[derive(Clone, Copy)]
struct Element {
    bytes: usize,
    decode: fn(&[u8]) -> Cells,
}

/// Reads an array into `sink`, and says what it was.
pub(crate) fn read(mut source: Source<'_>, sink: &mut impl Sink) -> Result<String> {
    let header = header(&mut source.stream)?;
    let (element, type_name) = element(&header.dtype())?;
    let (rows, columns, by_column) = match (header.shape(), header.order() == Order::Fortran) {
        (&[rows], _) => (rows, 1, true),
        (&[rows, columns], fortran) if sink.transposes() => (columns, rows, !fortran),
        (&[rows, columns], fortran) => (rows, columns, fortran),
        (shape, _) => {
            fail!("the array has shape {shape:?}. Save one of two dimensions: examples by candidates")
        }
    };
    limits::check_shape(rows, columns)?;
    if rows * columns == 0 {
        fail!("the array is empty: its shape is {:?}", header.shape());
    } else if source.size.is_some_and(|size| size < rows * columns * element.bytes as u64) {
        return Err(cut_short());
    }
    let plan = sink.plan(&Head::of_array(columns as usize, sink.rules()))?;
    // The length of a pipe is only claimed, so no memory is set aside for it.
    let expected = if source.size.is_some() { rows as usize } else { 0 };
    let (array, stream) = (Array { element, rows: rows as usize, plan, expected }, &mut source.stream);
    if array.plan.roles.iter().any(|role| matches!(role, Role::Key(_))) {
        fail!(
            "an array holds only values, so --example, --candidate and --group do not apply. Save it as CSV"
        );
    }
    if by_column {
        array.read_columns(stream, sink)?
    } else {
        array.read_rows(stream, sink)?
    }
    if stream.read(&mut [0])? > 0 {
        fail!("more bytes follow the array, as when several are saved to one file. Save one array");
    }
    Ok(format!("NumPy array of {type_name}{}", if sink.transposes() { ", transposed" } else { "" }))
}

fn cut_short() -> Error {
    Error::new("the file ends before the array that its header describes. Save or copy it again")
}

fn fill(stream: &mut impl Read, bytes: &mut [u8]) -> Result<()> {
    let ended = |error: &std::io::Error| error.kind() == std::io::ErrorKind::UnexpectedEof;
    stream.read_exact(bytes).map_err(|error| if ended(&error) { cut_short() } else { error.into() })
}

/// Parses the header. The parser trusts lengths, recurses on brackets and multiplies the shape
/// unchecked, so those are bounded first.
fn header(stream: &mut impl Read) -> Result<NpyHeader> {
    let mut bytes = vec![0; 12];
    fill(stream, &mut bytes)?;
    let length = match bytes[6] {
        1 => 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])),
        _ => (u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]]) as usize).saturating_add(12),
    };
    if !(12..=NPY_HEADER_BYTES).contains(&length) {
        fail!("the array's header claims {length} bytes, and the limit is {NPY_HEADER_BYTES}. Save it again");
    }
    bytes.resize(length, 0);
    fill(stream, &mut bytes[12..])?;
    let text = &bytes[12..];
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
        fail!("the array has named fields. Save a plain array of numbers: examples by candidates");
    }
    let shape = text.rsplit(|&byte| byte == b'(').next().unwrap_or_default();
    let numbers =
        shape.split(|byte| !byte.is_ascii_digit()).filter_map(|digits| fast_float2::parse(digits).ok());
    if numbers.map(|number: f64| number.max(1.0)).product::<f64>() > 1e18 {
        fail!("the array's header claims a shape past the limit of {} cells", limits::CELLS);
    }
    NpyHeader::from_reader(&bytes[..]).map_err(|_| Error::new("the array's header is damaged. Save it again"))
}

fn element(dtype: &DType) -> Result<(Element, String)> {
    let refuse = || {
        let name = dtype.descr();
        Error::new(format!("the array's type is {name}, which is not read. Save it with .astype(float)"))
    };
    let DType::Plain(plain) = dtype else { return Err(refuse()) };
    macro_rules! decoder {
        ($type:ty, $widen:expr) => {
            if plain.endianness() == Endianness::Big {
                |bytes| decode(bytes, |item| $widen(<$type>::from_be_bytes(item)))
            } else {
                |bytes| decode(bytes, |item| $widen(<$type>::from_le_bytes(item)))
            }
        };
    }
    let (name, decode): (_, fn(&[u8]) -> Cells) = match (plain.type_char(), plain.size_field()) {
        (TypeChar::Bool, 1) => ("bool", |bytes| Cells::Bits(bytes.iter().map(|&byte| byte.min(1)).collect())),
        (TypeChar::Uint, 1) => ("uint8", |bytes| decode_bytes(bytes, f64::from)),
        (TypeChar::Int, 1) => ("int8", |bytes| decode_bytes(bytes, |byte| f64::from(byte.cast_signed()))),
        (TypeChar::Uint, 2) => ("uint16", decoder!(u16, f64::from)),
        (TypeChar::Int, 2) => ("int16", decoder!(i16, f64::from)),
        (TypeChar::Uint, 4) => ("uint32", decoder!(u32, f64::from)),
        (TypeChar::Int, 4) => ("int32", decoder!(i32, f64::from)),
        (TypeChar::Uint, 8) => ("uint64", decoder!(u64, |value| value as f64)),
        (TypeChar::Int, 8) => ("int64", decoder!(i64, |value| value as f64)),
        (TypeChar::Float, 2) => ("float16", decoder!(f16, f64::from)),
        (TypeChar::Float, 4) => ("float32", decoder!(f32, f64::from)),
        (TypeChar::Float, 8) => ("float64", decoder!(f64, f64::from)),
        _ => return Err(refuse()),
    };
    Ok((Element { bytes: plain.size_field() as usize, decode }, name.to_owned()))
}

fn decode_bytes(bytes: &[u8], widen: impl Fn(u8) -> f64) -> Cells {
    if bytes.iter().fold(0, |all, byte| all | byte) <= 1 {
        return Cells::Bits(bytes.to_vec());
    }
    Cells::Reals(bytes.iter().map(|&byte| widen(byte)).collect())
}

fn decode<const N: usize>(bytes: &[u8], widen: impl Fn([u8; N]) -> f64) -> Cells {
    let items = bytes.as_chunks::<N>().0;
    let all_bits = |items: &[[u8; N]]| items.iter().fold(true, |all, &item| all & is_bit(widen(item)));
    if items.chunks(256).all(all_bits) {
        return Cells::Bits(items.iter().map(|&item| u8::from(widen(item) == 1.0)).collect());
    }
    Cells::Reals(items.iter().map(|&item| widen(item)).collect())
}

struct Array {
    element: Element,
    rows: usize,
    plan: Plan,
    expected: usize,
}

impl Array {
    fn next_cells(&self, stream: &mut impl Read, cells: usize, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.resize(cells * self.element.bytes, 0);
        fill(stream, bytes)
    }

    /// Decodes and checks `bytes`, which are whole rows of `columns`, from row `first` on.
    fn batch(&self, bytes: &[u8], first: usize, columns: std::ops::Range<usize>) -> Result<Batch> {
        let (rules, roles) = (&self.plan.rules, &self.plan.roles[columns.clone()]);
        let mut batch =
            Batch::new(bytes.len() / self.element.bytes / roles.len(), (self.element.decode)(bytes));
        let allowed = match &batch.cells {
            Cells::Reals(values) => rules.allows_all(values),
            _ => rules.allows(0.0) && rules.allows(1.0),
        };
        if allowed && roles.iter().all(|&role| role == Role::Value) {
            return Ok(batch);
        }
        let mut values = Vec::new();
        for row in 0..batch.rows {
            let wanted = columns.clone().filter(|&column| self.plan.roles[column] == Role::Value);
            for (index, column) in wanted.enumerate() {
                let place =
                    |error: Error| error.at(format_args!("row {}, column {column} (from 0)", first + row));
                let (value, is_hole) =
                    rules.number(batch.get(row, column - columns.start, roles.len())).map_err(place)?;
                batch.holes.extend(is_hole.then_some((row as u32, index as u32)));
                values.push(value);
            }
        }
        batch.cells = Cells::Reals(values);
        Ok(batch)
    }

    fn read_rows(&self, stream: &mut (impl Read + Send), sink: &mut impl Sink) -> Result<()> {
        let width = self.plan.roles.len();
        // Columns are quickest to extend by whole words of bits, and by a few cache lines at a time.
        let block = (BLOCK / width).max(1).next_multiple_of(64).min((4 * ROUND / width).max(1));
        let round = block * (8 * ROUND / self.element.bytes).min(4 * ROUND).div_ceil(block * width);
        let mut bytes = Vec::new();
        let rounds = (0..self.rows).step_by(round).map(|first| {
            let end = self.rows.min(first + round);
            // A block is decoded while its bytes are in the cache.
            let read = |first: usize| {
                self.next_cells(stream, block.min(end - first) * width, &mut bytes)?;
                self.batch(&bytes, first, 0..width)
            };
            (first..end).step_by(block).map(read).collect()
        });
        relay(rounds, &self.plan, self.expected, sink)
    }

    /// Reads as many whole columns at a time as fit in a round, or else one column in parts.
    fn read_columns(&self, stream: &mut impl Read, sink: &mut impl Sink) -> Result<()> {
        let mut columns = vec![(Entries::default(), Vec::new()); self.plan.roles.len()];
        let (together, mut bytes) = ((ROUND / self.rows).max(1), Vec::new());
        for (index, columns) in columns.chunks_mut(together).enumerate() {
            for first in (0..self.rows).step_by(ROUND) {
                let rows = ROUND.min(self.rows - first);
                self.next_cells(stream, rows * columns.len(), &mut bytes)?;
                let parts =
                    columns.par_iter_mut().zip(bytes.par_chunks(rows * self.element.bytes)).enumerate();
                let failure = parts.find_map_first(|(offset, ((values, holes), bytes))| {
                    let column = index * together + offset;
                    let extended = self.batch(bytes, first, column..column + 1).map(|batch| {
                        holes.extend(batch.holes.iter().map(|hole| first as u32 + hole.0));
                        batch.cells.append_to(values, self.expected);
                    });
                    extended.err()
                });
                failure.map_or(Ok(()), Err)?;
            }
        }
        let wanted = self.plan.values.iter().map(|&column| std::mem::take(&mut columns[column]));
        let (values, holes): (Vec<_>, Vec<_>) = wanted.unzip();
        let mut batch = Batch::new(self.rows, Cells::Columns(values));
        for (column, rows) in (0..).zip(holes) {
            batch.holes.extend(rows.into_iter().map(|row| (row, column)));
        }
        sink.take(&self.plan, &mut [batch], self.expected)
    }
}
