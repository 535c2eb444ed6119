//! The fit in plain words, for the terminal and the page alike.

use rademacher_concentration::Side;

use super::Report;
use super::target::{Target, figure};
use crate::output::{count, counted};

impl Report<'_> {
    /// What was learned, and how well it fits.
    pub(super) fn headline(&self) -> String {
        let label = &self.arguments.label;
        format!(
            "Learned to predict {}{label} from {} and {}, with a training {} of {}.",
            if label.parse::<u64>().is_ok() { "column " } else { "" },
            counted(self.rows(), "example"),
            counted(self.training.names.len(), "feature"),
            self.measure(),
            self.units.observed(self.learned.training_loss)
        )
    }

    /// The line that introduces the statements.
    pub(super) fn preamble(&self) -> String {
        let each = if self.learned.excess.is_some() { ", each on its own" } else { "" };
        format!("With {} confidence{each}:", self.arguments.confidence)
    }

    /// The guarantees, of which the first is set beside the best constant.
    pub(super) fn statements(&self) -> Vec<String> {
        let (risk, units) = (&self.learned.risk, self.units);
        let constant = format!(
            "the {} that the best constant, {}, has on these examples",
            units.observed(self.constant.loss),
            self.training.target.phrase(self.constant.prediction)
        );
        let comparison = if risk.is_vacuous() {
            format!("That is vacuous: it needs more examples. Compare {constant}.")
        } else if risk.value() < self.constant.loss {
            format!("That is below {constant}.")
        } else if risk.value() >= 0.5 && matches!(self.training.target, Target::Classes(_)) {
            format!("That is as good as vacuous, since a coin does as well, and it is above {constant}.")
        } else {
            format!("That is not below {constant}.")
        };
        let mut statements =
            vec![format!("Its true {} is at most {}. {comparison}", self.measure(), units.bound(risk))];
        statements.extend(self.learned.excess.iter().map(|excess| {
            let value = excess.bound.value();
            let weakness =
                if value >= risk.value() { " That says no more than the bound above." } else { "" };
            format!("It is within {} of the best {}.{weakness}", units.gap(value, Side::Upper), excess.rival)
        }));
        statements
    }

    /// What the guarantees assume.
    pub(super) fn assumptions(&self) -> Vec<String> {
        let labels = match &self.training.target {
            Target::Classes([zero, one]) => format!("is {zero} or {one}"),
            Target::Number(range) => format!("lies from {} to {}", figure(range.low()), figure(range.high())),
        };
        let chosen = if self.learned.bits.is_some() { "class, the seed" } else { "class" };
        vec![
            format!(
                "The examples are independent draws from the population you care about, their number was fixed in advance, and every label {labels}."
            ),
            format!(
                "The {chosen} and the features were chosen before these examples were seen. To pick the best of 5 runs at 95% confidence, give each --confidence 0.99."
            ),
        ]
    }

    /// What the bound pays for, and how the files were read.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut price = match self.learned.bits {
            Some(bits) => format!(
                "No test set is needed: the bound pays for the {bits:.0} bits that describe the predictor."
            ),
            None => "No test set is needed: the bound holds for the whole class at once.".to_owned(),
        };
        if self.learned.set_aside > 0 {
            price += &format!(
                " It leaves out the {} of the examples that set the features' scales.",
                count(self.learned.set_aside)
            );
        }
        [price, self.training.reading.clone()]
            .into_iter()
            .chain(self.training.notes.iter().cloned())
            .collect()
    }
}
