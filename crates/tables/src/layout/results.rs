//! Decides whether a table of results is wide, long or transposed.

use super::{Choice, Head, Key, Kind, Plan, Role, names};
use crate::Options;
use crate::error::{Result, fail, list, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A row per example and a column per candidate.
    Wide,
    /// A row per value.
    Long,
    /// A row per candidate and a column per example.
    Transposed,
}

pub(crate) struct Layout {
    pub(crate) plan: Plan,
    pub(crate) shape: Shape,
    pub(crate) description: String,
    pub(crate) notes: Vec<String>,
}

/// Gives out roles: first by flags, then by the usual names, then by what the cells hold.
struct Casting<'a> {
    head: &'a Head,
    roles: Vec<Option<Role>>,
    notes: Vec<String>,
}

/// `one_of_many` says that other files follow or came before, so this may hold a single candidate.
pub(crate) fn decide(head: &Head, options: &Options, transpose: bool, one_of_many: bool) -> Result<Layout> {
    refuse_summaries(head)?;
    let mut casting = Casting { head, roles: head.stated_roles(&options.dialect)?, notes: Vec::new() };
    for (flag, name, role) in [
        ("--example", &options.example, Role::Key(Key::Example)),
        ("--candidate", &options.candidate, Role::Key(Key::Candidate)),
        ("--group", &options.group, Role::Key(Key::Group)),
        ("--value", &options.value, Role::Value),
    ] {
        if let Some(name) = name {
            let column = head.find(flag, name)?;
            if casting.roles[column].replace(role).is_some() {
                fail!("{flag} names {}, which another flag names too. Give it one use", quote(name));
            }
        }
    }
    let (choices, metric_is_column) = casting.choices(options)?;
    let one_value = options.value.is_some() || metric_is_column;
    let shape = if transpose { casting.transposed()? } else { casting.upright(one_value, one_of_many)? };
    casting.warn_of_clusters();
    let roles = casting.roles.iter().map(|role| role.unwrap_or(Role::Skip)).collect();
    let mut plan = Plan::new(head, roles, choices)?;
    plan.takes_every_number = shape != Shape::Long && !one_value && plan.values.len() > 1;
    Ok(Layout { description: describe(&plan, shape), plan, shape, notes: casting.notes })
}

impl Casting<'_> {
    fn free(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.roles.len()).filter(|&column| self.roles[column].is_none())
    }

    /// The free column with the earliest of `names`.
    fn called(&self, names: &[&str]) -> Option<usize> {
        let known: Vec<usize> = self.free().filter(|&column| self.head.is_called(column, names)).collect();
        names.iter().find_map(|&name| known.iter().copied().find(|&at| self.head.is_called(at, &[name])))
    }

    fn has(&self, key: Key) -> bool {
        self.roles.contains(&Some(Role::Key(key)))
    }

    fn cast(&mut self, key: Key, column: Option<usize>) {
        if let Some(column) = column.filter(|_| !self.has(key)) {
            self.roles[column] = Some(Role::Key(key));
        }
    }

    fn list(&self, columns: &[usize]) -> String {
        list(columns.iter().map(|&column| &self.head.names[column]))
    }

    /// The `filter` and `metric` columns, and whether `--metric` names a column of values instead.
    fn choices(&mut self, options: &Options) -> Result<(Vec<Choice>, bool)> {
        let (mut choices, mut metric_is_column) = (Vec::new(), false);
        for (flag, stated) in [("filter", &options.filter), ("metric", &options.metric)] {
            let column = self.called(&[flag]).filter(|&column| self.head.kinds[column] != Kind::Numbers);
            match (column, stated) {
                (Some(column), _) => {
                    let first = || self.head.first_row.get(column).cloned().unwrap_or_default();
                    let wanted = stated.clone().map_or_else(first, String::into_bytes);
                    choices.push(Choice { column, flag, wanted, stated: stated.is_some() });
                    self.roles[column] = Some(Role::Skip);
                }
                (None, Some(name)) if flag == "metric" => {
                    self.roles[self.head.find("--metric", name)?] = Some(Role::Value);
                    metric_is_column = true;
                }
                (None, Some(_)) => {
                    fail!("--filter is given, but no column is called \"filter\". Leave it out")
                }
                (None, None) => {}
            }
        }
        Ok((choices, metric_is_column))
    }

    fn transposed(&mut self) -> Result<Shape> {
        if self.has(Key::Example) || self.has(Key::Group) {
            fail!("with --transpose the columns are the examples, so --example and --group cannot name one");
        }
        let head = self.head;
        let text = self.free().find(|&column| head.is_text(column));
        let id = self.free().find(|&at| head.is_index(at) || head.is_called(at, &["id"]));
        self.cast(Key::Candidate, self.called(names::CANDIDATE).or(text).or(id));
        self.rest_are_values(names::SUMMARY)?;
        Ok(Shape::Transposed)
    }

    fn upright(&mut self, one_value: bool, one_of_many: bool) -> Result<Shape> {
        let head = self.head;
        self.cast(Key::Example, self.called(names::EXAMPLE));
        let has_value = one_value || self.called(names::VALUE).is_some();
        // A column of numbers called "model", beside one called "baseline", is a candidate.
        let is_key = |&column: &usize| head.is_text(column) || (has_value && self.has(Key::Example));
        self.cast(Key::Candidate, self.called(names::CANDIDATE).filter(is_key));
        if self.has(Key::Candidate) {
            self.cast(Key::Example, self.called(names::EXAMPLE_TEXT));
            self.cast(Key::Example, self.called(names::PERHAPS_EXAMPLE));
            self.cast(Key::Example, self.called(&["index", "idx", "row"]));
            if !self.has(Key::Example) {
                fail!(
                    "a column names candidates, but none identifies the example. If each row is a \
                     candidate and each column an example, pass --transpose. If each row is one value, name \
                     the examples' column with --example. Totals for each candidate are not enough"
                );
            }
            if !one_value {
                self.choose_value()?;
            }
            if self.roles.iter().filter(|&&role| role == Some(Role::Value)).count() > 1 {
                fail!("a long table has one column of values. Name it with --value alone");
            }
            return Ok(Shape::Long);
        }
        let first = self.free().next().filter(|&column| head.kinds[column] == Kind::Ids);
        let index = self.free().find(|&column| head.is_index(column));
        let text = self.called(names::EXAMPLE_TEXT).filter(|&column| head.is_text(column));
        let text =
            text.or(self.called(names::PERHAPS_EXAMPLE).filter(|&column| head.kinds[column] == Kind::Ids));
        self.cast(Key::Example, text.or(first).or(index));
        if one_of_many && has_value && !one_value {
            self.choose_value()?;
        } else if !one_value {
            self.refuse_unnamed_long(has_value)?;
            self.rest_are_values(&[])?;
        }
        Ok(Shape::Wide)
    }

    /// Picks the one column of values.
    fn choose_value(&mut self) -> Result<()> {
        let head = self.head;
        let mut columns = self.numbers();
        let is_usual = |&at: &usize| head.is_called(at, names::VALUE) && head.kinds[at] != Kind::Empty;
        if columns.iter().any(is_usual) {
            columns.retain(is_usual);
        }
        let [column] = columns[..] else {
            let options = if columns.is_empty() { list(&head.names) } else { self.list(&columns) };
            fail!("it is not clear which column holds the values. Choose one of {options} with --value");
        };
        self.roles[column] = Some(Role::Value);
        Ok(())
    }

    /// A lone "score" beside repeated text may be a long table whose candidates have an unusual heading.
    fn refuse_unnamed_long(&self, has_value: bool) -> Result<()> {
        let head = self.head;
        let is_unknown = |&column: &usize| head.kinds[column] == Kind::Text && !self.is_bookkeeping(column);
        let repeated: Vec<usize> = self.free().filter(is_unknown).collect();
        if !repeated.is_empty() && (has_value || self.numbers().len() == 1) {
            fail!(
                "the text in {} repeats, so this may be a long table. Name its columns with --candidate \
                 and --example, or pass --value to read one column as a single candidate",
                self.list(&repeated)
            );
        }
        Ok(())
    }

    /// The free columns that could hold values.
    fn numbers(&self) -> Vec<usize> {
        self.free().filter(|&column| !self.head.is_text(column) && !self.is_bookkeeping(column)).collect()
    }

    fn is_bookkeeping(&self, column: usize) -> bool {
        let lists = [names::EXAMPLE, names::CLUSTER, names::BOOKKEEPING];
        self.head.is_index(column) || lists.iter().any(|names| self.head.is_called(column, names))
    }

    fn rest_are_values(&mut self, also_left_out: &[&str]) -> Result<()> {
        let head = self.head;
        if let Some(column) = self.called(names::TRUTH).filter(|&column| !head.is_text(column)) {
            let name = quote(&head.names[column]);
            fail!(
                "there is a column {name}, so the others may be predictions, not losses or scores. If they \
                 are losses or scores, pass --ignore {name}, or --keep {name} if it is a candidate too"
            );
        }
        let is_left_out =
            |&at: &usize| head.is_text(at) || self.is_bookkeeping(at) || head.is_called(at, also_left_out);
        let (left_out, values): (Vec<usize>, Vec<usize>) = self.free().partition(is_left_out);
        values.into_iter().for_each(|column| self.roles[column] = Some(Role::Value));
        let (text, numbers): (Vec<usize>, Vec<usize>) =
            left_out.into_iter().partition(|&at| head.is_text(at));
        if !text.is_empty() {
            let repeats =
                text.iter().any(|&column| head.kinds[column] == Kind::Text) && also_left_out.is_empty();
            let advice =
                if repeats { " If rows that share one depend on each other, pass --group." } else { "" };
            self.notes.push(format!("Left out for holding text, not numbers: {}.{advice}", self.list(&text)));
        }
        if !numbers.is_empty() {
            let names = self.list(&numbers);
            self.notes
                .push(format!("Left out for not being named like results: {names}. --keep takes one in."));
        }
        Ok(())
    }

    fn warn_of_clusters(&mut self) {
        if let Some(column) = self.called(names::CLUSTER).filter(|_| !self.has(Key::Group)) {
            let name = quote(&self.head.names[column]);
            self.notes.push(format!(
                "Examples that share a {name} were counted as independent. If they are not, pass --group {name}."
            ));
        }
    }
}

/// Refuses the tables of tuning tools, which hold a mean for each fold or trial.
fn refuse_summaries(head: &Head) -> Result<()> {
    let has = |name: &str| head.plain.iter().any(|plain| plain == name);
    let starts = |start: &str| head.plain.iter().any(|plain| plain.starts_with(start));
    let tool = if starts("split0_test_") || (starts("mean_test_") && starts("rank_test_")) {
        "scikit-learn's cv_results_, with one value for each fold"
    } else if has("number") && (has("value") || starts("values_")) && (has("state") || starts("params_")) {
        "a table of Optuna trials, with one value for each trial"
    } else {
        return Ok(());
    };
    fail!(
        "this is {tool}. A bound needs a value for each example, and folds are not independent. Score every \
         fitted candidate on rows that none was trained on: \
         pandas.DataFrame({{name: model.predict(X_test) != y_test for name, model in models.items()}})\
         .to_csv(\"losses.csv\")"
    )
}

fn describe(plan: &Plan, shape: Shape) -> String {
    let mut parts = vec![match shape {
        Shape::Wide => "a row per example".to_owned(),
        Shape::Long => "a row per value".to_owned(),
        Shape::Transposed => "a row per candidate".to_owned(),
    }];
    for (key, what) in [(Key::Example, "examples"), (Key::Candidate, "candidates"), (Key::Group, "groups")] {
        parts.extend(plan.key(key).map(|column| format!("{what} in {}", plan.place(column))));
    }
    if plan.values.len() == 1 && plan.roles.len() > 1 {
        parts.push(format!("values in {}", plan.place(plan.values[0])));
    }
    parts.extend(plan.choices.iter().map(|choice| format!("{} {}", choice.flag, quote(&choice.wanted))));
    parts.join(", ")
}
