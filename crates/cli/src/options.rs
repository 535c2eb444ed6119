//! Kinds of argument that several commands take.

use rademacher_concentration::Delta;

/// The probability with which a statement holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Confidence {
    pub(crate) value: f64,
    pub(crate) delta: Delta,
}

impl std::str::FromStr for Confidence {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // Below one half it is far more likely a failure probability, given by mistake.
        const REMEDY: &str = "give a probability from 0.5 up to but not including 1, such as 0.95 or 95%";
        let value = share(text).ok().filter(|&value| value >= 0.5).ok_or(REMEDY)?;
        Ok(Self { value, delta: Delta::new(1.0 - value).map_err(|_| REMEDY)? })
    }
}

impl std::fmt::Display for Confidence {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}%", (self.value * 1e15).round() / 1e13)
    }
}

/// Parses a finite number.
pub(crate) fn number(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .ok_or("give a finite number, such as 0.7")
}

/// Parses a finite number, or a percentage as a share of 1.
fn share(text: &str) -> Result<f64, &'static str> {
    text.strip_suffix('%').map_or_else(|| number(text), |percent| number(&format!("{}e-2", percent.trim())))
}
