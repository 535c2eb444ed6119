//! `check_class` catches each way of breaking a class.

use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::simulate::check_class;
use rademacher_classes::{Bracket, Class, Finite, Points, Projection, Result, SignBlock, Stream, Values};

use crate::brute::{dot, grid};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    NoWitness,
    HighBracket,
    OutOfRange,
    LowNorm,
    SplitsTies,
    SettlesEarly,
    WrongBatch,
    WrongEach,
    ShortList,
    WrongSums,
    WrongSignedSums,
    WrongMaxima,
    LowGrowth,
    LowDimension,
}

/// Thresholds, with one flaw.
struct Flawed<'a> {
    flaw: Flaw,
    sound: Box<dyn Projection + 'a>,
}

impl Class<Points> for Flaw {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        let jittered = points.feature(0).zip(0..).map(|(x, row)| x + 1e-6 * f64::from(row));
        let points = match self {
            Self::SplitsTies => Box::leak(Box::new(Points::line(jittered.collect())?)),
            _ => points,
        };
        Ok(Box::new(Flawed { flaw: *self, sound: Thresholds.project(points)? }))
    }

    fn vc_dimension(&self) -> Option<u64> {
        Some(u64::from(*self != Self::LowDimension))
    }

    fn ln_growth(&self, n: u64) -> Option<f64> {
        Thresholds.ln_growth(n - u64::from(*self == Self::LowGrowth))
    }
}

impl Flawed<'_> {
    fn if_has(&self, flaw: Flaw) -> f64 {
        f64::from(self.flaw == flaw)
    }
}

impl Projection for Flawed<'_> {
    fn rows(&self) -> usize {
        self.sound.rows()
    }

    fn values(&self) -> Values {
        Values::BINARY
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let mut member = vec![0.0; self.rows()];
        if self.flaw != Flaw::SettlesEarly || weights[0] > 0.0 {
            self.sound.maximize(weights, Some(&mut member));
        }
        member.iter_mut().for_each(|value| *value *= 1.0 + self.if_has(Flaw::OutOfRange));
        if let Some(witness) = witness.filter(|_| self.flaw != Flaw::NoWitness) {
            witness.copy_from_slice(&member);
        }
        Bracket::exact(dot(weights, &member) + 0.01 * self.if_has(Flaw::HighBracket))
    }

    fn maximize_each(&self, weights: &[f64], out: &mut [Bracket]) {
        self.sound.maximize_each(weights, out);
        out[5].lower += self.if_has(Flaw::WrongEach);
    }

    fn maximize_signs(&self, signs: &SignBlock, out: &mut [Bracket]) {
        self.sound.maximize_signs(signs, out);
        out[signs.draws() - 1].upper -= self.if_has(Flaw::WrongBatch);
    }

    fn largest_norm(&self) -> f64 {
        1.0 - 0.01 * self.if_has(Flaw::LowNorm)
    }

    fn as_finite(&self) -> Option<&dyn Finite> {
        Some(self)
    }
}

impl Finite for Flawed<'_> {
    fn members(&self) -> usize {
        if self.flaw == Flaw::ShortList { 2 } else { self.sound.as_finite().unwrap().members() }
    }

    fn member(&self, index: usize, out: &mut [f64]) {
        self.sound
            .as_finite()
            .unwrap()
            .member(index + usize::from(self.flaw == Flaw::WrongSums && index == 0), out);
    }

    fn sums(&self, weights: &[f64], out: &mut [f64]) {
        let sound = self.sound.as_finite().unwrap();
        let mut all = vec![0.0; sound.members()];
        sound.sums(weights, &mut all);
        out.copy_from_slice(&all[..self.members()]);
    }

    fn signed_sums(&self, signs: &SignBlock, out: &mut [f64]) -> f64 {
        let error = self.sound.as_finite().unwrap().signed_sums(signs, out);
        out[3] += self.if_has(Flaw::WrongSignedSums);
        error
    }

    fn signed_maxima(&self, signs: &SignBlock, band_of: &[u32], bands: usize) -> Option<Vec<f64>> {
        let mut maxima = self.sound.as_finite()?.signed_maxima(signs, band_of, bands)?;
        maxima[3] -= self.if_has(Flaw::WrongMaxima);
        Some(maxima)
    }
}

#[test]
fn check_class_names_each_flaw() {
    let points = grid(30, 1, 11, &mut Stream::new(1, 0));
    assert_eq!(check_class(&Flaw::None, &points, 1), Ok(()));
    for (flaw, words) in [
        (Flaw::NoWitness, "declared value"),
        (Flaw::HighBracket, "witness that attains"),
        (Flaw::OutOfRange, "declared value"),
        (Flaw::LowNorm, "largest norm"),
        (Flaw::SplitsTies, "repeated rows"),
        (Flaw::SettlesEarly, "no member beats"),
        (Flaw::WrongBatch, "block of signs"),
        (Flaw::WrongEach, "batch of weights"),
        (Flaw::ShortList, "listed member"),
        (Flaw::WrongSums, "those of its members"),
        (Flaw::WrongSignedSums, "signed sums"),
        (Flaw::WrongMaxima, "maxima in bands"),
        (Flaw::LowGrowth, "growth function"),
        (Flaw::LowDimension, "VC dimension"),
    ] {
        let message = check_class(&flaw, &points, 1).unwrap_err().to_string();
        assert!(message.contains(words), "{flaw:?}: {message}");
    }
}
