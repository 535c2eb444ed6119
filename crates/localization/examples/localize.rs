//! Learns a threshold from noisy labels, and bounds its risk and its excess risk with no held-out set.

use rademacher_classes::combinatorial::{Erm, Thresholds};
use rademacher_classes::compose::{Loss, LossClass};
use rademacher_classes::simulate::NoisyThreshold;
use rademacher_classes::{Class, Learner, Stream};
use rademacher_concentration::Delta;
use rademacher_localization::{excess, rstar};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (law, class) = (NoisyThreshold::new(0.5, 0.1)?, LossClass::zero_one(Thresholds)?);
    let (delta, draws, seed) = (Delta::new(0.05)?, 200.try_into()?, 7);
    println!("   rows  true risk  RSTAR's bound  true excess  any loss  0/1 loss");
    for n in [1_000, 10_000, 100_000] {
        let sample = law.draw(n.try_into()?, &mut Stream::new(1, n))?;
        let (fitted, losses) = (Erm(Thresholds).fit(&sample)?, class.project(&sample)?);
        let risk = rstar(&*losses, delta, draws, seed)?.bound(Loss::ZERO_ONE.mean(&fitted, &sample)?)?;
        let general = excess::of_member(&*losses, &Loss::ZERO_ONE.of(&fitted, &sample)?, delta, draws, seed)?;
        let exact = excess::zero_one(&Thresholds, &sample, &fitted, delta)?;
        let truth = law.risk(&fitted)?;
        let [risk, general, exact] = [risk, general, exact].map(|bound| bound.value());
        println!("{n:7}  {truth:9.5}  {risk:13.5}  {:11.5}  {general:8.5}  {exact:8.5}", truth - 0.1);
    }
    Ok(())
}
