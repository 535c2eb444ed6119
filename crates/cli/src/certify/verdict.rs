//! The certificate in plain words, for the terminal and the page alike.

use rademacher_concentration::Side;

use super::Report;
use crate::output::{count, counted};
use crate::units::at;

impl Report {
    /// Who won, with what, and who tied.
    pub(super) fn headline(&self) -> String {
        let certificate = &self.certificate;
        let observed = self.units.observed(certificate.observed[certificate.winner]);
        let result = if self.input.scores { "scored" } else { "had a mean loss of" };
        let examples = counted(self.input.table.rows(), "example");
        let tie = match certificate.ties[..] {
            [] => String::new(),
            [other] => format!(" It tied with {}, and comes first in the table.", self.name(other)),
            ref others => {
                format!(" It tied with {} others, and comes first in the table.", count(others.len()))
            }
        };
        format!("The winner is {}. It {result} {observed} on {examples}.{tie}", self.name(certificate.winner))
    }

    /// The line that introduces the statements.
    pub(super) fn preamble(&self) -> String {
        format!("With {} confidence, each on its own:", self.confidence)
    }

    /// The guarantees. The last is about the contenders.
    pub(super) fn statements(&self) -> Vec<String> {
        let (certificate, units, measure) = (&self.certificate, self.units, self.input.measure());
        let candidates = self.input.names.len();
        let tried = if self.request.search_space.is_some() { " tried" } else { "" };
        let bound = &certificate.bound;
        let mut statements = vec![format!(
            "Its true {measure} is {} {}.{}",
            at(bound.side()),
            units.bound(bound),
            self.weakness()
        )];
        if candidates > 1 {
            statements.push(match certificate.regret.value() {
                0.0 => format!("It is a best candidate{tried}: its regret is 0."),
                regret => {
                    format!("It is within {} of the best candidate{tried}.", units.gap(regret, Side::Upper))
                }
            });
        }
        if let (Some(lead), Some(baseline)) = (certificate.lead, self.request.baseline) {
            let name = self.name(baseline);
            statements.push(match lead.value() {
                _ if baseline == certificate.winner => format!("It is the baseline, {name}, itself."),
                lead if lead > 0.0 => {
                    format!("It beats the baseline, {name}, by at least {}.", units.gap(lead, Side::Lower))
                }
                lead => format!(
                    "It is not shown to beat the baseline, {name}, but trails it by at most {}.",
                    units.gap(-lead, Side::Upper)
                ),
            });
        }
        let beyond = if self.input.scores { "above" } else { "below" };
        statements.push(format!(
            "No candidate{tried} has a true {measure} {beyond} {}.",
            units.bound(&certificate.best_possible)
        ));
        if candidates > 1 {
            statements.push(match certificate.contenders.len() {
                1 => format!("It is the only contender left of {}.", count(candidates)),
                contenders => format!(
                    "A best candidate{tried} is among these {} of {}.",
                    count(contenders),
                    count(candidates)
                ),
            });
        }
        statements
    }

    /// A warning if the bound leaves nearly all of the range open.
    fn weakness(&self) -> &'static str {
        let (bound, range) = (&self.certificate.bound, self.input.table.range());
        let worst = if self.input.scores { range.low() } else { range.high() };
        let margin = (bound.value() - self.certificate.observed[self.certificate.winner]).abs();
        if bound.is_vacuous() {
            " That is vacuous: the range alone says as much."
        } else if (bound.value() - worst).abs() < 0.1 * margin || margin > 0.5 * range.width() {
            " That is nearly vacuous: it needs more examples."
        } else {
            ""
        }
    }

    /// What the guarantees assume.
    pub(super) fn assumptions(&self) -> Vec<String> {
        let mut assumptions = vec![self.input.sampling_assumption()];
        assumptions.push(match self.request.search_space {
            Some(space) => format!("Every candidate comes from one set of {}, fixed before these examples were seen.", large_count(space.size())),
            None => "The candidates were fixed before these examples were seen: none was trained, tuned or dropped on them. If they were picked by looking, give --search-space.".to_owned(),
        });
        if self.request.baseline.is_some() {
            assumptions.push("The baseline was named before the results were seen.".to_owned());
        }
        assumptions
    }

    /// What picking the best of many has cost.
    pub(super) fn price(&self) -> Option<String> {
        let candidates = self.input.names.len();
        (candidates > 1 && self.request.search_space.is_none()).then(|| {
            let effective = self.certificate.effective_candidates;
            format!(
                "Picking the best of {} is paid for as {effective:.1} effective candidates.",
                count(candidates)
            )
        })
    }
}

fn large_count(size: f64) -> String {
    if size < 1e15 { count(size as u64) } else { format!("{size:e}") }
}
