//! High-precision values. `cargo test reference -- --nocapture` prints the worst errors.

use std::collections::BTreeMap;

use rademacher_concentration::{
    Delta, Inequality, Range, Result, bentkus, binomial, hypergeometric, kl, self_bounding, talagrand,
};
use serde_json::Value;

use crate::laws::{delta, size};

#[derive(Clone, Copy, PartialEq)]
enum Rounded {
    Up,
    Down,
    Nearest,
}

/// The worst relative error of each quantity.
#[derive(Default)]
struct Errors(BTreeMap<String, f64>);

impl Errors {
    fn check(&mut self, row: &Value, field: &str, ours: f64, rounded: Rounded) {
        let exact: f64 = row[field].as_str().unwrap().parse().unwrap();
        let error = if ours == exact { 0.0 } else { (ours - exact).abs() / exact.abs().max(1e-290) };
        assert!(error <= 1e-9, "{ours} for {row}");
        assert!(rounded != Rounded::Up || ours >= exact, "{ours} is below {row}");
        assert!(rounded != Rounded::Down || ours <= exact, "{ours} is above {row}");
        let worst = self.0.entry(row["quantity"].as_str().unwrap().to_owned()).or_default();
        *worst = worst.max(error);
    }
}

fn compare(file: &str) -> Result<Errors> {
    use Rounded::{Down, Nearest, Up};
    let file: Value = serde_json::from_str(file).unwrap();
    let mut errors = Errors::default();
    for row in file["values"].as_array().unwrap() {
        let real = |name: &str| row["inputs"][name].as_f64().unwrap();
        let whole = |name: &str| row["inputs"][name].as_u64().unwrap();
        let (n, level) = (|| size(whole("n")), || delta(real("delta")));
        let with_variance = |make: fn(f64, f64) -> Result<Inequality>| make(real("variance"), real("b"));
        let tail = |make| with_variance(make)?.ln_tail(n(), real("t"));
        let radius = |make| with_variance(make).map(|bound| bound.radius(n(), level()));
        let (ours, rounded) = match row["quantity"].as_str().unwrap() {
            "ln_binomial_cdf" => (binomial::ln_cdf(whole("n"), whole("k"), real("p"))?, Nearest),
            "ln_binomial_sf" => (binomial::ln_sf(whole("n"), whole("k"), real("p"))?, Nearest),
            "ln_hypergeometric_cdf" => {
                (hypergeometric::ln_cdf(whole("n"), whole("rest"), whole("marked"), whole("k"))?, Nearest)
            }
            "clopper_pearson_upper" => {
                (binomial::clopper_pearson_upper(n(), whole("k"), level())?.value(), Up)
            }
            "clopper_pearson_lower" => {
                (binomial::clopper_pearson_lower(n(), whole("k"), level())?.value(), Down)
            }
            "limit" => {
                let level = Delta::from_ln(real("ln_delta"))?;
                let mirror = binomial::clopper_pearson_lower(n(), whole("n") - whole("k"), level)?;
                errors.check(row, "one_minus_value", mirror.value(), Down);
                (binomial::clopper_pearson_upper(n(), whole("k"), level)?.value(), Up)
            }
            "kl_inverse_upper" => (kl::inverse_upper(real("q"), real("c"))?, Up),
            "kl_inverse_lower" => (kl::inverse_lower(real("q"), real("c"))?, Down),
            "ln_bennett_tail" => (tail(Inequality::bennett)?, Up),
            "ln_bernstein_tail" => (tail(Inequality::bernstein)?, Up),
            "ln_bentkus_variance_tail" => (tail(Inequality::bentkus_variance)?, Up),
            // The references are not clipped to the largest possible deviation, and ours are.
            "bennett_radius" | "empirical_bernstein_radius" if whole("n") <= 10 => {
                let ours = match row["inputs"]["sample_variance"].as_f64() {
                    Some(variance) => {
                        Inequality::empirical_bernstein(variance, Range::UNIT)?.radius(n(), level())
                    }
                    None => radius(Inequality::bennett)?,
                };
                assert!(row["value"].as_str().unwrap().parse::<f64>().unwrap() > 1.0);
                assert!(ours.is_vacuous() && ours.value() == 1.0);
                continue;
            }
            "bennett_radius" => (radius(Inequality::bennett)?.value(), Up),
            "bernstein_radius" => (radius(Inequality::bernstein)?.value(), Up),
            "bentkus_variance_radius" => (radius(Inequality::bentkus_variance)?.value(), Up),
            "empirical_bernstein_radius" => {
                let bound = Inequality::empirical_bernstein(real("sample_variance"), Range::UNIT)?;
                (bound.radius(n(), level()).value(), Up)
            }
            "ln_bentkus_tail" => (bentkus::ln_cdf(n(), real("sum"), real("mu"))?, Up),
            "bentkus_upper" => (bentkus::mean_upper(n(), real("sum"), level())?.value(), Up),
            "bousquet_upper" => {
                (talagrand::upper(n(), real("mean"), real("variance"), real("b"), level()), Up)
            }
            "rademacher_from_empirical" => {
                (self_bounding::rademacher_mean_upper(n(), real("empirical"), real("width"), level()), Up)
            }
            _ => continue,
        };
        errors.check(row, "value", ours, rounded);
    }
    errors.0.iter().for_each(|(quantity, error)| println!("{quantity}: {error:.1e}"));
    Ok(errors)
}

#[test]
fn reference_values_are_met_from_the_safe_side() -> Result<()> {
    assert_eq!(compare(include_str!("../reference/bounds.json"))?.0.len(), 17);
    Ok(())
}

#[test]
fn extreme_reference_values_are_met_from_the_safe_side() -> Result<()> {
    assert_eq!(compare(include_str!("../reference/extremes.json"))?.0.len(), 3);
    Ok(())
}
