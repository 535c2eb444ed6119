use super::*;
use crate::real::{Kernel, KernelBall, Linear, Monotone, Smooth, Variation};
use crate::simulate::check_class;
use crate::{Class, Range, Result};

#[test]
fn every_real_class_passes_check_class() -> Result<()> {
    let (domain, range, axes) = (Range::SIGNED_UNIT, Range::new(-2.0, 0.5)?, [3.0, 2.0, 2.0]);
    let in_space: [&dyn Class<Points>; 10] = [
        &Linear::ball(1.0, 2.0, 1.0)?,
        &Linear::ball(1.5, 2.0, 2.0)?.with_offset(0.5)?,
        &Linear::ball(2.0, 2.0, 2.0)?,
        &Linear::ball(f64::INFINITY, 2.0, 3.0)?,
        &Linear::ellipsoid(&axes, 2.0)?,
        &Linear::on_ellipsoid(&axes, 1.0)?.with_offset(1.0)?,
        &KernelBall::new(Kernel::gaussian(1.0)?, 2.0)?.with_offset(0.5)?,
        &KernelBall::new(Kernel::laplacian(1.0)?.with_bias(1.0)?, 2.0)?,
        &KernelBall::on_inputs(Kernel::LINEAR, 2.0, 2.0)?,
        &KernelBall::on_inputs(Kernel::polynomial(3, 1.0)?, 2.0, 2.0)?,
    ];
    let on_a_line: [&dyn Class<Points>; 6] = [
        &Monotone::new(range),
        &Smooth::lipschitz(3.0, domain, range)?,
        &Smooth::hoelder(3.0, 0.5, domain, range)?,
        &Variation::total(0.0, range)?,
        &Variation::total(6.0, range)?,
        &Variation::alpha(6.0, 1.5, range)?,
    ];
    for (features, classes) in [(3, &in_space[..]), (1, &on_a_line)] {
        for (index, class) in classes.iter().enumerate() {
            for coarse in [false, true] {
                let points = cube(&mut Stream::new(61, index as u64), 30, features, coarse);
                assert_eq!(check_class(*class, &points, 1), Ok(()), "class {index} on {features} features");
            }
        }
    }
    Ok(())
}
