//! Losses, and classes built from other classes.

mod affine;
mod hull;
mod loss;
mod loss_class;

pub use hull::{ConvexHull, StarHull, SymmetricHull, convex_hull, star_hull, symmetric_hull};
pub use loss::Loss;
pub use loss_class::{ExcessLoss, LossClass, excess};

use crate::{Class, Projection, Result, Values};

/// The projection inside a wrapper.
enum Base<'a> {
    Owned(Box<dyn Projection + 'a>),
    Borrowed(&'a dyn Projection),
}

impl<'a> std::ops::Deref for Base<'a> {
    type Target = dyn Projection + 'a;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Owned(base) => &**base,
            Self::Borrowed(base) => *base,
        }
    }
}

/// Lets a wrapper take a borrowed or boxed class, `dyn` or not.
macro_rules! forward_class {
    ($pointer:ty) => {
        impl<X: ?Sized, C: Class<X> + ?Sized> Class<X> for $pointer {
            fn values(&self) -> Values {
                C::values(self)
            }

            fn project<'a>(&'a self, sample: &'a X) -> Result<Box<dyn Projection + 'a>> {
                C::project(self, sample)
            }

            fn vc_dimension(&self) -> Option<u64> {
                C::vc_dimension(self)
            }

            fn ln_growth(&self, n: u64) -> Option<f64> {
                C::ln_growth(self, n)
            }

            fn fat_dimension(&self, scale: f64) -> Option<u64> {
                C::fat_dimension(self, scale)
            }

            fn entropy(&self, scale: f64) -> Option<f64> {
                C::entropy(self, scale)
            }
        }
    };
}

forward_class!(&C);
forward_class!(Box<C>);
