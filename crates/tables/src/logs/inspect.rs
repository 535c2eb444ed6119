//! Inspect logs: `.eval`, which is a ZIP of JSON files, and `.json`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{Read, Seek};

use serde_json::value::RawValue;
use zip::ZipArchive;

use super::{Rows, choose, wants_task};
use crate::error::{Error, Result, fail, quote};
use crate::gather::Gather;
use crate::json::{Object, cell, invalid, is_nested, tame};
use crate::limits::UNPACKED_BYTES;

pub(crate) fn recognises(log: &Object<'_>) -> bool {
    log.inner("eval").get("model").is_some()
}

pub(crate) fn read_json(log: &Object<'_>, gather: &mut Gather<'_>) -> Result<Option<String>> {
    read(log, &log.array("samples").unwrap_or_default(), gather)
}

pub(crate) fn read_archive(file: impl Read + Seek, gather: &mut Gather<'_>) -> Result<Option<String>> {
    let mut archive = ZipArchive::new(file).map_err(damaged)?;
    let has = |name: &str| archive.index_for_name(name).is_some();
    if has("_journal/start.json") && !has("header.json") {
        fail!("this Inspect log is of a run that has not finished. Wait for it, or use `inspect eval-retry`");
    } else if !has("header.json") || !has("summaries.json") {
        fail!(
            "this ZIP archive is not an Inspect log with samples. Save a spreadsheet as CSV, save one array of \
             an .npz with numpy.save, and unpack any other archive"
        );
    }
    let (header, samples) = (member(&mut archive, "header.json")?, member(&mut archive, "summaries.json")?);
    let (header, samples) = (tame(&header), tame(&samples));
    let samples: Vec<&RawValue> = serde_json::from_slice(&samples).map_err(invalid)?;
    read(&serde_json::from_slice(&header).map_err(invalid)?, &samples, gather)
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the archive is damaged or cut short ({error}). Copy it again"))
}

/// Unpacks a member, but never more than the size it declares, which is checked first.
fn member(archive: &mut ZipArchive<impl Read + Seek>, name: &str) -> Result<Vec<u8>> {
    let member = archive.by_name(name).map_err(damaged)?;
    let (size, mut bytes) = (member.size(), Vec::new());
    if size > UNPACKED_BYTES {
        fail!("{name} unpacks to {size} bytes, past the limit of {UNPACKED_BYTES}. Export the scores as CSV");
    }
    bytes.try_reserve_exact(size as usize + 1).map_err(damaged)?;
    if member.take(size + 1).read_to_end(&mut bytes).map_err(damaged)? as u64 != size {
        return Err(damaged(format_args!("{name} is not the size it declares")));
    }
    Ok(bytes)
}

/// A sample's scores by name. A scorer that gives several is `SCORER.KEY`.
fn scores<'a>(sample: &Object<'a>) -> Vec<(String, Cow<'a, str>)> {
    let (scorers, mut scores) = (sample.inner("scores"), Vec::new());
    for (scorer, _) in &scorers.0 {
        let score = scorers.inner(scorer);
        scores.extend(
            score
                .get("value")
                .filter(|value| !is_nested(value))
                .map(|value| (scorer.to_string(), cell(value))),
        );
        scores.extend(
            score.inner("value").0.iter().map(|(key, value)| (format!("{scorer}.{key}"), cell(value))),
        );
    }
    scores
}

/// The number that Inspect gives to a grade: correct, partial, incorrect or no answer.
fn graded(value: &str) -> &str {
    match value {
        "C" => "1",
        "P" => "0.5",
        "I" | "N" => "0",
        _ if value.eq_ignore_ascii_case("yes") => "1",
        _ if value.eq_ignore_ascii_case("no") => "0",
        _ => value,
    }
}

fn read(header: &Object<'_>, samples: &[&RawValue], gather: &mut Gather<'_>) -> Result<Option<String>> {
    let (about, options) = (header.inner("eval"), gather.options);
    let Some(model) = about.text("model") else { fail!("the log names no model. Write it again") };
    let task = about.text("task").unwrap_or("task".into());
    if !wants_task(gather, &task) {
        return Ok(None);
    } else if samples.is_empty() {
        fail!(
            "the log has no samples. Run the evaluation again without --no-log-samples, or leave this log out"
        );
    } else if options.filter.is_some() {
        fail!("an Inspect log has no filters. Leave --filter out");
    }
    let samples = samples.iter().map(|sample| serde_json::from_str(sample.get()).map_err(invalid));
    let samples: Vec<Object<'_>> = samples.collect::<Result<_>>()?;
    let scores: Vec<_> = samples.iter().map(scores).collect();
    let offered: BTreeSet<String> = scores.iter().flatten().map(|score| score.0.clone()).collect();
    let metric = choose("metric", options.metric.as_deref(), &offered)?;
    if let Some(status) = header.text("status").filter(|status| status != "success") {
        gather.note(format!(
            "A run of {model} ended as \"{status}\", so its examples may not be a random sample."
        ));
    }
    let mut rows = Rows::new(gather, &metric)?;
    let candidate = rows.candidate(&model, &task);
    for (sample, scores) in samples.iter().zip(&scores) {
        let Some(id) = sample.text("id") else { fail!("a sample has no id. Write the log again") };
        let example = rows.example(&task, &id, sample.text("input").as_deref());
        let value = scores.iter().find(|score| score.0 == metric).map_or("null", |score| graded(&score.1));
        let pushed = rows.push(&example, &candidate, value, &task, &[&sample.inner("metadata")]);
        pushed.map_err(|error| error.at(format_args!("sample {}", quote(&*id))))?;
    }
    rows.finish()?;
    Ok(Some(format!("Inspect log, scorer {}", quote(metric))))
}
