//! lm-evaluation-harness with `--log_samples`: `OUTPUT/MODEL/samples_TASK_TIME.jsonl`.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Rows, choose, wants_task};
use crate::blocks::Blocks;
use crate::error::{Result, fail, quote};
use crate::gather::Gather;
use crate::json::{Object, invalid_line, is_nested, tame};
use crate::layout::names;

pub(crate) const NO_SAMPLES: &str = "lm-evaluation-harness's results hold only means, and a bound needs a value \
    for each example. Run it with --log_samples, and pass the folder given as its --output_path";

/// Keys of a sample that are not metrics.
const FIXED: [&str; 10] = [
    "doc_id",
    "doc",
    "target",
    "arguments",
    "resps",
    "filtered_resps",
    "filter",
    "doc_hash",
    "prompt_hash",
    "target_hash",
];

/// Whether this is the first line of a file of samples, not of a long table that uses `doc_id`.
pub(crate) fn recognises(first: &Object<'_>) -> bool {
    let has = |key: &&str| first.get(key).is_some();
    has(&"doc_id")
        && ["filter", "doc_hash", "resps", "metrics"].iter().any(has)
        && !names::CANDIDATE.iter().any(has)
}

/// The task in the name of a file of samples.
pub(crate) fn task_of(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?.strip_circumfix("samples_", ".jsonl")?;
    let is_time = |text: &str| text.starts_with(|first: char| first.is_ascii_digit()) && text.contains('-');
    Some(name.rsplit_once('_').filter(|(_, time)| is_time(time)).map_or(name, |(task, _)| task))
}

/// The model, which is recorded only as the folder's name, and the task.
fn origin<'a>(path: &'a Path, stem: Option<&str>) -> (String, &'a str) {
    let Some(task) = task_of(path) else {
        let own = || path.file_stem().unwrap_or("0".as_ref()).to_string_lossy().into_owned();
        return (stem.map_or_else(own, str::to_owned), "samples");
    };
    let path = std::path::absolute(path).unwrap_or_default();
    let folder = path.parent().and_then(Path::file_name).unwrap_or("0".as_ref());
    (folder.to_string_lossy().replace("__", "/"), task)
}

/// The metric to read. Those such as `f1` and `perplexity` log a pair for each example, not a score.
fn metric(first: &Object<'_>, stated: Option<&str>) -> Result<String> {
    let unlisted =
        || first.0.iter().map(|member| member.0.to_string()).filter(|key| !FIXED.contains(&&**key));
    let listed: Vec<String> = first.array("metrics").unwrap_or_else(|| unlisted().collect());
    let is_score = |name: &String| first.get(name).is_some_and(|value| !is_nested(value));
    let (scores, pairs): (BTreeSet<String>, BTreeSet<String>) = listed.into_iter().partition(is_score);
    let wanted = stated.or(pairs.first().filter(|_| scores.is_empty()).map(String::as_str));
    if let Some(name) = wanted.filter(|&name| pairs.contains(name)) {
        fail!(
            "the metric {} is worked out from all examples together, so the log holds no score for each. \
             Choose a metric that is a mean, such as acc, with --metric",
            quote(name)
        );
    }
    choose("metric", stated, &scores)
}

pub(crate) fn read(
    blocks: Blocks<'_>,
    first: &Object<'_>,
    path: &Path,
    gather: &mut Gather<'_>,
) -> Result<Option<String>> {
    let (model, task) = origin(path, gather.stem());
    if !wants_task(gather, task) {
        return Ok(None);
    }
    let options = gather.options;
    let metric = metric(first, options.metric.as_deref())?;
    let mut rows = Rows::new(gather, &metric)?;
    let candidate = rows.candidate(&model, task);
    let mut filters = BTreeSet::new();
    blocks.for_each_line(|line| {
        let line = tame(line);
        let sample: Object<'_> = serde_json::from_slice(&line).map_err(invalid_line)?;
        let filter = sample.text("filter").unwrap_or("none".into());
        filters.insert(filter.to_string());
        if options.filter.as_ref().map_or(filters.len() > 1, |wanted| *wanted != filter) {
            return Ok(());
        }
        let Some(id) = sample.text("doc_id") else { fail!("the sample has no doc_id. Write the log again") };
        let hash = sample.text("doc_hash");
        let example = rows.example(task, &id, hash.as_deref());
        if let Some(hash) = hash
            && *rows.gather.logs.hashes.entry(format!("{task}/{id}")).or_insert_with(|| hash.to_string())
                != hash
        {
            fail!(
                "doc_id {id} has another doc_hash than in an earlier log, so the models saw different \
                 examples. Run them all on one version of the data"
            );
        }
        let value = sample.get(&metric).map(crate::json::cell).unwrap_or_default();
        let document = options.group.as_ref().map(|_| sample.inner("doc")).unwrap_or_default();
        rows.push(&example, &candidate, &value, task, &[&document, &sample])
    })?;
    let filter = choose("filter", options.filter.as_deref(), &filters)?;
    rows.finish()?;
    Ok(Some(format!("lm-evaluation-harness samples, metric {}, filter {}", quote(metric), quote(filter))))
}
