//! The classes that several experiments share, and the graph of a profile.

use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Class, Points, Stream};
use rademacher_localization::constructions::{Rearrangements, Union};
use rademacher_localization::population::Profile;

use crate::reproduce::summary::geometric;

pub(super) const LEVEL: &str = "level r, the true mean";

/// The profile of the half-lines, on a line with five equally likely cells for each example.
pub(super) fn half_lines(n: u64, replicates: u64, seed: u64) -> Result<Profile> {
    let population = Population::uniform(Points::line((0..5 * n).map(|cell| cell as f64).collect())?);
    let class = Thresholds.project(population.support())?;
    Ok(Profile::new(&*class, &population, n.try_into()?, replicates.try_into()?, seed)?)
}

/// The part Hⁿ of the gap example, with the mean 1/4, and its parts Fₖ, with the means 1/k.
pub(super) fn peaks(n: u64, steps: &[u64]) -> Result<Union> {
    let [_, vanishing] = Rearrangements::gap_pair(n, 0.25)?;
    let mut parts = vec![vanishing];
    for &k in steps {
        let [dipping, _] = Rearrangements::gap_pair(k, (k as f64).recip())?;
        parts.push(dipping);
    }
    Ok(Union::new(parts)?)
}

pub(super) fn uniform_points(n: u64, seed: u64) -> Result<Points> {
    let mut stream = Stream::new(seed, 0);
    Ok(Points::line((0..n).map(|_| stream.uniform()).collect())?)
}

/// Levels from `low` to `high`, with both sides of every jump of the profile.
pub(super) fn levels(profile: &Profile, low: f64, high: f64) -> Vec<f64> {
    let jumps = profile.means().iter().flat_map(|&mean| [mean, mean * (1.0 + 1e-6)]);
    let mut levels: Vec<f64> = jumps.filter(|r| (low..high).contains(r)).collect();
    levels.extend(geometric(low, high, 80));
    levels.sort_by(f64::total_cmp);
    levels.dedup_by(|right, left| *right < *left * (1.0 + 1e-9));
    levels
}

/// ξ′ and the line r/4, from `low` to `high`.
pub(super) fn graph(profile: &Profile, across: fn(&'static str) -> Axis, low: f64, high: f64) -> Chart {
    let levels = levels(profile, low, high);
    Chart::new(across(LEVEL), Axis::linear("expected supremum of Pf − Pₙf"))
        .line("ξ′(r)", levels.iter().map(|&r| (r, profile.xi(r).value)))
        .dashed("r/4", levels.iter().map(|&r| (r, r / 4.0)))
}

/// Marks s* and r′* on the graph of ξ′.
pub(super) fn marked(chart: Chart, profile: &Profile) -> Chart {
    let (peak, fixed_point) = (profile.peak().level, profile.fixed_point());
    chart
        .points("s*, the peak of ξ′(r) − r", [(peak, profile.xi(peak).value)])
        .points("r′*, the fixed point", [(fixed_point, fixed_point / 4.0)])
}

/// Whether two numbers differ by at most this share of the second.
pub(super) fn near(value: f64, target: f64, share: f64) -> bool {
    (value - target).abs() <= share * target.abs()
}
