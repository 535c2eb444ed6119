//! The combinatorial classes and their learners: beside NumPy, scikit-learn and ConTree, and beside
//! their own stated cost at ten times the size.

use anyhow::Result;
use rademacher_benches::{Cost, data, library, peer, report, wanted};
use rademacher_classes::combinatorial::{
    Boosting, Boxes, CondensedNeighbour, Erm, HalfPlanes, Intervals, Stumps, Thresholds, Trees,
};
use rademacher_classes::compose::{LossClass, SymmetricHull};
use rademacher_classes::simulate::NoisyThreshold;
use rademacher_classes::{Bracket, Class, Labelled, Learner, Points, Projection, Sample, SignBlock, Stream};

const DRAWS: usize = 512;

fn normals(count: usize, seed: u64) -> Vec<f64> {
    let mut stream = Stream::new(seed, 0);
    (0..count).map(|_| stream.normal()).collect()
}

/// Normal points, labelled by the sign of two features and noise, as in the peer.
fn sample(rows: usize, features: usize) -> Result<Labelled> {
    let points = Points::new(features, normals(rows * features, 1))?;
    let label = |(point, noise): (&[f64], f64)| f64::from(point[0] + point[features - 1] + noise > 0.0);
    let labels = points.iter().zip(normals(rows, 2)).map(label).collect();
    Ok(Labelled::new(points, labels)?)
}

/// The cost of one supremum, over a few vectors of normal weights.
fn per_weights(projection: &dyn Projection, vectors: usize) -> Cost {
    let weights = normals(vectors * projection.rows(), 3);
    let suprema =
        || weights.chunks(projection.rows()).map(|weights| projection.maximize(weights, None).upper);
    library(|| suprema().sum::<f64>()).per(vectors)
}

/// The cost of one draw of signs, making them included.
fn per_draw(projection: &dyn Projection) -> Cost {
    let block = |signs: &SignBlock| {
        let mut out = vec![Bracket::default(); signs.draws()];
        projection.maximize_signs(signs, &mut out);
        out
    };
    library(|| SignBlock::map_random(projection.rows(), 0..DRAWS as u64, 4, block)).per(DRAWS)
}

fn against_peers() -> Result<()> {
    let cases = [
        ("sort", "sort for stumps", "NumPy argsort", &[(2_000, 10), (100_000, 50)][..]),
        ("weights", "stumps, one weighted supremum", "NumPy cumsum", &[(2_000, 10), (100_000, 50)]),
        ("signs", "stumps, one draw of signs", "NumPy cumsum, int32", &[(2_000, 10), (100_000, 50)]),
        ("stump", "stump ERM", "scikit-learn's greedy stump", &[(1_000_000, 20)]),
        ("tree", "depth-2 tree ERM", "scikit-learn's greedy tree, not exact", &[(5_000, 50), (100_000, 20)]),
        ("optimal", "depth-2 tree ERM", "ConTree, exact", &[(5_000, 50), (100_000, 20)]),
        ("boosting", "50 rounds of boosting", "scikit-learn AdaBoost", &[(10_000, 20)]),
    ];
    for (job, title, against, sizes) in cases {
        for &(rows, features) in sizes {
            let name = format!("{title}, {rows} x {features}");
            if !wanted(&name) {
                continue;
            }
            let (sample, stumps) = (sample(rows, features)?, Stumps::new(features)?);
            let ours = match job {
                "sort" => library(|| stumps.project(sample.points()).map(drop)),
                "weights" => per_weights(&*stumps.project(sample.points())?, 4),
                "signs" => per_draw(&*stumps.project(sample.points())?),
                "stump" => fitting(&Erm(stumps), &sample)?,
                "tree" | "optimal" => fitting(&Erm(Trees::new(features)?), &sample)?,
                _ => fitting(&Boosting::new(50)?, &sample)?,
            };
            report(
                &name,
                ours,
                against,
                peer("classes.py", [job, &rows.to_string(), &features.to_string()])?,
            );
        }
    }
    Ok(())
}

fn fitting(learner: &impl Learner, sample: &Labelled) -> Result<Cost> {
    learner.fit(sample)?;
    Ok(library(|| learner.fit(sample).map(drop)))
}

/// A stated cost: its name, and the powers of n and of log n.
type Law = (&'static str, i32, i32);

const LINEAR: Law = ("n", 1, 0);
const QUADRATIC: Law = ("n^2", 2, 0);
const SWEEP: Law = ("n^2 log n", 2, 1);

/// Reports the cost at 10 n beside what `law` predicts from the cost at n.
fn scaling(
    title: &str,
    n: usize,
    (law, power, logs): Law,
    cost: impl Fn(usize) -> Result<Cost>,
) -> Result<()> {
    let name = format!("scaling: {title}, n = {}", 10 * n);
    if wanted(&name) {
        let growth = 10_f64.powi(power) * (10.0 * n as f64).log(n as f64).powi(logs);
        let small = cost(n)?;
        let predicted = Cost { seconds: small.seconds * growth, ..small };
        report(&name, cost(10 * n)?, &format!("the time at n = {n}, scaled as {law}"), predicted);
    }
    Ok(())
}

fn stated_costs() -> Result<()> {
    let classes: [(&str, &dyn Class<Points>, usize, usize, Law); 7] = [
        ("thresholds", &Thresholds, 1, 10_000, LINEAR),
        ("stumps on 10 features", &Stumps::new(10)?, 10, 10_000, LINEAR),
        ("intervals", &Intervals::ONE, 1, 10_000, LINEAR),
        ("unions of 20 intervals", &Intervals::new(20)?, 1, 10_000, LINEAR),
        ("boxes", &Boxes, 2, 200, SWEEP),
        ("half-planes", &HalfPlanes, 2, 400, QUADRATIC),
        ("trees on 5 features", &Trees::new(5)?, 5, 1_000, ("n log n", 1, 1)),
    ];
    for (title, class, features, n, law) in classes {
        scaling(title, n, law, |n| Ok(per_weights(&*class.project(sample(n, features)?.points())?, 8)))?;
    }
    scaling("projecting half-planes", 200, SWEEP, |n| {
        let sample = sample(n, 2)?;
        Ok(library(|| HalfPlanes.project(sample.points()).map(drop)))
    })?;
    scaling("signs for the symmetric hull of threshold losses", 100_000, LINEAR, |n| {
        Ok(per_draw(&*SymmetricHull(LossClass::zero_one(Thresholds)?).project(&sample(n, 1)?)?))
    })?;
    scaling("condensing on 20 features", 2_000, QUADRATIC, |n| {
        fitting(&CondensedNeighbour, &sample(n, 20)?)
    })?;
    scaling("true deviation of thresholds on a population", 10_000, LINEAR, |n| {
        let n = (n as u64).try_into()?;
        let (population, losses) =
            (NoisyThreshold::new(0.5, 0.1)?.on_grid(n)?, LossClass::zero_one(Thresholds)?);
        let (projection, mut stream) = (losses.project(population.support())?, Stream::new(5, 0));
        Ok(library(|| population.deviation(&*projection, &population.draw_counts(n, &mut stream))))
    })
}

/// Real features are mostly ties, which the normal points above never are.
fn real_data() -> Result<()> {
    let name = "depth-2 tree ERM, spambase";
    let Some(path) = data().map(|folder| folder.join("raw/spambase.csv")).filter(|path| path.exists()) else {
        return Ok(());
    };
    if wanted(name) {
        let text = std::fs::read_to_string(path)?;
        let rows = text.lines().map(|line| line.split(',').map(str::parse).collect());
        let mut rows = rows.collect::<Result<Vec<Vec<f64>>, _>>()?;
        let labels: Vec<f64> = rows.iter_mut().filter_map(Vec::pop).collect();
        let real = Labelled::new(Points::new(rows[0].len(), rows.concat())?, labels)?;
        let learner = Erm(Trees::new(rows[0].len())?);
        let untied = fitting(&learner, &sample(real.rows(), rows[0].len())?)?;
        report(name, fitting(&learner, &real)?, "normal points of the same shape", untied);
    }
    Ok(())
}

fn main() -> Result<()> {
    against_peers()?;
    stated_costs()?;
    real_data()
}
