//! Opens an input, tells its format from its first bytes, and reports progress.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Result, fail};
use crate::limits::WHOLE_BYTES;

/// Called from time to time with the bytes read so far and, if it is known, their total.
pub type Progress<'a> = &'a (dyn Fn(u64, Option<u64>) + Sync);

/// Counts the bytes read from every file.
pub(crate) struct Meter<'a> {
    done: AtomicU64,
    total: Option<u64>,
    progress: Progress<'a>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(paths: &[&Path], progress: Progress<'a>) -> Self {
        Self { done: AtomicU64::new(0), total: paths.iter().map(|path| size(path)).sum(), progress }
    }

    pub(crate) fn add(&self, bytes: u64) {
        (self.progress)(self.done.fetch_add(bytes, Ordering::Relaxed) + bytes, self.total);
    }
}

struct Metered<'a>(Box<dyn Read + Send>, &'a Meter<'a>);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| self.1.add(bytes as u64))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Npy,
    Parquet,
    Zip,
    Text,
}

/// One input, from its first byte.
pub(crate) struct Source<'a> {
    pub(crate) format: Format,
    pub(crate) stream: Box<dyn Read + Send + 'a>,
    /// The number of bytes, unless it is a pipe.
    pub(crate) size: Option<u64>,
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    pub(crate) meter: Option<&'a Meter<'a>>,
    /// The file again, if it can be read in any order.
    file: Option<File>,
}

/// An input for a format that is read from its end.
pub(crate) trait Whole: Read + Seek + Send {}

impl<T: Read + Seek + Send> Whole for T {}

/// Reads the rest of `stream` into `bytes`.
pub(crate) fn read_whole(stream: impl Read, mut bytes: Vec<u8>, size: Option<u64>) -> Result<Vec<u8>> {
    let too_large = |size: u64| size > WHOLE_BYTES;
    if !size.is_some_and(too_large) {
        stream.take(WHOLE_BYTES).read_to_end(&mut bytes)?;
    }
    if size.is_some_and(too_large) || bytes.len() as u64 >= WHOLE_BYTES {
        fail!("this input must be held whole, and is past the limit of {WHOLE_BYTES} bytes. Save it as CSV");
    }
    Ok(bytes)
}

impl<'a> Source<'a> {
    pub(crate) fn open(path: &Path, meter: &'a Meter<'a>) -> Result<Self> {
        let stream: Box<dyn Read + Send> =
            if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let file = size(path).map(|_| File::open(path)).transpose()?;
        Ok(Self { size: size(path), meter: Some(meter), file, ..Self::new(Metered(stream, meter))? })
    }

    pub(crate) fn whole(self) -> Result<Box<dyn Whole>> {
        match self.file {
            Some(file) => Ok(Box::new(BufReader::new(file))),
            None => Ok(Box::new(Cursor::new(read_whole(self.stream, Vec::new(), None)?))),
        }
    }

    pub(crate) fn new(mut stream: impl Read + Send + 'a) -> Result<Self> {
        let mut magic = Vec::new();
        stream.by_ref().take(8).read_to_end(&mut magic)?;
        let format = match magic[..] {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Format::Npy,
            // A header of text could start with PAR1 too, but not go on with a control character.
            [b'P', b'A', b'R', b'1', 0..=8 | 14..32, ..] => Format::Parquet,
            [b'P', b'K', 3 | 5, 4 | 6, ..] => Format::Zip,
            [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] | [0xfd, b'7', b'z', b'X', b'Z', ..] => {
                fail!("the file is compressed. Unpack it, or pipe it in: zcat FILE | rademacher … -")
            }
            _ => Format::Text,
        };
        Ok(Self {
            format,
            stream: Box::new(Cursor::new(magic).chain(stream)),
            size: None,
            meter: None,
            file: None,
        })
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn size(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|about| about.is_file() && !is_stdin(path)).map(|about| about.len())
}

/// What messages call the input.
pub(crate) fn label(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// A name for the candidate in each file: the file's stem, or its whole path if stems repeat.
pub(crate) fn stems(paths: &[&Path]) -> Result<Vec<String>> {
    let mut seen = HashSet::new();
    if let Some(path) = paths.iter().find(|path| !seen.insert(path.canonicalize().unwrap_or(path.into()))) {
        fail!("{} is given twice. Give each file once", label(path));
    }
    let stem = |path: &&Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let stems: Vec<String> = paths.iter().map(stem).collect();
    let distinct = stems.iter().collect::<HashSet<_>>().len() == stems.len();
    Ok(if distinct { stems } else { paths.iter().map(|path| label(&path.with_extension(""))).collect() })
}
