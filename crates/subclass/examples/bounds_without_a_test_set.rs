//! Four learners on one sample, each with a bound on its risk beside the risk on fresh rows.

use rademacher_classes::combinatorial::{CondensedNeighbour, Stumps};
use rademacher_classes::compose::Loss;
use rademacher_classes::real::{Kernel, Svm};
use rademacher_classes::{Labelled, Points, Predictor, Stream};
use rademacher_concentration::Delta;
use rademacher_subclass::{Certified, Result, compression, fixed, margin};

/// Points in the unit square, labelled 1 inside a disc.
fn draw(rows: usize, stream: &mut Stream) -> Result<Labelled> {
    let points = Points::new(2, (0..2 * rows).map(|_| stream.uniform()).collect())?;
    let labels = points.iter().map(|point| f64::from((point[0] - 0.5).hypot(point[1] - 0.5) < 0.4)).collect();
    Labelled::new(points, labels)
}

fn show(name: &str, fit: &Certified<impl Predictor>, fresh: &Labelled) -> Result<()> {
    let (training, truth) = (fit.training_loss, Loss::ZERO_ONE.mean(&fit.predictor, fresh)?);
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
    // A quarter each, so that the four bounds hold together and the best may be picked.
    let delta = Delta::new(0.05 / 4.0)?;
    println!("{:<20}{:>10}{:>10}{:>10}  theorem", "learner", "training", "fresh", "bound");
    show("stump", &fixed::fit(&Stumps::new(2)?, &sample, delta)?, &fresh)?;
    show("boosted stumps", &margin::boosted_stumps(200, &sample, delta)?, &fresh)?;
    show("nearest neighbour", &compression::certify(&CondensedNeighbour, &sample, delta)?.certified, &fresh)?;
    let machine = Svm::new(Kernel::polynomial(2, 1.0)?);
    show("quadratic SVM", &compression::certify(&machine, &sample, delta)?.certified, &fresh)
}
