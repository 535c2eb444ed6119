use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::{Class, Points, Stream};
use rademacher_complexity::averages::rademacher;
use rademacher_complexity::entropy::{Chain, Entropy};

use crate::reproduce::summary::{curve, geometric, log_slope, mean, quotient};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "local-averages",
    title: "Small variance makes the Rademacher average small",
    source: "Mendelson (2002), Lemmas 2.2, 2.3, 2.5 and 2.6",
    claim: "If every member has Pf² ≤ τ², the entropy of the whole class bounds the Rademacher average by a power of τ. \
            For a logarithmic entropy it is τ itself, and for the entropy u^−p it is τ^(1 − p/2), both up to logarithms. \
            The gain stops at a floor of order n^(−2/(2 + p)), where the sample no longer shows that the variance is small.",
    seed: 23,
    run,
};

const TAU: &str = "τ, the largest root mean square";

fn run(book: &mut Notebook) -> Result<()> {
    let n = book.parameter("rows", 100_000_000_000_000_u64).try_into()?;
    // Each law with the slopes that its lemma gives in τ and in n, and the room left for logarithms.
    let laws = [
        ("ln(2/u)", Entropy::logarithmic(1.0, 2.0, 1.0)?, [1.0, -1.0], 0.15),
        ("1/√u", Entropy::polynomial(1.0, 0.5)?, [0.75, -0.8], 0.03),
        ("1/u", Entropy::polynomial(1.0, 1.0)?, [0.5, -2.0 / 3.0], 0.03),
        ("ln²(2/u)/u", Entropy::polynomial_log(1.0, 1.0)?, [0.5, -2.0 / 3.0], 0.2),
    ];
    let mut by_tau = Chart::new(Axis::log(TAU), Axis::log("bound on the Rademacher average"));
    let mut by_size = Chart::new(Axis::log("examples"), Axis::log("floor of the bound"));
    for (name, entropy, expected, room) in laws {
        let chain = Chain::new(&entropy.symmetric(), n, 1.0)?;
        let against = |taus: Vec<f64>| curve(&taus, |tau| Ok(chain.local_rademacher(tau * tau)));
        let floors = curve(&geometric(1e6, 1e14, 5), |n| {
            Ok(Chain::new(&entropy.symmetric(), (n as u64).try_into()?, 1.0)?.local_rademacher(0.0))
        })?;
        let slopes = [log_slope(&against(geometric(2e-3, 2e-2, 8))?), log_slope(&floors)];
        book.check(
            format!("For the entropy {name}, the log-log slopes in τ and in n are within {room} of {expected:.2?}."),
            format!("{slopes:.3?}"),
            slopes.iter().zip(expected).all(|(slope, expected)| (slope - expected).abs() < room),
        );
        by_tau = by_tau.line(format!("entropy {name}"), against(geometric(1e-8, 1.0, 65))?);
        by_size = by_size.joined(format!("entropy {name}"), floors);
    }
    book.figure(
        "The bound against τ for four entropy laws, with 10¹⁴ examples so that both regimes show.",
        by_tau,
    );
    book.figure("The bound as τ tends to 0, against the sample size.", by_size);
    half_lines(book)
}

fn half_lines(book: &mut Notebook) -> Result<()> {
    let (n, runs) = (book.size("rows for half-lines", 10_000, 100_000), book.size("runs", 8, 100));
    let (taus, chain) = (geometric(0.08, 1.0, 7), Chain::new(&Entropy::vc(1), u64::try_into(n)?, 1.0)?);
    let simulated = curve(&taus, |tau| {
        let averages = book.replicate(tau.to_bits(), runs, |seed| {
            // The half-lines of measure at most τ² vanish on all other points.
            let mut stream = Stream::new(seed, 0);
            let inside: Vec<f64> = (0..n).map(|_| stream.uniform()).filter(|&x| x < tau * tau).collect();
            let (share, points) = (inside.len() as f64 / n as f64, Points::line(inside)?);
            Ok(share * rademacher(&*Thresholds.project(&points)?, 64.try_into()?, seed ^ 1)?.estimate().value)
        })?;
        Ok(mean(averages))
    })?;
    let bound = curve(&taus, |tau| Ok(chain.local_rademacher(tau * tau)))?;
    let (slope, ratios) = (log_slope(&simulated), quotient(&bound, &simulated));
    book.check(
        "For half-lines the true average grows like τ, to 0.07 in slope, and the bound is 1 to 25 times it.",
        format!("slope {slope:.3}; {:.1} times at τ = 0.08 and {:.1} at τ = 1", ratios[0].1, ratios[6].1),
        (slope - 1.0).abs() < 0.07 && ratios.iter().all(|at| (1.0..25.0).contains(&at.1)),
    );
    book.finding(format!(
        "Lemma 2.3 is printed with ln(1/τ), which makes its bound 0 at τ = 1. The half-lines have the average {:.4} there.",
        simulated[6].1
    ));
    book.figure(
        format!("The half-lines of measure at most τ², with {n} examples."),
        Chart::new(Axis::log(TAU), Axis::log("Rademacher average"))
            .line("bound from VC dimension 1", bound)
            .joined("simulated", simulated),
    );
    Ok(())
}
