//! Orders of growth. Their constants are unknown, so they are not bounds. For numbers, see
//! [`entropy`](crate::entropy) and [`uniform`](crate::uniform).

use rademacher_concentration::{Rate, check};

use crate::Result;

/// The Lp entropy at radius u, for finite p, of a bounded class whose fat-shattering dimension is of
/// order u^−`p` (Philips 2005, Theorem 2.27, after Mendelson and Vershynin).
///
/// # Errors
/// Unless `p` is above 0.
pub fn entropy_from_fat(p: f64) -> Result<Rate> {
    let exponent = check::positive("p", p)?;
    Ok(Rate { variable: "1/u", exponent, log_exponent: 1.0, source: "Philips (2005), Theorem 2.27" })
}

/// The Rademacher average of a bounded class whose fat-shattering dimension is of order u^−`p`. It
/// tends to 0 for every p, so every such class is uniformly Glivenko–Cantelli (Philips 2005,
/// Theorems 2.31 and 2.32).
///
/// # Errors
/// Unless `p` is above 0.
///
/// ```
/// # use rademacher_complexity::rates::rademacher_from_fat;
/// assert_eq!(rademacher_from_fat(4.0)?.to_string(), "of order (n)^-0.25 ln(n)^0.25");
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn rademacher_from_fat(p: f64) -> Result<Rate> {
    let (exponent, log_exponent) = match check::positive("p", p)? {
        ..2.0 => (-0.5, 0.0),
        2.0 => (-0.5, 1.5),
        _ => (-1.0 / p, 1.0 / p),
    };
    Ok(Rate { variable: "n", exponent, log_exponent, source: "Philips (2005), Theorem 2.31" })
}

/// The rows that empirical minimisation needs for excess risk eps, in a bounded class whose
/// fat-shattering dimension is of order u^−`p`. The class is convex or holds the target.
///
/// Functions on d dimensions with Hölder exponent a have p = d/a, and functions of bounded
/// α-variation have p = α (Mendelson 2002, Theorem 5.1 and Examples 5.7 and 5.9).
///
/// # Errors
/// Unless `0 < p < 2`.
pub fn sample_size_from_fat(p: f64) -> Result<Rate> {
    check::parameter("p", p, p > 0.0 && p < 2.0, "strictly between 0 and 2")?;
    Ok(Rate {
        variable: "1/eps",
        exponent: 1.0 + p / 2.0,
        log_exponent: 2.0,
        source: "Mendelson (2002), Theorem 5.1",
    })
}

/// The entropy of the convex hull of a class of this VC dimension (Mendelson 2002, Theorem 5.2,
/// with d + 1 for the printed d + 2).
#[must_use]
pub fn convex_hull_entropy(dimension: u64) -> Rate {
    let exponent = 2.0 * dimension as f64 / (dimension as f64 + 1.0);
    Rate {
        variable: "1/u",
        exponent,
        log_exponent: 0.0,
        source: "van der Vaart and Wellner (1996), Theorem 2.6.9",
    }
}

/// The rows that empirical minimisation needs for excess risk eps in that convex hull.
#[must_use]
pub fn convex_hull_sample_size(dimension: u64) -> Rate {
    let exponent = 1.0 + convex_hull_entropy(dimension).exponent / 2.0;
    Rate {
        variable: "1/eps",
        exponent,
        log_exponent: 0.0,
        source: "Mendelson (2002), Corollary 5.3, corrected",
    }
}
