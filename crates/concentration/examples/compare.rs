//! How far an error rate of 1% can be overshot, and how many trials pin it down, by each inequality.

use rademacher_concentration::{Delta, Inequality, Range};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (rate, n, delta) = (0.01, 10_000.try_into()?, Delta::new(0.001)?);
    let (variance, reach) = (rate * (1.0 - rate), 1.0 - rate);
    println!("{:<18} {:>16} {:>16} {:>14}", "inequality", "tail at 0.005", "radius, n = 1e4", "n for 0.001");
    for bound in [
        Inequality::chebyshev(variance)?,
        Inequality::hoeffding(Range::UNIT),
        Inequality::bernstein(variance, reach)?,
        Inequality::bennett(variance, reach)?,
        Inequality::bentkus_variance(variance, reach)?,
        // These two bound a shortfall, so they count the successes.
        Inequality::hoeffding_kl(1.0 - rate)?,
        Inequality::binomial(1.0 - rate)?,
    ] {
        println!(
            "{:<18} {:>16.2e} {:>16.5} {:>14}",
            bound.theorem().name,
            bound.ln_tail(n, 0.005)?.exp(),
            bound.radius(n, delta).value(),
            bound.sample_size(0.001, delta)?,
        );
    }
    Ok(())
}
