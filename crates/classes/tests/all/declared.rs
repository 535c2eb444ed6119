//! What derived classes declare, against its formula.

use approx::assert_relative_eq;
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::compose::{LossClass, StarHull};
use rademacher_classes::real::Linear;
use rademacher_classes::{Class, Points, Projection, Range, Result, Values};

/// Declares these values, and the entropy 1/u.
struct Declared(Values);

impl Class<Points> for Declared {
    fn values(&self) -> Values {
        self.0
    }

    fn project<'a>(&'a self, sample: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Thresholds.project(sample)
    }

    fn entropy(&self, scale: f64) -> Option<f64> {
        Some(scale.recip())
    }
}

#[test]
fn a_star_hull_pays_for_its_factor_and_the_zero_one_loss_for_nothing() -> Result<()> {
    let star = StarHull(Declared(Values::Within(Range::new(-1.0, 3.0)?)));
    for (scale, factors) in [(0.4, 8.0_f64), (2.0, 2.0), (7.0, 1.0)] {
        assert_relative_eq!(star.entropy(scale).unwrap(), 2.0 / scale + factors.ln(), max_relative = 1e-12);
    }
    assert_eq!(LossClass::zero_one(Declared(Values::BINARY))?.entropy(0.25), Some(4.0));
    Ok(())
}

#[test]
fn an_offset_is_one_more_parameter() -> Result<()> {
    let plain = Linear::ellipsoid(&[1.0; 3], 1.0)?;
    assert_eq!(plain.fat_dimension(1e-3), Some(3));
    assert_eq!(plain.with_offset(1.0)?.fat_dimension(1e-3), Some(4));
    Ok(())
}
