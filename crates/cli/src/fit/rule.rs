//! Predictors in the user's own feature names and labels.

use rademacher_classes::combinatorial::{NearestNeighbour, Stump, Tree};
use rademacher_classes::real::KernelFunction;
use rademacher_subclass::margin::Sign;
use rademacher_subclass::sparse::{Ranked, Ranks, Regression, Scorecard, Sparse};
use serde_json::{Value, json};

use super::rows::Training;
use super::target::figure;
use crate::output::{count, counted};

/// A predictor for people, and for programs.
pub(super) struct Rule {
    /// One sentence.
    pub(super) summary: String,
    /// The parts that the sentence refers to, if any, under a header.
    pub(super) parts: Vec<Vec<String>>,
    pub(super) json: Value,
}

impl Training {
    fn condition(&self, test: &Stump) -> String {
        test.condition(&vec![self.feature(test.feature()).as_str(); self.names.len()])
    }

    /// A feature's name, which must not look like a threshold.
    fn feature(&self, feature: usize) -> String {
        let name = &self.names[feature];
        if name.parse::<u64>().is_ok() { format!("column {name}") } else { name.clone() }
    }

    /// A stump as a clause, and as a node of a tree.
    fn split(&self, stump: &Stump) -> (String, Value) {
        let (label, phrase) =
            (|one: bool| self.target.label(one.into()), |one: bool| self.target.phrase(one.into()));
        match stump.constant() {
            Some(one) => (format!("always {}", phrase(one)), json!({ "label": label(one) })),
            None => (
                format!("{} if {}, and otherwise {}", phrase(true), self.condition(stump), phrase(false)),
                self.node(stump, [!stump.above(), stump.above()].map(|one| json!({ "label": label(one) }))),
            ),
        }
    }

    fn node(&self, test: &Stump, [low, high]: [Value; 2]) -> Value {
        json!({ "feature": self.names[test.feature()], "threshold": test.threshold(), "at_most": low, "above": high })
    }

    /// A row's number, counted from 1, and its features.
    fn example(&self, row: usize) -> Value {
        json!({ "example": row + 1, "features": self.sample.points().row(row) })
    }

    fn scales(&self, ranks: &Ranks) -> Value {
        self.names
            .iter()
            .zip(ranks.knots())
            .map(|(name, knots)| json!({ "feature": name, "knots": knots }))
            .collect()
    }
}

fn under(header: [&str; 2], parts: impl Iterator<Item = [String; 2]>) -> Vec<Vec<String>> {
    [header.map(String::from)].into_iter().chain(parts).map(Vec::from).collect()
}

/// Four digits, which is all that a reader wants of a weight.
fn short(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

impl Rule {
    fn always(prediction: f64, training: &Training) -> Self {
        let summary = format!(
            "It always predicts {}: nothing better could be certified.",
            training.target.phrase(prediction)
        );
        Self { summary, parts: Vec::new(), json: json!({ "label": training.target.label(prediction) }) }
    }

    pub(super) fn stump(stump: &Stump, training: &Training) -> Self {
        let (clause, json) = training.split(stump);
        Self { summary: format!("It predicts {clause}."), parts: Vec::new(), json }
    }

    pub(super) fn tree(tree: &Tree, training: &Training) -> Self {
        let (root, [low, high]) = (tree.root(), tree.branches());
        if low == high {
            return Self::stump(&high, training);
        }
        let [(low, low_node), (high, high_node)] = [low, high].map(|stump| training.split(&stump));
        Self {
            summary: format!(
                "Where {}, it predicts {low}. Elsewhere it predicts {high}.",
                training.condition(&root)
            ),
            parts: Vec::new(),
            json: training.node(&root, [low_node, high_node]),
        }
    }

    pub(super) fn scorecard(fit: &Sparse<Scorecard>, training: &Training) -> Self {
        let (card, target) = (&fit.certified.predictor, &training.target);
        if card.terms().is_empty() {
            return Self::always(f64::from(card.threshold() < 0), training);
        }
        let mut terms = card.terms().to_vec();
        terms.sort_by_key(|(points, _)| -points.abs());
        let term = |(points, test): &(i64, Stump)| json!({ "points": points, "feature": training.names[test.feature()], "above": test.threshold() });
        Self {
            summary: format!(
                "It predicts {} if a row scores more than {} on {}, and otherwise {}.",
                target.phrase(1.0),
                card.threshold(),
                counted(terms.len(), "test"),
                target.phrase(0.0)
            ),
            parts: under(
                ["points", "if"],
                terms.iter().map(|(points, test)| [format!("{points:+}"), training.condition(test)]),
            ),
            json: json!({ "threshold": card.threshold(), "tests": terms.iter().map(term).collect::<Value>() }),
        }
    }

    pub(super) fn prototypes(fit: &Sparse<Ranked<NearestNeighbour>>, training: &Training) -> Self {
        let (labels, mut rows) = (training.sample.labels(), fit.kept.clone());
        if rows.iter().all(|&row| labels[row] == labels[rows[0]]) {
            return Self::always(labels[rows[0]], training);
        }
        rows.sort_unstable();
        let prototype = |&row: &usize| json!({ "label": training.target.label(labels[row]), "at": training.example(row) });
        Self {
            summary: format!(
                "It predicts the label of the nearest of {} examples, by the ranks of their features.",
                rows.len()
            ),
            parts: under(
                ["example", "label"],
                rows.iter().map(|&row| [count(row + 1), training.target.phrase(labels[row])]),
            ),
            json: json!({
                "prototypes": rows.iter().map(prototype).collect::<Value>(),
                "ranks": training.scales(&fit.certified.predictor.ranks),
            }),
        }
    }

    pub(super) fn kernel(fit: &Sparse<Ranked<Sign<KernelFunction>>>, training: &Training) -> Self {
        let Ranked { ranks, inner: Sign(score) } = &fit.certified.predictor;
        if fit.kept.is_empty() {
            return Self::always(f64::from(score.offset() > 0.0), training);
        }
        let sum = Self::bumps(score, &fit.kept, ranks, training);
        let [zero, one] = [0.0, 1.0].map(|label| training.target.phrase(label));
        Self {
            summary: format!(
                "It predicts {one} where a score is above 0, and otherwise {zero}. The score is {}.",
                sum.summary
            ),
            ..sum
        }
    }

    pub(super) fn regression(fit: &Sparse<Ranked<Regression>>, training: &Training) -> Self {
        let Ranked { ranks, inner: Regression { function, allowed } } = &fit.certified.predictor;
        let ends = [allowed.low(), allowed.high()];
        if fit.kept.is_empty() {
            return Self::always(function.offset().clamp(ends[0], ends[1]), training);
        }
        let mut sum = Self::bumps(function, &fit.kept, ranks, training);
        sum.json["cut_off"] = json!(ends);
        let [low, high] = ends.map(|end| training.target.phrase(end));
        Self { summary: format!("It predicts {}, cut off at {low} and {high}.", sum.summary), ..sum }
    }

    /// A sum of bumps, with a noun phrase as its summary.
    fn bumps(function: &KernelFunction, rows: &[usize], ranks: &Ranks, training: &Training) -> Self {
        let mut terms: Vec<(f64, usize)> =
            function.coefficients().iter().copied().zip(rows.iter().copied()).collect();
        terms.sort_by(|left, right| right.0.abs().total_cmp(&left.0.abs()));
        let bump = |&(height, row): &(f64, usize)| json!({ "height": height, "at": training.example(row) });
        let part = |&(height, row): &(f64, usize)| {
            [figure(short(height)).to_string(), format!("example {}", count(row + 1))]
        };
        Self {
            summary: format!(
                "{} plus {} on the ranks of the features",
                figure(short(function.offset())),
                counted(rows.len(), "Gaussian bump")
            ),
            parts: under(["height", "centre"], terms.iter().map(part)),
            json: json!({
                "offset": function.offset(),
                "bandwidth": json!(function.kernel())["shape"]["gaussian"]["bandwidth"],
                "bumps": terms.iter().map(bump).collect::<Value>(),
                "ranks": training.scales(ranks),
            }),
        }
    }
}
