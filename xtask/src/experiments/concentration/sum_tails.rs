use anyhow::Result;
use rademacher_concentration::{Inequality, Range};

use super::law::{Law, allowed, compare, ratios};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "sum-tails",
    title: "Tails of a mean: the more you know, the faster they fall",
    source: "Philips (2005), Theorems 3.1 to 3.6; Hoeffding (1963); Bentkus (2004)",
    claim: "Markov's inequality knows only the mean and Chebyshev's the variance, so their tails fall as \
            powers. Hoeffding's knows the range and falls exponentially. Bernstein's and Bennett's know \
            both, and for rare events get most of the true exponent. Every tail here is exact, by \
            convolution. A bound's share of the exponent is ln(bound)/ln(exact tail) at the right end of \
            the figure.",
    seed: 11,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (n, chance) = (book.parameter("rows", 200), book.parameter("chance", 0.05));
    let coin = Law::binomial(1, chance)?;
    let bounds = [
        ("Markov", Inequality::markov(chance)?),
        ("Chebyshev", Inequality::chebyshev(coin.variance())?),
        ("Hoeffding", Inequality::hoeffding(Range::UNIT)),
        ("Bernstein", Inequality::bernstein(coin.variance(), 1.0 - chance)?),
        ("Bennett", Inequality::bennett(coin.variance(), 1.0 - chance)?),
    ];
    let exact = coin.mean_of(n).above_mean();
    let [chebyshev, hoeffding] = [1, 2].map(|index| allowed(&bounds[index].1, n, &exact));
    let (chebyshev, hoeffding) = (chebyshev?, hoeffding?);
    let shares =
        compare(book, "The share of heads in 200 tosses of a coin with chance 0.05", n, &exact, bounds)?;
    book.check(
        "Far out, each inequality beats the one before it, and Bennett's has over 85% of the exponent.",
        format!("shares {shares:.2?}"),
        shares.is_sorted() && shares[4] > 0.85,
    );
    if let Some(((t, _), _)) = chebyshev.iter().zip(&hoeffding).rfind(|(simple, other)| simple.1 < other.1) {
        book.finding(format!("Hoeffding's inequality loses to Chebyshev's on this coin, up to t = {t:.3}."));
    }

    let grade = Law::new([(0.0, 0.1), (0.5, 0.2), (1.0, 0.7)]);
    let (mean, variance, rows) = (grade.mean(), grade.variance(), book.parameter("grades", 100));
    let bounds = [
        ("Hoeffding, kl form", Inequality::hoeffding_kl(mean)?),
        ("Bentkus, from the mean", Inequality::bentkus(mean)?),
        ("Bennett", Inequality::bennett(variance, mean)?),
        ("Bentkus, with the variance", Inequality::bentkus_variance(variance, mean)?),
    ];
    let subject = "The shortfall of the mean of 100 grades, each 0, ½ or 1 with chances 0.1, 0.2 and 0.7";
    let [kl, bentkus, bennett, sharpest] =
        compare(book, subject, rows, &grade.mean_of(rows).below_mean(), bounds)?;
    book.check(
        "Far out, knowing the variance helps, and Bentkus's bound with it has over 80% of the exponent.",
        format!("shares {sharpest:.2}, and {bennett:.2} for Bennett, against {kl:.2} from the mean alone"),
        sharpest > 0.8 && sharpest > bennett && bennett > kl.max(bentkus),
    );
    if bentkus < kl {
        book.finding(format!(
            "Bentkus's bound from the mean gains little on the kl form for these grades, because it pays a \
             factor of e and rounds the sum up to a whole count. At the last deviation it loses, with \
             {bentkus:.3} of the exponent against {kl:.3}."
        ));
    }

    let spread = Law::new([(-1.0, 0.1), (0.0, 0.8), (1.0, 0.1)]);
    let mut worst = 0.0_f64;
    for (inequality, exact) in [
        (Inequality::markov(chance)?, coin.above_mean()),
        (Inequality::chebyshev(spread.variance())?, spread.map(f64::abs).tail()),
    ] {
        worst = worst.max((ratios(&allowed(&inequality, 1, &exact)?, &exact)[1] - 1.0).abs());
    }
    book.check(
        "Markov's and Chebyshev's inequalities cannot be improved: laws on two and three points attain them.",
        format!("relative gap {worst:.0e}"),
        worst < 1e-9,
    );
    Ok(())
}
