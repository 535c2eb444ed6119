//! Hands an input to the reader of its format, which is told by its content and never by its name.

use std::path::Path;

use crate::batch::Sink;
use crate::blocks::{Blocks, line_breaks};
use crate::error::{Result, fail};
use crate::gather::Gather;
use crate::json::{self, Object};
use crate::logs::{inspect, lm_eval, promptfoo};
use crate::source::{Format, Source};
use crate::{delimited, npy};

/// Reads a table or a log of results, and says how. `None` if `--task` leaves it out.
pub(crate) fn read_results(
    source: Source<'_>,
    path: &Path,
    gather: &mut Gather<'_>,
) -> Result<Option<String>> {
    let blocks = match source.format {
        Format::Text => Blocks::new(source)?,
        Format::Zip => return inspect::read_archive(source.whole()?, gather),
        Format::Npy | Format::Parquet => return read_table(source, gather).map(Some),
    };
    if !json::is_json(&blocks.text) || is_array(&blocks) {
        return read_text(blocks, gather).map(Some);
    }
    let line = json::tame(json::lines(&blocks.text).next().unwrap_or_default().1).into_owned();
    let is_document = |first: &Object<'_>| inspect::recognises(first) || !first.inner("results").0.is_empty();
    match serde_json::from_slice::<Object<'_>>(&line).ok().filter(|first| !is_document(first)) {
        Some(first) if lm_eval::recognises(&first) => lm_eval::read(blocks, &first, path, gather),
        Some(first) if promptfoo::recognises(&first) => {
            let text = json::tame(&blocks.whole()?).into_owned();
            let parse = |(start, line)| {
                let at_line = |error| json::invalid_line(error).at_line(1 + line_breaks(&text[..start]));
                serde_json::from_slice(line).map_err(at_line)
            };
            promptfoo::read(json::lines(&text).map(parse).collect::<Result<Vec<_>>>()?, gather)
        }
        Some(_) => read_text(blocks, gather).map(Some),
        None => read_document(&json::tame(&blocks.whole()?), gather),
    }
}

fn read_document(text: &[u8], gather: &mut Gather<'_>) -> Result<Option<String>> {
    let document: Object<'_> = serde_json::from_slice(text).map_err(json::invalid)?;
    if inspect::recognises(&document) {
        inspect::read_json(&document, gather)
    } else if let Some(results) = promptfoo::results(&document) {
        promptfoo::read(results, gather)
    } else if document.get("results").is_some() && document.get("configs").is_some() {
        fail!("{}", lm_eval::NO_SAMPLES)
    } else {
        fail!(
            "this JSON is not a log of Inspect or promptfoo. Save a table with one object on each line, as \
             pandas does with to_json(orient=\"records\", lines=True)"
        )
    }
}

/// Reads a table, and says how.
pub(crate) fn read_table(source: Source<'_>, sink: &mut impl Sink) -> Result<String> {
    match source.format {
        Format::Text => read_text(Blocks::new(source)?, sink),
        Format::Npy => npy::read(source, sink),
        #[cfg(feature = "parquet")]
        Format::Parquet => crate::parquet::read(source, sink),
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => fail!("this build cannot read Parquet. Build it with the feature \"parquet\""),
        Format::Zip => {
            fail!("this is a ZIP archive. Save a spreadsheet as CSV, and unpack any other archive")
        }
    }
}

fn is_array(blocks: &Blocks<'_>) -> bool {
    blocks.text.trim_ascii_start().starts_with(b"[")
}

/// Whether JSON Lines start on the second line. One other line may follow, such as a closing fence.
/// Two could be a table, with its settings in JSON above the header.
fn is_json_below_a_comment(text: &[u8]) -> bool {
    let mut below = json::lines(text).skip(1).map(|(_, line)| line);
    below.next().is_some_and(|line| serde_json::from_slice::<Object<'_>>(line).is_ok())
        && below.filter(|line| !json::is_json(line)).nth(1).is_none()
}

fn read_text(blocks: Blocks<'_>, sink: &mut impl Sink) -> Result<String> {
    if !json::is_json(&blocks.text) {
        let json_follows = is_json_below_a_comment(&blocks.text);
        match delimited::read(blocks, sink) {
            Err(_) if json_follows => {
                fail!("the first line is not JSON, but the next one is. Remove that line")
            }
            reading => reading,
        }
    } else if is_array(&blocks) {
        json::table::read_array(&json::tame(&blocks.whole()?), sink)
    } else {
        json::table::read_lines(blocks, sink)
    }
}
