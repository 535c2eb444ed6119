//! The measures of a table, in its own units.

use anyhow::Result;
use rademacher_classes::Table;
use rademacher_complexity::cover::{Count, Curve, Norm};
use rademacher_complexity::{averages, shattering};
use rademacher_concentration::Delta;
use rademacher_localization::RStar;
use serde::Serialize;

use super::{GAUSSIAN_DRAWS, Settings};

/// A covering curve stops at the scale where this many values have been compared.
const COVER_WORK: f64 = 5e10;

/// An average over random weights, with no absolute value and no centring.
#[derive(Serialize)]
pub(super) struct Average {
    pub(super) estimate: f64,
    pub(super) standard_error: f64,
    pub(super) upper: f64,
    pub(super) draws: u64,
}

impl Average {
    pub(super) fn new(average: &averages::Average, delta: Delta) -> Self {
        Self {
            estimate: average.estimate().value,
            standard_error: average.estimate().standard_error.unwrap_or(0.0),
            upper: average.upper(delta).value(),
            draws: average.draws().map_or(0, |draws| draws.get()),
        }
    }
}

pub(super) fn gaussian(table: &Table, settings: &Settings) -> Result<Average> {
    settings.announce("Gaussian average");
    Ok(Average::new(
        &averages::gaussian(table, settings.draws.min(GAUSSIAN_DRAWS), settings.seed)?,
        settings.delta,
    ))
}

/// A bracket around a dimension on the sample, with the shattered rows that prove its lower end.
#[derive(Serialize)]
pub(super) struct Dimension {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) scale: Option<f64>,
    pub(super) lower: usize,
    pub(super) upper: usize,
    shattered_rows: Vec<usize>,
}

/// The VC dimension of a 0/1 table, or else, if `fat`, the fat-shattering dimension at three scales.
pub(super) fn dimensions(
    table: &Table,
    fat: bool,
    settings: &Settings,
) -> Result<(Option<Dimension>, Vec<Dimension>)> {
    settings.announce("shattering");
    let describe = |scale, found: shattering::Dimension| Dimension {
        scale,
        lower: found.lower(),
        upper: found.upper,
        shattered_rows: found.rows,
    };
    if table.columns().iter().all(|column| column.bits().is_some()) {
        return Ok((
            Some(describe(None, shattering::vc_dimension(table, shattering::DEFAULT_BUDGET / 4)?)),
            Vec::new(),
        ));
    }
    let at = |parts: f64| {
        let scale = table.range().width() / parts;
        Ok(describe(Some(scale), shattering::fat_dimension(table, scale, shattering::DEFAULT_BUDGET / 8)?))
    };
    Ok((None, [4.0, 10.0, 40.0].into_iter().filter(|_| fat).map(at).collect::<Result<_>>()?))
}

/// The covering numbers in one norm, at scales that fall by a factor of √2.
#[derive(Serialize)]
pub(super) struct Cover {
    pub(super) norm: &'static str,
    pub(super) curve: Vec<Covering>,
}

#[derive(Serialize)]
pub(super) struct Covering {
    pub(super) scale: f64,
    #[serde(flatten)]
    pub(super) count: Count,
}

pub(super) fn covers(table: &Table, settings: &Settings) -> Result<Vec<Cover>> {
    settings.announce("covers");
    let centres = (COVER_WORK / (table.rows() * table.columns().len()) as f64).max(16.0) as usize;
    let cover = |(name, norm)| {
        let curve = Curve::partial(table, norm, centres)?;
        let at = |step: i32| {
            let scale = table.range().width()
                * 0.5_f64.powi(step / 2)
                * if step % 2 == 0 { 1.0 } else { 0.5_f64.sqrt() };
            Ok(Covering { scale, count: curve.covering(scale)? })
        };
        Ok(Cover { norm: name, curve: (0..=16).map(at).collect::<Result<_>>()? })
    };
    [("L1", Norm::L1), ("L2", Norm::L2), ("Linf", Norm::Infinity)].into_iter().map(cover).collect()
}

/// RSTAR's curve. Its levels are true mean losses, counted from the best end of the range.
#[derive(Serialize)]
pub(super) struct Local {
    pub(super) fixed_point: Option<f64>,
    pub(super) curve: Vec<Level>,
}

#[derive(Serialize)]
pub(super) struct Level {
    pub(super) level: f64,
    pub(super) local_average: f64,
    pub(super) lambda: f64,
}

impl Local {
    pub(super) fn new(rstar: &RStar) -> Self {
        let levels = rstar.levels().iter();
        let curve = levels
            .map(|level| Level { level: level.r, local_average: level.local_average, lambda: level.lambda })
            .collect();
        Self { fixed_point: rstar.fixed_point(), curve }
    }
}
