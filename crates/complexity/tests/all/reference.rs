//! The high-precision values that are kept with the concentration crate.

use approx::assert_relative_eq;
use rademacher_classes::ln_sauer_sum;
use rademacher_complexity::ellipsoid::{self, Decay};
use rademacher_complexity::entropy::{Chain, Entropy};
use rademacher_complexity::{Result, links};
use serde_json::Value;

use crate::common::size;

/// The inputs and the value of every row of one quantity.
fn rows(quantity: &str) -> Vec<(Value, f64)> {
    let file: Value =
        serde_json::from_str(include_str!("../../../concentration/tests/reference/bounds.json")).unwrap();
    let value = |row: &Value| {
        row["value"].as_f64().unwrap_or_else(|| row["value"].as_str().unwrap().parse().unwrap())
    };
    let rows = file["values"].as_array().unwrap().iter().filter(|row| row["quantity"] == quantity);
    let rows: Vec<_> = rows.map(|row| (row["inputs"].clone(), value(row))).collect();
    assert!(rows.len() >= 3);
    rows
}

fn reals<const N: usize>(inputs: &Value, names: [&str; N]) -> [f64; N] {
    names.map(|name| inputs[name].as_f64().unwrap())
}

fn list(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

fn axes(axes: &Value) -> Result<Decay> {
    if axes["kind"] == "list" {
        return Decay::list(&list(&axes["a"]));
    }
    let [gamma, p] = reals(axes, ["gamma", "p"]);
    if axes["kind"] == "power" { Decay::power(gamma, p) } else { Decay::exponential(1.0, gamma, p) }
}

#[test]
fn sauer_sums_match() {
    for (inputs, value) in rows("ln_sauer_sum") {
        let [n, d] = reals(&inputs, ["n", "d"]);
        assert!((value..=value * (1.0 + 1e-13)).contains(&ln_sauer_sum(n as u64, d as u64)), "{inputs}");
    }
}

#[test]
fn ellipsoids_match() -> Result<()> {
    for (inputs, value) in rows("ellipsoid_fat_bound") {
        assert_eq!(
            ellipsoid::fat_dimension(&axes(&inputs["axes"])?, reals(&inputs, ["eps"])[0])?,
            value as u64
        );
    }
    for (inputs, value) in rows("ellipsoid_entropy") {
        let ours = ellipsoid::entropy(&axes(&inputs["axes"])?).at(reals(&inputs, ["u"])[0]);
        assert!((value..=value * (1.0 + 1e-9)).contains(&ours), "{inputs}");
    }
    Ok(())
}

#[test]
fn the_vc_constant_is_met_and_barely_improved() -> Result<()> {
    for (inputs, value) in rows("vc_chaining_constant") {
        let (d, n) = (reals(&inputs, ["d"])[0], 1 << 60);
        let chained = Chain::new(&Entropy::vc(d as u64), size(n), 0.5)?.average(0.5);
        assert!((0.95 * value..=value).contains(&(chained * (n as f64 / d).sqrt())), "{inputs}");
        assert!(links::vc_average(size(n), d as u64) <= chained * (1.0 + 1e-13));
    }
    Ok(())
}

#[test]
fn the_local_bound_matches_on_the_same_scales() -> Result<()> {
    for (inputs, value) in rows("local_rademacher_bound") {
        let [gamma, p, n, tau2, first, rho, m] =
            reals(&inputs, ["gamma", "p", "n", "tau2", "u1", "rho", "m"]);
        // The first weight and the rest of the chain, on any subset of the scales of the reference.
        let chain = |subset: u32| {
            let u: Vec<f64> =
                (0..m as i32).filter(|j| subset >> j & 1 == 1).map(|j| first * rho.powi(j)).collect();
            let w = |u: f64| (2.0 * gamma * u.powf(-p) / n).sqrt();
            (w(u[0]), u[u.len() - 1] + u.windows(2).map(|u| (u[0] + u[1]) * w(u[1])).sum::<f64>())
        };
        let local =
            |(a, c): (f64, f64), m: f64| c + 2.0 * m * a * a + a * (tau2 + 4.0 * m * (c + m * a * a)).sqrt();
        let all = (1 << m as u32) - 1;
        assert_relative_eq!(local(chain(all), 1.0), value, max_relative = 1e-13);
        // With an entropy known only at those scales, which this magnitude puts on its grid, a
        // chain must find the best subset.
        let (magnitude, known) =
            (16.0 * first, |u: f64| (0..m as i32).any(|j| (u / (first * rho.powi(j)) - 1.0).abs() < 1e-9));
        let sparse = Entropy::covering(|u| if known(u) { gamma * u.powf(-p) } else { f64::INFINITY });
        let ours = Chain::new(&sparse, size(n as usize), magnitude)?;
        let best =
            |bound: &dyn Fn((f64, f64)) -> f64| (1..=all).map(chain).map(bound).fold(f64::INFINITY, f64::min);
        assert_relative_eq!(ours.average(1.0), best(&|(a, c)| a + c), max_relative = 1e-12);
        assert_relative_eq!(
            ours.local_rademacher(tau2),
            best(&|chain| local(chain, magnitude)),
            max_relative = 1e-12
        );
        let ours = Chain::new(&Entropy::polynomial(gamma, p)?, size(n as usize), 1.0)?.local_rademacher(tau2);
        assert!((0.9 * value..=value).contains(&ours), "{inputs}: {ours}");
    }
    Ok(())
}

#[test]
fn the_local_kernel_bound_is_the_least_over_its_parameter() -> Result<()> {
    for (inputs, value) in rows("kernel_local_bound") {
        let ([n, r, radius, t], eigenvalues) =
            (reals(&inputs, ["n", "r", "radius", "t"]), list(&inputs["eigenvalues"]));
        let at = |t: f64| {
            (eigenvalues.iter().map(|l| l / (t * l / r + (1.0 - t) / (radius * radius))).sum::<f64>() / n)
                .sqrt()
        };
        assert_relative_eq!(at(t), value, max_relative = 1e-13);
        let least = (0..=100_000).map(|step| at(f64::from(step) / 1e5)).fold(f64::INFINITY, f64::min);
        let ours =
            ellipsoid::kernel_local_rademacher_abs(&Decay::list(&eigenvalues)?, size(n as usize), r, radius)?;
        assert_relative_eq!(ours, least, max_relative = 1e-8);
    }
    Ok(())
}
