//! The logs of evaluation tools. Each reader picks out examples, candidates and values, and hands
//! them over as the rows of a long table.

pub(crate) mod inspect;
pub(crate) mod lm_eval;
pub(crate) mod promptfoo;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use crate::batch::{Batch, Sink};
use crate::error::{Result, fail, list, quote};
use crate::gather::Gather;
use crate::json::Object;
use crate::layout::Plan;

/// What the logs read so far have held.
#[derive(Default)]
pub(crate) struct Seen {
    /// How many logs there were of each model on each task.
    runs: HashMap<(String, String), usize>,
    pub(crate) tasks: BTreeSet<String>,
    /// Tasks that `--task` left out.
    pub(crate) other_tasks: BTreeSet<String>,
    /// For an id and the content it stands for, the first task that had it.
    first_task: HashMap<(String, String), String>,
    /// The hash of each example's document.
    hashes: HashMap<String, String>,
    /// The name given to each of promptfoo's tests, by its content.
    tests: HashMap<String, String>,
    metric: Option<String>,
}

/// One log's rows.
struct Rows<'g, 'o> {
    gather: &'g mut Gather<'o>,
    plan: Plan,
    batch: Batch,
}

impl<'g, 'o> Rows<'g, 'o> {
    fn new(gather: &'g mut Gather<'o>, metric: &str) -> Result<Self> {
        let options = gather.options;
        let names_other = options.candidate.as_ref().is_some_and(|name| name != "task" && name != "model");
        if options.transpose || options.example.is_some() || options.value.is_some() || names_other {
            fail!(
                "a log names its own examples, candidates and values, so --transpose, --example and --value do \
                 not apply, and --candidate can only be \"model\" or \"task\". Choose the values with --metric"
            );
        }
        let first = gather.logs.metric.get_or_insert_with(|| metric.to_owned());
        if first != metric {
            let metrics = list([&**first, metric]);
            fail!(
                "the logs have different metrics: {metrics}. Choose tasks with --task, or pass fewer files"
            );
        }
        Ok(Self { plan: gather.plan_log(metric)?, gather, batch: Batch::default() })
    }

    /// Adds a value. `fields` are where `--group` is looked up.
    fn push(
        &mut self,
        example: &str,
        candidate: &str,
        value: &str,
        task: &str,
        fields: &[&Object<'_>],
    ) -> Result<()> {
        let group = match &self.gather.options.group {
            None => Cow::Borrowed(""),
            Some(name) => match fields.iter().find_map(|object| object.text(name)) {
                Some(group) => group,
                None if name == "task" && !task.is_empty() => Cow::Borrowed(task),
                None => {
                    let keys = list(fields.iter().flat_map(|object| &object.0).map(|member| &*member.0));
                    fail!("--group names {}, but the example's fields are {keys}", quote(name))
                }
            },
        };
        self.batch.push_record(&self.plan, &[example, candidate, value, &group])
    }

    fn finish(self) -> Result<()> {
        self.gather.take(&self.plan, &mut [self.batch], 0)
    }

    fn tasks_are_candidates(&self) -> bool {
        self.gather.options.candidate.as_deref() == Some("task")
    }

    /// The candidate of a log of `model` on `task`. Another such log may have had other settings,
    /// so it is another candidate.
    fn candidate(&mut self, model: &str, task: &str) -> String {
        let runs = self.gather.logs.runs.entry((model.to_owned(), task.to_owned())).or_default();
        *runs += 1;
        let name = match *runs {
            1 => model.to_owned(),
            run => {
                let note = "A model has several logs of one task. Each is a candidate, numbered in the order of the files.";
                self.gather.note(note);
                format!("{model} (run {run})")
            }
        };
        if self.tasks_are_candidates() {
            return format!("{name} {task}");
        }
        self.gather.logs.tasks.insert(task.to_owned());
        name
    }

    /// The id of an example among all tasks. Tasks that put the same content under the same id share
    /// the example, so that it is not counted twice.
    fn example(&mut self, task: &str, id: &str, content: Option<&str>) -> String {
        if self.tasks_are_candidates() {
            return id.to_owned();
        }
        let first_task = &mut self.gather.logs.first_task;
        let first =
            content.map(|content| first_task.entry((id.into(), content.into())).or_insert(task.into()));
        format!("{}/{id}", first.map_or(task, |first| first.as_str()))
    }
}

/// Whether `--task` lets this task in: by its name, or by a start of it that ends in `*`.
fn wants_task(gather: &mut Gather<'_>, task: &str) -> bool {
    let matches =
        |name: &String| name.strip_suffix('*').map_or(name == task, |start| task.starts_with(start));
    let is_wanted = gather.options.tasks.is_empty() || gather.options.tasks.iter().any(matches);
    if !is_wanted {
        gather.logs.other_tasks.insert(task.to_owned());
    }
    is_wanted
}

/// The one of `offered` that the flag names, or the only one there is.
fn choose(flag: &str, stated: Option<&str>, offered: &BTreeSet<String>) -> Result<String> {
    match (stated, offered.first()) {
        (_, None) => fail!("the log has no {flag} with one value for each example"),
        (Some(name), _) if offered.contains(name) => Ok(name.to_owned()),
        (Some(name), _) => fail!(
            "--{flag} names {}, but this log has {}. Name one of those, or choose tasks with --task",
            quote(name),
            list(offered)
        ),
        (None, Some(only)) if offered.len() == 1 => Ok(only.clone()),
        (None, _) => fail!("there is more than one {flag}: {}. Choose one with --{flag}", list(offered)),
    }
}
