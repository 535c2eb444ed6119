//! Lays a chart out and draws it.

use plotters::coord::{CoordTranslate, Shift};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::axis::Scale;
use crate::{Chart, Mark, Point};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Pixel = (i32, i32);

/// The backend rounds to whole units, so there are several to a pixel.
const UNIT: i32 = 4;
/// The height of a line of the legend, in pixels.
const LEGEND_LINE: i32 = 19;
/// The colours of Okabe and Ito (2008), less the yellow that fades on white, and a grey.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(0, 0, 0),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(128, 128, 128),
];

fn font(pixels: i32) -> TextStyle<'static> {
    // The backend divides a font's size by this.
    ("sans-serif", f64::from(pixels * UNIT) * 1.24).into_font().color(&RGBColor(30, 30, 30))
}

pub(crate) fn svg(chart: &Chart) -> Result<String> {
    let places = |point: Point| (chart.x.place(point.x), chart.y.place(point.y));
    let shown = || {
        chart
            .data()
            .map(|(_, point)| point)
            .filter(|&point| places(point).0.is_finite() && places(point).1.is_finite())
    };
    let heights = shown().flat_map(|point| point.bar.into_iter().flatten().chain([point.y]));
    let x = chart.x.fit(shown().map(|point| places(point).0)).ok_or("it has no point to show")?;
    let y = chart.y.fit(heights.map(|height| chart.y.place(height))).ok_or("it has no point to show")?;

    let width = chart.width as i32;
    let longest = chart.series.iter().map(|series| series.name.chars().count()).max().unwrap_or(0) as i32;
    let across = ((width - 30) / (50 + 8 * longest)).clamp(1, 3);
    let plot_height = 60 + width / 2;
    let height = plot_height + 8 + LEGEND_LINE * ((chart.series.len() as i32 + across - 1) / across);

    let mut text = String::new();
    let canvas = SVGBackend::with_string(&mut text, ((width * UNIT) as u32, (height * UNIT) as u32))
        .into_drawing_area();
    canvas.fill(&WHITE)?;
    let to_pixel = frame(&canvas.split_vertically(plot_height * UNIT).0, chart, x, y)?;
    for (index, series) in chart.series.iter().enumerate() {
        let pen = Pen { canvas: &canvas, index, mark: series.mark };
        let points: Vec<(f64, f64)> = series.points.iter().map(|&point| places(point)).collect();
        for run in visible_runs(&points, x, y) {
            pen.line(run.into_iter().map(&to_pixel).collect())?;
        }
        for (point, &place) in
            series.points.iter().zip(&points).filter(|(_, place)| x.shows(place.0) && y.shows(place.1))
        {
            if let Some(ends) = point.bar {
                // `max` sends an end that a log axis cannot show to the bottom.
                pen.bar(ends.map(|end| to_pixel((place.0, chart.y.place(end).max(y.low).min(y.high)))))?;
            }
            pen.marker(to_pixel(place))?;
        }
        let (column, line) = (index as i32 % across, index as i32 / across);
        pen.key(
            &series.name,
            ((24 + column * (width - 30) / across) * UNIT, (plot_height + 10 + line * LEGEND_LINE) * UNIT),
        )?;
    }
    canvas.present()?;
    drop(canvas);
    let size = |unit: i32| format!("width=\"{}\" height=\"{}\"", width * unit, height * unit);
    Ok(text.replacen(&size(UNIT), &size(1), 1))
}

/// Draws the axes and the grid, and returns the map from positions to the canvas.
fn frame(area: &Canvas, chart: &Chart, x: Scale, y: Scale) -> Result<impl Fn((f64, f64)) -> Pixel + use<>> {
    let mut plot = ChartBuilder::on(area)
        .margin(8 * UNIT)
        .margin_right(24 * UNIT)
        .x_label_area_size(46 * UNIT)
        .y_label_area_size(80 * UNIT)
        .build_cartesian_2d(x, y)?;
    plot.configure_mesh()
        .x_desc(&chart.x.label)
        .y_desc(&chart.y.label)
        .x_labels(chart.width as usize / 70)
        .y_labels(9)
        .label_style(font(12))
        .axis_desc_style(font(14))
        .set_all_tick_mark_size(4 * UNIT)
        .axis_style(RGBColor(90, 90, 90).stroke_width(UNIT as u32))
        .bold_line_style(RGBColor(232, 232, 232).stroke_width(UNIT as u32))
        .draw()?;
    let coordinates = plot.as_coord_spec().clone();
    Ok(move |place| coordinates.translate(&place))
}

/// The parts of a line that lie inside both scales, cut at their edges.
fn visible_runs(points: &[(f64, f64)], x: Scale, y: Scale) -> Vec<Vec<(f64, f64)>> {
    let mut runs: Vec<Vec<(f64, f64)>> = Vec::new();
    for pair in points.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (scale, from, to) in [(x, from.0, to.0), (y, from.1, to.1)] {
            let (low, high) = ((scale.low - from) / (to - from), (scale.high - from) / (to - from));
            (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
        }
        if enter > leave || !(from.0 + from.1 + to.0 + to.1).is_finite() {
            continue;
        }
        let at = |share: f64| {
            if share == 1.0 {
                to
            } else {
                (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
            }
        };
        match runs.last_mut() {
            Some(run) if run.last() == Some(&at(enter)) => run.push(at(leave)),
            _ => runs.push(vec![at(enter), at(leave)]),
        }
    }
    runs
}

/// Draws in the colour, stroke and marker of one series.
struct Pen<'a, 'b> {
    canvas: &'a Canvas<'b>,
    index: usize,
    mark: Mark,
}

impl Pen<'_, '_> {
    fn stroke(&self, width: i32) -> ShapeStyle {
        COLOURS[self.index % COLOURS.len()].stroke_width(width as u32)
    }

    fn line(&self, path: Vec<Pixel>) -> Result<()> {
        let style = self.stroke(2 * UNIT - 1);
        match self.mark {
            Mark::Points => {}
            Mark::Dashed => self.canvas.draw(&plotters::element::DashedPathElement::new(
                path,
                6 * UNIT,
                4 * UNIT,
                style,
            ))?,
            Mark::Line | Mark::Joined => self.canvas.draw(&PathElement::new(path, style))?,
        }
        Ok(())
    }

    fn bar(&self, ends: [Pixel; 2]) -> Result<()> {
        Ok(self.canvas.draw(&PathElement::new(ends, self.stroke(UNIT)))?)
    }

    fn marker(&self, (x, y): Pixel) -> Result<()> {
        let (size, style) = (3 * UNIT, self.stroke(UNIT).filled());
        match (self.mark, self.index % 4) {
            (Mark::Line | Mark::Dashed, _) => {}
            (_, 0) => self.canvas.draw(&Circle::new((x, y), size, style))?,
            (_, 1) => self.canvas.draw(&TriangleMarker::new((x, y), size + UNIT, style))?,
            (_, 2) => {
                self.canvas.draw(&Rectangle::new([(x - size, y - size), (x + size, y + size)], style))?
            }
            _ => self.canvas.draw(&Cross::new((x, y), size, self.stroke(2 * UNIT - 2)))?,
        }
        Ok(())
    }

    /// One entry of the legend.
    fn key(&self, name: &str, (x, y): Pixel) -> Result<()> {
        self.line(vec![(x, y), (x + 26 * UNIT, y)])?;
        self.marker((x + 13 * UNIT, y))?;
        Ok(self.canvas.draw(&Text::new(
            name,
            (x + 33 * UNIT, y),
            font(13).pos(Pos::new(HPos::Left, VPos::Center)),
        ))?)
    }
}
