//! Every measure of decision stumps on a random sample, and the bounds they give.

use rademacher_classes::combinatorial::{Boxes, Stumps};
use rademacher_classes::{Class, Points, Stream};
use rademacher_complexity::averages::Sampler;
use rademacher_complexity::cover::{Curve, Norm};
use rademacher_complexity::{shattering, uniform};
use rademacher_concentration::Delta;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (rows, features, delta) = (500, 4, Delta::new(0.05)?);
    let mut stream = Stream::new(1, 0);
    let points = Points::new(features, (0..rows * features).map(|_| stream.uniform()).collect())?;
    let stumps = Stumps::new(features)?;
    let class = stumps.project(&points)?;
    let members = class.as_finite().ok_or("stumps can be listed")?;

    // Enough draws that their error adds at most 0.001 to a bound, or leaves an estimate good to 0.0002.
    let (mut signs, mut normals) = (Sampler::rademacher(&*class, 2)?, Sampler::gaussian(&*class, 2)?);
    let rademacher = signs.draw(signs.draws_for_error(0.001, delta)?)?;
    let gaussian = normals.draw(normals.draws_for_standard_error(0.000_2)?)?;
    let curve = Curve::new(members, Norm::L2)?;
    println!(
        "Rademacher average  {:.4}, at most {:.4}",
        rademacher.estimate().value,
        rademacher.upper(delta).value()
    );
    println!("Gaussian average    {:.4}", gaussian.estimate().value);
    println!("Sudakov to Dudley   {:.4} to {:.4}", curve.sudakov()?, curve.chaining()?);
    for scale in [0.4, 0.2, 0.1] {
        let count = curve.covering(scale)?;
        println!("balls of radius {scale} {} to {}", count.lower, count.upper);
    }

    let dimension = shattering::vc_dimension(members, shattering::DEFAULT_BUDGET)?;
    println!("patterns            {}", shattering::patterns(members)?);
    println!(
        "VC dimension        {} to {}, shattering rows {:?}",
        dimension.lower(),
        dimension.upper,
        dimension.rows
    );

    // A class that cannot list its members still shows its patterns through its suprema.
    let few = Points::new(2, (0..24).map(|_| stream.uniform()).collect())?;
    let boxes = shattering::list_patterns(&*Boxes.project(&few)?, 100_000)?;
    println!("boxes on 12 points  {} patterns", boxes.columns().len());

    let declared = |n| uniform::from_class(&stumps, n, delta);
    println!("deviation, measured {:.4}", uniform::from_average(&rademacher, delta)?.value());
    println!("deviation, declared {:.4}", declared((rows as u64).try_into()?)?.value());
    println!("rows for 0.05       {}", uniform::sample_size(0.05, declared)?);
    Ok(())
}
