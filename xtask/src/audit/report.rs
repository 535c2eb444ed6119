//! The table of failure rates, and the verdict.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use rademacher_concentration::{Delta, check};

use super::case::Tally;
use crate::reproduce::summary::Frequency;

/// The chance that any interval of a whole audit misses its failure rate.
const FALSE_ALARM: f64 = 0.001;

const CLOSEST: usize = 10;

pub(super) struct Report<'a>(Vec<Row<'a>>);

#[derive(Clone, Copy)]
struct Row<'a> {
    tally: &'a Tally,
    rate: Frequency,
}

impl Row<'_> {
    fn is_broken(&self) -> bool {
        self.rate.exceeds(self.tally.delta)
    }

    /// The share of its δ that the statement is shown to spend.
    fn spent(&self) -> f64 {
        self.rate.interval[0] / self.tally.delta.max(f64::MIN_POSITIVE)
    }
}

impl<'a> Report<'a> {
    pub(super) fn new(tallies: &'a [Tally]) -> Result<Self> {
        let each = Delta::new(FALSE_ALARM)?.split(check::non_empty("cases", tallies.len())?);
        let row = |tally: &'a Tally| {
            Ok(Row { tally, rate: Frequency::counted(tally.failed, tally.trials.try_into()?, each)? })
        };
        let mut rows = tallies.iter().map(row).collect::<Result<Vec<_>>>()?;
        rows.sort_by_key(|row| row.tally.statement);
        Ok(Self(rows))
    }

    /// The number of rows whose interval lies wholly above their δ.
    pub(super) fn broken(&self) -> usize {
        self.0.iter().filter(|row| row.is_broken()).count()
    }

    pub(super) fn theorems(&self) -> BTreeSet<&'static str> {
        self.0.iter().flat_map(|row| row.tally.theorems.iter().copied()).collect()
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        table(&self.0, out)?;
        let mut closest = self.0.clone();
        closest.sort_by(|left, right| right.spent().total_cmp(&left.spent()));
        closest.truncate(CLOSEST);
        writeln!(out, "\nClosest to their delta, by the low end of the interval:")?;
        table(&closest, out)?;
        let total = |count: fn(&Tally) -> u64| self.0.iter().map(|row| count(row.tally)).sum::<u64>();
        writeln!(
            out,
            "\n{} theorems, {} trials of a statement, {} rows that saw a failure, {} that were always vacuous.",
            self.theorems().len(),
            total(|tally| tally.trials),
            total(|tally| u64::from(tally.failed > 0)),
            total(|tally| u64::from(tally.vacuous == tally.trials)),
        )?;
        writeln!(
            out,
            "The intervals are exact, and hold all at once with probability {}.",
            1.0 - FALSE_ALARM
        )?;
        writeln!(out, "audit: {} passed, {} failed", self.0.len() - self.broken(), self.broken())
    }
}

fn table(rows: &[Row], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let cells = |row: &Row| {
        let Tally { statement, law, n, theorems, delta, trials, vacuous, .. } = row.tally;
        [
            (*statement).to_owned(),
            law.clone(),
            n.to_string(),
            trials.to_string(),
            format!("{delta:.2}"),
            format!("{}{}", row.rate, if row.is_broken() { " FAILS" } else { "" }),
            format!("{:.0}%", 100.0 * *vacuous as f64 / *trials as f64),
            Vec::from_iter(theorems.iter().copied()).join(", "),
        ]
    };
    let head = ["statement", "law", "n", "trials", "delta", "failure rate", "vacuous", "theorem"];
    let lines: Vec<_> = [head.map(String::from)].into_iter().chain(rows.iter().map(cells)).collect();
    let widths: [usize; 8] = std::array::from_fn(|column| {
        lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
    });
    for line in &lines {
        let padded: String =
            line.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        writeln!(out, "{}", padded.trim_end())?;
    }
    Ok(())
}
