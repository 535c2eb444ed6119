//! A test of a class against the contract of its traits.

use std::collections::HashSet;

use rademacher_concentration::vector::dot;

use crate::{
    Bracket, Class, Error, Finite, Projection, Result, Sample, SignBlock, Stream, Values, ln_sauer_sum,
};

/// Sums agree if they differ by this share of the largest that they could be.
const TOLERANCE: f64 = 1e-7;

/// More than one word of draws, and not a whole number of them.
const DRAWS: u64 = 67;

/// The most rows on which every pattern is looked for.
const ENUMERATED_ROWS: usize = 9;

/// Tests a class on a sample, with weights drawn from `seed`. It checks that:
///
/// - a witness attains the lower end of its bracket, has the declared values and norm, and does
///   not beat the upper end for any other weights;
/// - repeated rows get one value, and neither their order nor rows of weight 0 matter;
/// - [`maximize_signs`](Projection::maximize_signs) and
///   [`maximize_each`](Projection::maximize_each) agree with single calls;
/// - listed members, their sums and their signed sums agree with each other and the supremum;
/// - there are no more patterns than the growth function and the VC dimension allow.
///
/// It can refute a class but not prove it right. It takes about 1,500 suprema, most on 9 rows or
/// fewer. A sample of a few dozen rows, with ties in each feature, tests best.
///
/// ```
/// # use rademacher_classes::{Points, combinatorial::Boxes, simulate::check_class};
/// let grid = Points::new(2, (0..40).map(|index| f64::from(index * index % 7)).collect())?;
/// assert_eq!(check_class(&Boxes, &grid, 1), Ok(()));
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
///
/// # Errors
/// [`Error::Unsupported`] for the first of these that fails, or the error from projecting.
pub fn check_class<X: Sample>(class: &(impl Class<X> + ?Sized), sample: &X, seed: u64) -> Result<()> {
    let projection = class.project(sample)?;
    require(projection.rows() == sample.rows(), "a projection with as many rows as the sample")?;
    require(
        projection.values().range() == class.values().range(),
        "a projection with the range of the class",
    )?;
    let mut checker =
        Checker { whole: &*projection, values: class.values(), stream: Stream::new(seed, DRAWS) };
    let signs = SignBlock::random(sample.rows(), 0..DRAWS, seed);
    let found = checker.witnesses()?;
    checker.repeats(&class, sample)?;
    checker.batch(&signs)?;
    if let Some(finite) = projection.as_finite() {
        checker.listing(finite, &signs)?;
    }
    check_count(&class, sample.rows(), &found)?;
    checker.growth(&class, sample)
}

fn require(holds: bool, needs: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Unsupported { method: "a correct class", needs }) }
}

fn overlap(left: Bracket, right: Bracket, slack: f64) -> bool {
    left.lower <= right.upper + slack && right.lower <= left.upper + slack
}

fn unpacked(signs: &SignBlock) -> impl Iterator<Item = Vec<f64>> {
    (0..signs.draws()).map(|draw| signs.weights(draw..draw + 1))
}

/// Checks the members found on `n` rows against what the class declares.
fn check_count<X>(class: &impl Class<X>, n: usize, members: &[Vec<f64>]) -> Result<()> {
    let bits = |member: &Vec<f64>| member.iter().map(|value| (value + 0.0).to_bits()).collect::<Vec<_>>();
    let ln_count = libm::log(members.iter().map(bits).collect::<HashSet<_>>().len() as f64) - 1e-9;
    let fits = |dimension| ln_count <= ln_sauer_sum(n as u64, dimension);
    require(class.vc_dimension().is_none_or(fits), "a VC dimension that allows the patterns it has")?;
    let holds = class.ln_growth(n as u64).is_none_or(|ln_growth| ln_count <= ln_growth);
    require(holds, "a growth function that allows the patterns it has")
}

struct Checker<'a> {
    /// The projection onto the whole sample.
    whole: &'a dyn Projection,
    values: Values,
    stream: Stream,
}

impl Checker<'_> {
    fn slack(&self, weights: &[f64]) -> f64 {
        TOLERANCE * self.values.range().magnitude() * weights.iter().map(|weight| weight.abs()).sum::<f64>()
    }

    fn normals(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.stream.normal()).collect()
    }

    fn member(&self, projection: &dyn Projection, member: &[f64]) -> Result<()> {
        let (range, slack) = (self.values.range(), self.slack(&[1.0]));
        let allows = |values: Values, value: f64| match values {
            Values::Two(_) => value == range.low() || value == range.high(),
            Values::Within(_) => range.low() - slack <= value && value <= range.high() + slack,
        };
        let allowed = |&value: &f64| allows(self.values, value) && allows(projection.values(), value);
        require(member.iter().all(allowed), "members with a declared value in every row")?;
        let norm = (dot(member, member) / member.len() as f64).sqrt();
        require(norm <= projection.largest_norm() + slack, "a largest norm that no member exceeds")
    }

    /// One supremum and its checked witness.
    fn maximize(&self, projection: &dyn Projection, weights: &[f64]) -> Result<(Bracket, Vec<f64>)> {
        let (mut witness, slack) = (vec![f64::NAN; weights.len()], self.slack(weights));
        let bracket = projection.maximize(weights, Some(&mut witness));
        let is_ordered =
            (bracket.upper - bracket.lower).is_finite() && bracket.lower <= bracket.upper + slack;
        require(is_ordered, "finite brackets with their ends in order")?;
        self.member(projection, &witness)?;
        let attains = (dot(weights, &witness) - bracket.lower).abs() <= slack;
        require(attains, "a witness that attains the lower end of its bracket")?;
        Ok((bracket, witness))
    }

    fn witnesses(&mut self) -> Result<Vec<Vec<f64>>> {
        let rows = self.whole.rows();
        let mut trials: Vec<Vec<f64>> = [0.0, 1.0, -1.0].map(|weight| vec![weight; rows]).into();
        for trial in 0..60 {
            // Whole weights tie and vanish, and a shift moves the best member to an edge.
            let shift = f64::from(trial % 3 - 1);
            let weight = |normal: &f64| if trial % 2 == 0 { normal + shift } else { normal.round() + shift };
            trials.push(self.normals(rows).iter().map(weight).collect());
        }
        let found = trials.iter().map(|weights| self.maximize(self.whole, weights));
        let (brackets, members): (Vec<_>, Vec<_>) = found.collect::<Result<_>>()?;
        for (weights, &bracket) in trials.iter().zip(&brackets) {
            let (alone, slack) = (self.whole.maximize(weights, None), self.slack(weights));
            require(overlap(alone, bracket, slack), "the same supremum with and without a witness")?;
            let most = alone.upper.min(bracket.upper) + slack;
            require(
                members.iter().all(|member| dot(weights, member) <= most),
                "a supremum that no member beats",
            )?;
        }
        let mut batch = vec![Bracket::exact(f64::NAN); trials.len()];
        self.whole.maximize_each(&trials.concat(), &mut batch);
        let agrees = |trial: usize| overlap(batch[trial], brackets[trial], self.slack(&trials[trial]));
        require((0..trials.len()).all(agrees), "suprema of a batch of weights that agree with single calls")?;
        Ok(members)
    }

    fn repeats<X: Sample>(&mut self, class: &impl Class<X>, sample: &X) -> Result<()> {
        for size in [1, 2, 3, 5, 8, sample.rows(), 2 * sample.rows()] {
            let mut rows: Vec<usize> = (0..size).map(|_| self.stream.below(sample.rows())).collect();
            rows.push(rows[0]);
            let resampled = sample.select(&rows)?;
            let projection = class.project(&resampled)?;
            for _ in 0..4 {
                let weights = self.normals(rows.len());
                let (bracket, witness) = self.maximize(&*projection, &weights)?;
                let (mut pooled, mut values) = (vec![0.0; sample.rows()], vec![None; sample.rows()]);
                for ((&row, weight), value) in rows.iter().zip(&weights).zip(witness) {
                    pooled[row] += weight;
                    let gap = *values[row].get_or_insert(value) - value;
                    require(gap.abs() <= self.slack(&[1.0]), "members that give repeated rows one value")?;
                }
                let agrees = overlap(bracket, self.whole.maximize(&pooled, None), self.slack(&weights));
                require(agrees, "a supremum that depends only on the total weight of each point")?;
            }
        }
        Ok(())
    }

    fn batch(&self, signs: &SignBlock) -> Result<()> {
        let mut batch = vec![Bracket::exact(f64::NAN); signs.draws()];
        self.whole.maximize_signs(signs, &mut batch);
        let agrees = |(weights, batch): (Vec<f64>, Bracket)| {
            overlap(batch, self.whole.maximize(&weights, None), self.slack(&weights))
        };
        require(
            unpacked(signs).zip(batch).all(agrees),
            "suprema of a block of signs that agree with single calls",
        )
    }

    fn listing(&mut self, finite: &dyn Finite, signs: &SignBlock) -> Result<()> {
        let (rows, members) = (self.whole.rows(), finite.members());
        require(members > 0 && finite.rows() == rows, "a list of at least one member, on every row")?;
        let (mut sums, mut member) = (vec![f64::NAN; members], vec![0.0; rows]);
        for _ in 0..8 {
            let weights = self.normals(rows);
            let slack = self.slack(&weights);
            finite.sums(&weights, &mut sums);
            let best = Bracket::exact(sums.iter().copied().fold(f64::NEG_INFINITY, f64::max));
            let agrees = overlap(best, self.whole.maximize(&weights, None), slack);
            require(agrees, "a supremum that is the largest sum of a listed member")?;
            for index in 0..members.min(256) {
                let index = if members > 256 { self.stream.below(members) } else { index };
                member.fill(f64::NAN);
                finite.member(index, &mut member);
                self.member(self.whole, &member)?;
                require(
                    (dot(&weights, &member) - sums[index]).abs() <= slack,
                    "sums that are those of its members",
                )?;
            }
        }
        let mut signed = vec![f64::NAN; members * signs.draws()];
        let error = finite.signed_sums(signs, &mut signed);
        for (weights, signed) in unpacked(signs).zip(signed.chunks_exact(members)) {
            finite.sums(&weights, &mut sums);
            let slack = error + self.slack(&weights);
            let agrees = sums.iter().zip(signed).all(|(sum, signed)| (sum - signed).abs() <= slack);
            require(agrees, "signed sums within their stated error of single calls")?;
        }
        // Runs of three members, in up to five bands.
        let bands = members.div_ceil(3).min(5);
        let band_of: Vec<u32> = (0..members).map(|member| (member / 3 % bands) as u32).collect();
        let Some(maxima) = finite.signed_maxima(signs, &band_of, bands) else { return Ok(()) };
        let mut listed = vec![f64::NEG_INFINITY; bands * signs.draws()];
        for (index, &sum) in signed.iter().enumerate() {
            let best = &mut listed[band_of[index % members] as usize * signs.draws() + index / members];
            *best = best.max(sum);
        }
        let slack = error + self.slack(&vec![1.0; rows]);
        let agrees = listed.iter().zip(&maxima).all(|(listed, found)| (listed - found).abs() <= slack);
        require(agrees && maxima.len() == listed.len(), "maxima in bands that are those of the listed sums")
    }

    /// A pattern of a two-valued class is the only witness for its own signs, so all are found.
    fn growth<X: Sample>(&mut self, class: &impl Class<X>, sample: &X) -> Result<()> {
        if class.ln_growth(1).is_none() && class.vc_dimension().is_none() {
            return Ok(());
        }
        let mut rows: Vec<usize> = (0..sample.rows()).collect();
        for size in 1..=ENUMERATED_ROWS.min(rows.len()) {
            self.stream.shuffle(&mut rows);
            let few = sample.select(&rows[..size])?;
            let projection = class.project(&few)?;
            let signs = SignBlock::enumerated(size, 0..1 << size);
            let witnesses = unpacked(&signs).map(|weights| Ok(self.maximize(&*projection, &weights)?.1));
            check_count(class, size, &witnesses.collect::<Result<Vec<_>>>()?)?;
        }
        Ok(())
    }
}
