//! A new class in one file: the balls about the origin, in any dimension.

use rademacher_classes::simulate::check_class;
use rademacher_classes::{Bracket, Class, Points, Projection, Result, Values};

pub(crate) struct Discs;

/// The squared length of each point, with its row, from the shortest up.
struct Sorted(Vec<(f64, usize)>);

impl Class<Points> for Discs {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        let lengths = points.iter().map(|point| point.iter().map(|x| x * x).sum());
        let mut rows: Vec<(f64, usize)> = lengths.zip(0..).collect();
        rows.sort_by(|left, right| left.0.total_cmp(&right.0));
        Ok(Box::new(Sorted(rows)))
    }

    fn vc_dimension(&self) -> Option<u64> {
        Some(1)
    }
}

impl Projection for Sorted {
    fn rows(&self) -> usize {
        self.0.len()
    }

    fn values(&self) -> Values {
        Values::BINARY
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let (mut sum, mut best, mut reach) = (0.0, 0.0, -1.0);
        // Points of one length enter the disc together.
        for ring in self.0.chunk_by(|left, right| left.0 == right.0) {
            sum += ring.iter().map(|&(_, row)| weights[row]).sum::<f64>();
            if sum > best {
                (best, reach) = (sum, ring[0].0);
            }
        }
        if let Some(witness) = witness {
            self.0.iter().for_each(|&(length, row)| witness[row] = f64::from(length <= reach));
        }
        Bracket::exact(best)
    }
}

pub(crate) fn main() -> Result<()> {
    let points = Points::new(2, (0..60).map(|index| f64::from(index * index % 11)).collect())?;
    check_class(&Discs, &points, 1)?;
    println!("The discs pass every check.");
    Ok(())
}
