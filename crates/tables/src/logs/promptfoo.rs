//! What `promptfoo eval --output` writes, as `.json` or `.jsonl`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;
use serde_json::value::RawValue;

use super::{Rows, choose};
use crate::error::{Result, fail, quote};
use crate::gather::Gather;
use crate::json::Object;

/// The `failureReason` of a call that failed, which has no score.
const ERROR: &str = "2";

/// The results in a whole document.
pub(crate) fn results<'a>(output: &Object<'a>) -> Option<Vec<Object<'a>>> {
    let results = output.inner("results").array("results").or_else(|| output.array("results"))?;
    results.first().is_some_and(recognises).then_some(results)
}

pub(crate) fn recognises(result: &Object<'_>) -> bool {
    result.get("testIdx").is_some() && result.get("promptIdx").is_some()
}

/// What a test asks. `--repeat` gives each repeat a `testIdx` of its own, so only this shows them
/// to be one example.
fn content(result: &Object<'_>) -> Option<String> {
    let case = result.inner("testCase");
    let variables = if case.get("vars").is_some() { case.inner("vars") } else { result.inner("vars") };
    let own = variables.0.iter().filter(|(name, _)| !name.starts_with("__"));
    // Parsing and writing again removes differences of layout.
    let spell = |raw: &RawValue| {
        serde_json::from_str::<Value>(raw.get()).map_or(raw.to_string(), |value| value.to_string())
    };
    let mut parts: Vec<String> = own.map(|(name, value)| format!("{name}={}", spell(value))).collect();
    parts.sort();
    parts.extend(["assert", "description"].iter().filter_map(|key| case.get(key)).map(spell));
    (!parts.is_empty()).then(|| parts.join("\n"))
}

/// A name for each pair of a provider and a prompt, by `promptIdx` and provider.
fn candidates(results: &[Object<'_>], stem: Option<&str>) -> Vec<String> {
    let parts = |result: &Object<'_>| {
        let (provider, index) = (result.inner("provider"), result.text("promptIdx").unwrap_or_default());
        let provider = provider.text("label").or(provider.text("id")).unwrap_or("provider".into());
        let label: String =
            result.inner("prompt").text("label").unwrap_or_default().chars().take(60).collect();
        (provider.into_owned(), index.into_owned(), label)
    };
    let parts: Vec<_> = results.iter().map(parts).collect();
    let mut prompts: BTreeMap<&str, BTreeMap<&str, &str>> = BTreeMap::new();
    for (provider, index, label) in &parts {
        prompts.entry(provider).or_default().entry(index).or_insert(label);
    }
    let name = |(provider, index, _): &(String, String, String)| {
        let prompts = &prompts[&**provider];
        let label = prompts[&**index];
        let name = match prompts.values().filter(|&&other| other == label).count() {
            _ if prompts.len() == 1 => provider.clone(),
            1 if !label.is_empty() => format!("{provider}: {label}"),
            _ => format!("{provider}: prompt {index}"),
        };
        stem.map_or(name.clone(), |stem| format!("{stem} {name}"))
    };
    parts.iter().map(name).collect()
}

pub(crate) fn read(mut results: Vec<Object<'_>>, gather: &mut Gather<'_>) -> Result<Option<String>> {
    let options = gather.options;
    if options.filter.is_some() {
        fail!("promptfoo's output has no filters. Leave --filter out");
    }
    // They are written in the order that the calls ended.
    let index = |result: &Object<'_>, key| result.text(key).and_then(|text| text.parse::<u64>().ok());
    results.sort_by_cached_key(|result| (index(result, "promptIdx"), index(result, "testIdx")));
    let named: Vec<Object<'_>> = results.iter().map(|result| result.inner("namedScores")).collect();
    let names = named.iter().flat_map(|scores| &scores.0).map(|member| &*member.0);
    let offered: BTreeSet<String> = names.chain(["success", "score"]).map(str::to_owned).collect();
    let metric = choose("metric", options.metric.as_deref().or(Some("success")), &offered)?;
    let is_partial = |result: &Object<'_>| {
        let passed = result.text("success").is_some_and(|passed| passed == "true");
        result.text("score").is_some_and(|score| score.parse() != Ok(f64::from(u8::from(passed))))
    };
    if options.metric.is_none() && results.iter().any(is_partial) {
        gather.note("Each test counts as passed or failed. --metric score reads the graded scores instead.");
    }
    let candidates = candidates(&results, gather.stem());
    let mut rows = Rows::new(gather, &metric)?;
    for ((result, named), candidate) in results.iter().zip(&named).zip(&candidates) {
        let Some(test) = result.text("testIdx") else {
            fail!("a result has no testIdx. Write the file again")
        };
        let example = content(result)
            .map_or(test.to_string(), |content| name_test(&mut rows.gather.logs.tests, content, &test));
        let value =
            if matches!(&*metric, "success" | "score") { result.text(&metric) } else { named.text(&metric) };
        let is_error = result.text("failureReason").is_some_and(|reason| reason == ERROR);
        let value = value.filter(|_| !is_error).unwrap_or("null".into());
        let fields = [&result.inner("vars"), &result.inner("testCase").inner("metadata")];
        let cause = if is_error { " (an error, not a score)" } else { "" };
        let pushed = rows.push(&example, candidate, &value, "", &fields);
        pushed.map_err(|error| error.at(format_args!("test {test} of {}{cause}", quote(candidate))))?;
    }
    rows.finish()?;
    Ok(Some(format!("promptfoo output, metric {}", quote(metric))))
}

/// Names a test after the first `testIdx` it had, and its rank in case another file reuses that.
fn name_test(tests: &mut HashMap<String, String>, content: String, index: &str) -> String {
    let rank = tests.len() + 1;
    tests.entry(content).or_insert_with(|| format!("number {rank}, with testIdx {index}")).clone()
}
