//! Gram matrices, the real-valued classes at n and 10 n, and their learners.

use std::fmt;

use anyhow::{Result, ensure};
use rademacher_benches::{Cost, input, library, peer, report, wanted};
use rademacher_classes::real::{
    Gram, HullLearner, HullSolver, Kernel, KernelBall, KernelLeastSquares, Linear, Monotone, Perceptron,
    Smooth, Svm, Variation,
};
use rademacher_classes::{Bracket, Class, Labelled, Learner, Points, Predictor, Range, SignBlock, Stream};

const DRAWS: usize = 256;

/// One generated table, which the peer reads too.
struct Case {
    points: Points,
    regression: Labelled,
    classification: Labelled,
    gaussian: Kernel,
}

/// What a job is timed against.
#[derive(Clone, Copy)]
enum Against {
    /// A job of `kernels.py`, and its description.
    Peer(&'static str, &'static str),
    /// Our own time on a tenth of the rows, scaled by the stated cost n log n.
    Growth,
}

fn load(path: &str, features: usize) -> Result<Case> {
    let bytes = std::fs::read(path)?;
    let table = Points::new(
        features + 2,
        bytes.as_chunks().0.iter().map(|&word| f64::from_le_bytes(word)).collect(),
    )?;
    let points = Points::new(features, table.iter().flat_map(|row| &row[..features]).copied().collect())?;
    let labelled = |column| Labelled::new(points.clone(), table.feature(column).collect());
    let gaussian = Kernel::gaussian((features as f64 / 8.0).sqrt())?;
    Ok(Case { regression: labelled(features)?, classification: labelled(features + 1)?, points, gaussian })
}

/// Times `job` on a tenth of `rows` and on all of them.
fn compare(
    name: &str,
    [rows, features]: [usize; 2],
    against: Against,
    job: impl Fn(&Case) -> Result<Cost>,
) -> Result<()> {
    let mut smaller: Option<Cost> = None;
    for rows in [rows / 10, rows] {
        let name = format!("{name}, {rows} by {features}");
        if !wanted(&name) {
            continue;
        }
        let sizes = [rows, features].map(|size| size.to_string());
        let path =
            input(&format!("kernels-{rows}-{features}.f64"), "kernels.py", &["make", &sizes[0], &sizes[1]])?;
        let ours = job(&load(&path, features)?)?;
        match (against, smaller.replace(ours)) {
            (Against::Peer(job, label), _) => {
                report(&name, ours, label, peer("kernels.py", [&path, job, &sizes[1]])?)
            }
            (Against::Growth, Some(small)) => {
                let seconds = small.seconds * 10.0 * (rows as f64).log(rows as f64 / 10.0);
                report(&name, ours, "n log n from a tenth of the rows", Cost { seconds, ..small });
            }
            (Against::Growth, None) => {}
        }
    }
    Ok(())
}

/// The cost of the suprema under `draws` random signs, drawing included.
fn suprema(class: &dyn Class<Points>, points: &Points, draws: usize) -> Result<Cost> {
    let projection = class.project(points)?;
    Ok(library(|| {
        SignBlock::map_random(projection.rows(), 0..draws as u64, 1, |signs| {
            let mut out = vec![Bracket::default(); signs.draws()];
            projection.maximize_signs(signs, &mut out);
            out
        })
    }))
}

/// The cost of a job that must succeed.
fn checked<T>(job: impl Fn() -> rademacher_classes::Result<T>, good: impl Fn(&T) -> bool) -> Result<Cost> {
    let mut succeeded = true;
    let cost = library(|| succeeded &= job().is_ok_and(|result| good(&result)));
    ensure!(succeeded, "a job failed, or fell short of its tolerance");
    Ok(cost)
}

fn matrices() -> Result<()> {
    for features in [10, 100] {
        compare("Gaussian Gram matrix", [5_000, features], Against::Peer("gaussian", "NumPy"), |case| {
            checked(|| Gram::new(case.gaussian, &case.points), |_| true)
        })?;
    }
    compare("Laplacian Gram matrix", [5_000, 10], Against::Peer("laplacian", "scikit-learn"), |case| {
        checked(|| Gram::new(Kernel::laplacian(10.0)?, &case.points), |_| true)
    })?;
    let eigenvalues = Against::Peer("eigenvalues", "NumPy eigvalsh");
    compare("Gram eigenvalues", [2_000, 10], eigenvalues, |case| {
        let gram = Gram::new(case.gaussian, &case.points)?;
        checked(|| gram.eigenvalues(), |_| true)
    })?;
    compare("cut kernel ball, 256 draws", [2_000, 10], Against::Peer("cut", "NumPy eigh"), |case| {
        let (gram, mut stream) = (Gram::new(case.gaussian, &case.points)?, Stream::new(1, 0));
        let signs: Vec<f64> = (0..DRAWS * gram.rows()).map(|_| stream.normal().signum()).collect();
        checked(|| gram.cut_suprema(&signs, 1.0, 0.5), |_| true)
    })
}

fn classes() -> Result<()> {
    let (domain, unit) = (Range::SIGNED_UNIT, Range::UNIT);
    compare("kernel ball, 256 draws", [5_000, 10], Against::Peer("kernel", "NumPy"), |case| {
        suprema(&KernelBall::new(case.gaussian, 1.0)?, &case.points, DRAWS)
    })?;
    compare("linear ball, 256 draws", [100_000, 50], Against::Peer("linear", "NumPy"), |case| {
        suprema(&Linear::ball(2.0, 1.0, 8.0)?, &case.points, DRAWS)
    })?;
    compare("monotone, 256 draws", [100_000, 1], Against::Peer("monotone", "NumPy"), |case| {
        suprema(&Monotone::new(unit), &case.points, DRAWS)
    })?;
    let on_a_line: [(&str, usize, Against, &dyn Class<Points>); 4] = [
        (
            "Lipschitz",
            10_000,
            Against::Peer("lipschitz", "SciPy HiGHS"),
            &Smooth::lipschitz(4.0, domain, unit)?,
        ),
        ("total variation", 4_000, Against::Peer("variation", "SciPy HiGHS"), &Variation::total(10.5, unit)?),
        ("Hoelder", 100_000, Against::Growth, &Smooth::hoelder(1.0, 0.7, domain, unit)?),
        ("alpha-variation", 100_000, Against::Growth, &Variation::alpha(1.0, 1.5, unit)?),
    ];
    for (name, rows, against, class) in on_a_line {
        compare(&format!("{name}, one draw"), [rows, 1], against, |case| {
            Ok(suprema(class, &case.points, 8)?.per(8))
        })?;
    }
    Ok(())
}

/// The predictor that returns one feature out of so many.
#[derive(Clone)]
struct Feature(usize, usize);

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "feature {} of {}", self.0, self.1)
    }
}

impl Predictor for Feature {
    fn predict(&self, point: &[f64]) -> f64 {
        point[self.0]
    }

    fn features(&self) -> usize {
        self.1
    }
}

fn learners() -> Result<()> {
    let ridge = Against::Peer("ridge", "scikit-learn KernelRidge, one ridge");
    compare("kernel least squares, 5 radii", [10_000, 10], ridge, |case| {
        let learner = KernelLeastSquares::new(KernelBall::new(case.gaussian, 1.0)?);
        let fit = || learner.fit_radii(&case.regression, &[1.0, 2.0, 4.0, 8.0, 16.0]);
        checked(fit, |fits| fits.iter().all(|fit| fit.gap < 1e-9))
    })?;
    compare("hard-margin SVM", [10_000, 10], Against::Peer("svm", "scikit-learn SVC"), |case| {
        checked(|| Svm::new(case.gaussian.with_bias(1.0)?).fit(&case.classification), |_| true)
    })?;
    compare("kernel perceptron", [10_000, 10], Against::Peer("perceptron", "NumPy"), |case| {
        checked(|| Perceptron::new(case.gaussian.with_bias(1.0)?).fit(&case.classification), |_| true)
    })?;
    compare("least squares over a hull", [20_000, 200], Against::Peer("hull", "SciPy nnls"), |case| {
        let members = (0..200).map(|index| Feature(index, 200)).collect();
        let learner = HullLearner::new(members, HullSolver::new(2.0, 1e-9)?)?;
        checked(|| learner.fit(&case.regression), |fit| fit.gap <= 1e-9)
    })
}

fn main() -> Result<()> {
    matrices()?;
    classes()?;
    learners()
}
