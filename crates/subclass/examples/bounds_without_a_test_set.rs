//! Five learners on one sample, each with a bound on its risk beside the risk on fresh rows.

use rademacher_classes::combinatorial::{CondensedNeighbour, Stumps};
use rademacher_classes::compose::Loss;
use rademacher_classes::real::{Kernel, KernelBall, KernelLeastSquares, Svm};
use rademacher_classes::{Labelled, Points, Predictor, Stream};
use rademacher_concentration::Delta;
use rademacher_subclass::{Certified, Result, compression, fixed, votes};

/// Points in the unit square, labelled 1 inside a disc.
fn draw(rows: usize, stream: &mut Stream) -> Result<Labelled> {
    let points = Points::new(2, (0..2 * rows).map(|_| stream.uniform()).collect())?;
    let labels = points.iter().map(|point| f64::from((point[0] - 0.5).hypot(point[1] - 0.5) < 0.4)).collect();
    Labelled::new(points, labels)
}

fn show(name: &str, fit: &Certified<impl Predictor>, loss: Loss, fresh: &Labelled) -> Result<()> {
    let (training, truth) = (fit.training_loss, loss.mean(&fit.predictor, fresh)?);
    println!(
        "{name:<20}{training:>10.4}{truth:>10.4}{:>10.4}  {}",
        fit.risk.value(),
        fit.risk.theorem().name
    );
    Ok(())
}

fn main() -> Result<()> {
    let mut stream = Stream::new(1, 0);
    let (sample, fresh) = (draw(5_000, &mut stream)?, draw(100_000, &mut stream)?);
    // A fifth each, so that the five bounds hold together and the best may be picked.
    let delta = Delta::new(0.05 / 5.0)?;
    println!("{:<20}{:>10}{:>10}{:>10}  theorem", "learner", "training", "fresh", "bound");
    show("stump", &fixed::fit(&Stumps::new(2)?, &sample, delta)?, Loss::ZERO_ONE, &fresh)?;
    show("boosted stumps", &votes::boosted_stumps(200, &sample, delta)?, Loss::ZERO_ONE, &fresh)?;
    show(
        "nearest neighbour",
        &compression::certify(&CondensedNeighbour, &sample, delta)?.certified,
        Loss::ZERO_ONE,
        &fresh,
    )?;
    let machine = Svm::new(Kernel::polynomial(2, 1.0)?);
    show(
        "quadratic SVM",
        &compression::certify(&machine, &sample, delta)?.certified,
        Loss::ZERO_ONE,
        &fresh,
    )?;
    // Predictions are at most 3 in size, so no square loss is above 16.
    let smooth = KernelLeastSquares::new(KernelBall::new(Kernel::gaussian(0.3)?, 3.0)?);
    let greedy = compression::Greedy::new(smooth, delta).with_loss(Loss::SQUARE, 16.0)?;
    show("greedy regression", &greedy.certify(&sample)?.certified, Loss::SQUARE, &fresh)
}
