//! Streams text as blocks of whole records, which are parsed on all threads and kept in order.

use std::io::{BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;

use crate::batch::{Batch, Sink};
use crate::error::{Error, Result, fail};
use crate::layout::Plan;
use crate::limits::LINE_BYTES;
use crate::source::{Source, read_whole};

/// Bytes parsed between two hand-overs to the sink. With the values they become, this sets the
/// memory used beyond the table itself.
const ROUND: usize = 2 << 20;

/// A format of one record after another.
pub(crate) trait Records: Sync {
    /// The end of a record that ends at or after byte `from` of `text`, which starts with a record.
    fn boundary(&self, text: &[u8], from: usize) -> Option<usize>;
    /// Parses whole records into `batch`. An error comes with the byte where its record starts.
    fn parse(&self, plan: &Plan, text: &[u8], batch: &mut Batch) -> Result<(), (usize, Error)>;
}

/// Text in UTF-8, with the part that is read but not yet parsed.
pub(crate) struct Blocks<'a> {
    stream: Box<dyn Read + Send + 'a>,
    size: Option<u64>,
    pub(crate) text: Vec<u8>,
    /// Whether `text` runs to the end of the input.
    pub(crate) ended: bool,
}

impl<'a> Blocks<'a> {
    /// Reads enough to judge the layout by: a round, and a few lines however long they are.
    pub(crate) fn new(source: Source<'a>) -> Result<Self> {
        let decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source.stream);
        let mut blocks =
            Self { stream: Box::new(decoder), size: source.size, text: Vec::new(), ended: false };
        blocks.fill(ROUND)?;
        while !blocks.ended && line_breaks(&blocks.text) < 4 && blocks.text.len() <= LINE_BYTES {
            blocks.fill(blocks.text.len())?;
        }
        Ok(blocks)
    }

    /// Reads up to `bytes` more.
    pub(crate) fn fill(&mut self, bytes: usize) -> Result<()> {
        self.text.reserve(bytes.min(ROUND));
        self.ended = self.stream.by_ref().take(bytes as u64).read_to_end(&mut self.text)? < bytes;
        Ok(())
    }

    /// Sends every record from byte `start` on to `sink`.
    pub(crate) fn pour(
        mut self,
        mut start: usize,
        records: &impl Records,
        plan: &Plan,
        sink: &mut impl Sink,
    ) -> Result<()> {
        let mut line = 1 + line_breaks(&self.text[..start]);
        let (mut round, mut bytes, mut rows, mut expected) = (Vec::new(), 0, 0, 0);
        // One round is handed over while the next is parsed. Their memory is used again and again,
        // since fresh pages would cost as much as the parsing.
        let (mut parsing, mut ready): (Vec<Batch>, Vec<Batch>) = Default::default();
        loop {
            std::mem::swap(&mut round, &mut self.text);
            let last = self.ended;
            let (blocks, rest) = split(&round[start..], records, last);
            if rest.len() > LINE_BYTES {
                let mut long = rest;
                while let Some(end) = records.boundary(long, 0) {
                    long = &long[end..];
                }
                return Err(too_long().at_line(line + line_breaks(&round[start..round.len() - long.len()])));
            }
            self.text.clear();
            self.text.extend_from_slice(rest);
            parsing.resize_with(blocks.len(), Batch::default);
            let parse = |(text, batch): (&&[u8], &mut Batch)| {
                batch.clear();
                records.parse(plan, text, batch).map(|()| line_breaks(text))
            };
            let read_on = || if last { Ok(()) } else { self.fill(ROUND.max(rest.len())) };
            let ((filled, taken), parsed) = rayon::join(
                || rayon::join(read_on, || sink.take(plan, &mut ready, expected)),
                || blocks.par_iter().zip(&mut parsing).with_max_len(1).map(parse).collect::<Vec<_>>(),
            );
            taken?;
            for (text, parsed) in blocks.iter().zip(parsed) {
                line +=
                    parsed.map_err(|(offset, error)| error.at_line(line + line_breaks(&text[..offset])))?;
                bytes += text.len();
            }
            rows += parsing.iter().map(|batch| batch.rows).sum::<usize>();
            if last {
                return sink.take(plan, &mut parsing, rows);
            }
            filled?;
            expected = (1.02 * self.size.unwrap_or(0) as f64 / bytes.max(1) as f64 * rows as f64) as usize;
            std::mem::swap(&mut parsing, &mut ready);
            start = 0;
        }
    }

    /// All of the text.
    pub(crate) fn whole(self) -> Result<Vec<u8>> {
        read_whole(self.stream, self.text, self.size)
    }

    /// Visits the lines that are not blank, in order.
    pub(crate) fn for_each_line(self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (mut text, mut line) = (BufReader::new(Cursor::new(self.text).chain(self.stream)), Vec::new());
        for number in 1.. {
            line.clear();
            match text.by_ref().take(LINE_BYTES as u64).read_until(b'\n', &mut line)? {
                0 => break,
                LINE_BYTES => return Err(too_long().at_line(number)),
                _ if line.trim_ascii().is_empty() => {}
                _ => visit(&line).map_err(|error| error.at_line(number))?,
            }
        }
        Ok(())
    }

    /// The part of the text read so far that is made of whole lines.
    pub(crate) fn whole_lines(&self) -> Result<&[u8]> {
        match memchr::memrchr2(b'\n', b'\r', &self.text) {
            _ if self.text.trim_ascii().is_empty() && self.ended => {
                fail!("the file is empty. It needs a row for each example and a column for each candidate")
            }
            _ if self.ended => Ok(&self.text),
            Some(end) => Ok(&self.text[..=end]),
            None => Err(too_long().at_line(1)),
        }
    }
}

fn too_long() -> Error {
    Error::new(format!(
        "the line is longer than the limit of {} MiB. Check that the file is a table, and that every \
         quotation mark is closed",
        LINE_BYTES >> 20
    ))
}

/// Cuts `text` into blocks of whole records, and what must wait for more text.
fn split<'a>(mut text: &'a [u8], records: &impl Records, last: bool) -> (Vec<&'a [u8]>, &'a [u8]) {
    let size = (ROUND / (4 * rayon::current_num_threads())).max(32 << 10);
    let mut blocks = Vec::new();
    while let Some(end) = records.boundary(text, size) {
        blocks.push(&text[..end]);
        text = &text[end..];
    }
    if last && text.len() <= LINE_BYTES {
        blocks.push(std::mem::take(&mut text));
    }
    (blocks, text)
}

/// The lines that end in `text`, whichever way they end.
pub(crate) fn line_breaks(text: &[u8]) -> usize {
    match memchr::memchr_iter(b'\n', text).count() {
        0 => memchr::memchr_iter(b'\r', text).count(),
        lines => lines,
    }
}
