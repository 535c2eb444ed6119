#![doc = include_str!("../README.md")]

mod axis;
mod draw;

pub use axis::Axis;

/// Why a chart could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw the chart: {0}")]
pub struct Error(String);

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Line,
    Dashed,
    Points,
    Joined,
}

/// One point, with the ends of its error bar if it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Across.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// The low and the high end of the error bar.
    pub bar: Option<[f64; 2]>,
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y, bar: None }
    }
}

impl From<(f64, f64, [f64; 2])> for Point {
    fn from((x, y, bar): (f64, f64, [f64; 2])) -> Self {
        Self { x, y, bar: Some(bar) }
    }
}

#[derive(Clone, Debug)]
struct Series {
    name: String,
    mark: Mark,
    points: Vec<Point>,
}

/// A plot of several named series against two axes.
///
/// A point that an axis cannot show, such as 0 on a log axis, is left out and breaks its line.
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart {
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    width: u32,
}

impl Chart {
    /// An empty chart, 640 pixels wide.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, series: Vec::new(), width: 640 }
    }

    /// Lays the chart out for a phone: 380 pixels wide, with text of the same size.
    pub fn narrow(self) -> Self {
        Self { width: 380, ..self }
    }

    fn with(mut self, mark: Mark, name: String, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        self.series.push(Series { name, mark, points: points.into_iter().map(Into::into).collect() });
        self
    }

    /// Adds a solid line.
    pub fn line(self, name: impl Into<String>, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        self.with(Mark::Line, name.into(), points)
    }

    /// Adds a dashed line.
    pub fn dashed(self, name: impl Into<String>, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        self.with(Mark::Dashed, name.into(), points)
    }

    /// Adds markers.
    pub fn points(self, name: impl Into<String>, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        self.with(Mark::Points, name.into(), points)
    }

    /// Adds markers joined by a line.
    pub fn joined(self, name: impl Into<String>, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        self.with(Mark::Joined, name.into(), points)
    }

    /// The labels of the two axes.
    #[must_use]
    pub fn labels(&self) -> [&str; 2] {
        [&self.x.label, &self.y.label]
    }

    /// Every point with the name of its series, in the order given.
    pub fn data(&self) -> impl Iterator<Item = (&str, Point)> {
        self.series.iter().flat_map(|series| series.points.iter().map(|&point| (series.name.as_str(), point)))
    }

    /// The chart as a self-contained SVG element. The same chart gives the same bytes.
    ///
    /// # Errors
    /// If no point can be shown.
    pub fn svg(&self) -> Result<String, Error> {
        draw::svg(self).map_err(|error| Error(error.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_that_cannot_be_shown_are_left_out() {
        let chart = || Chart::new(Axis::linear("x"), Axis::log("y"));
        assert!(chart().line("none", [(0.0, 0.0), (f64::NAN, 1.0)]).svg().is_err());
        let clean = chart().points("a", [(1.0, 2.0), (2.0, 2.0)]).svg().unwrap();
        assert_eq!(chart().points("a", [(1.0, 2.0), (1.5, f64::INFINITY), (2.0, 2.0)]).svg().unwrap(), clean);
    }
}
