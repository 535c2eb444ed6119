//! The column names that mean something without a flag.

/// Ids of examples, the most specific first.
pub(crate) const EXAMPLE: &[&str] = &[
    "example",
    "example_id",
    "question_id",
    "item",
    "item_id",
    "doc_id",
    "instance_id",
    "problem_id",
    "task_id",
    "prompt_id",
    "query_id",
    "case_id",
    "test_id",
    "image_id",
    "qid",
    "sample_id",
    "uid",
    "uuid",
    "id",
    "instance",
    "row_id",
];

/// Row numbers, which identify the example if nothing else does.
const INDEX: &[&str] = &["", "index", "idx", "row", "unnamed_0", "index_level_0", "level_0"];

/// The examples themselves, which identify them where there are no ids.
pub(crate) const EXAMPLE_TEXT: &[&str] = &["question", "problem", "input", "query"];

/// Names for the example that a kind of example, or a candidate, may also have.
pub(crate) const PERHAPS_EXAMPLE: &[&str] = &["task", "prompt", "sample"];

pub(crate) const CANDIDATE: &[&str] = &[
    "candidate",
    "candidate_id",
    "model",
    "model_name",
    "model_id",
    "system",
    "agent",
    "method",
    "config",
    "variant",
    "algorithm",
    "submission",
    "provider",
];

pub(crate) const VALUE: &[&str] = &[
    "value",
    "score",
    "loss",
    "correct",
    "is_correct",
    "acc",
    "accuracy",
    "error",
    "success",
    "passed",
    "pass",
    "resolved",
    "reward",
    "result",
    "exact_match",
];

pub(crate) const HIGHER_IS_BETTER: &[&str] = &[
    "correct",
    "is_correct",
    "acc",
    "acc_norm",
    "accuracy",
    "success",
    "passed",
    "resolved",
    "reward",
    "exact_match",
];

pub(crate) const LOWER_IS_BETTER: &[&str] = &["loss", "error"];

/// Columns that say which examples depend on each other.
pub(crate) const CLUSTER: &[&str] = &["cluster", "cluster_id", "group", "group_id", "passage", "passage_id"];

/// Numbers about an example or a run, which are not results.
pub(crate) const BOOKKEEPING: &[&str] = &[
    "weight",
    "weights",
    "sample_weight",
    "fold",
    "split",
    "seed",
    "epoch",
    "repeat",
    "run",
    "trial",
    "rank",
    "timestamp",
    "date",
];

/// The truth, beside which the other columns are likely to be predictions.
pub(crate) const TRUTH: &[&str] = &["label", "target", "y_true", "truth", "ground_truth", "gold"];

/// Rows or columns that sum up the others.
pub(crate) const SUMMARY: &[&str] = &["total", "totals", "grand_total", "average", "mean", "overall"];

/// A name in lower case with words joined by `_`, so that "Question ID" is `question_id`.
pub(crate) fn plain(name: &str) -> String {
    let words = name.split([' ', '_', '-', ':', '\u{a0}']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

pub(crate) fn is_index(plain: &str) -> bool {
    INDEX.contains(&plain)
}

/// Whether a column of this name identifies the example or the candidate.
pub(crate) fn is_key(name: &str) -> bool {
    let name = plain(name);
    is_index(&name) || [EXAMPLE, CANDIDATE].iter().any(|names| names.contains(&name.as_str()))
}
