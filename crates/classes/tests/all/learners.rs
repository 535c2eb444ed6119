//! Boosting, the condensed nearest neighbour, and what predictors say of themselves.

use approx::assert_abs_diff_eq;
use rademacher_classes::combinatorial::{
    Argmax, Boosting, Boxes, CondensedNeighbour, Describe, Erm, HalfPlanes, Intervals, NearestNeighbour,
    Stumps, Thresholds, Trees,
};
use rademacher_classes::compose::Loss;
use rademacher_classes::{Labelled, Learner, Points, Predictor, Result, Sample, Stream};

use crate::brute::{coin_labels, grid, normals};

fn on_a_line(inputs: &[f64], labels: &[f64]) -> Result<Labelled> {
    Labelled::new(Points::line(inputs.to_vec())?, labels.to_vec())
}

#[test]
fn boosting_has_the_weights_of_adaboost() -> Result<()> {
    // The weighted errors of the first three rounds are 1/3, 1/4 and 1/6.
    let vote = Boosting::new(3)?.fit(&on_a_line(&[1.0, 2.0, 3.0], &[0.0, 1.0, 0.0])?)?;
    assert_eq!(vote.rounds(), 3);
    for (&(weight, _), odds) in vote.terms().iter().zip([2.0_f64, 3.0, 5.0]) {
        assert_abs_diff_eq!(weight, odds.ln() / 30.0_f64.ln(), epsilon = 1e-12);
    }
    Ok(())
}

#[test]
fn boosting_fits_an_additive_rule_with_positive_margins() -> Result<()> {
    let points = grid(400, 3, 7, &mut Stream::new(1, 0));
    let labels = points.iter().map(|point| f64::from(point[0] + point[1] > point[2].abs())).collect();
    let sample = Labelled::new(points, labels)?;
    let vote = Boosting::new(2_000)?.fit(&sample)?;
    assert!(vote.margins(&sample)?.iter().all(|&margin| 0.0 < margin && margin <= 1.0));
    assert_eq!(Loss::ZERO_ONE.mean(&vote, &sample)?, 0.0);
    Ok(())
}

#[test]
fn boosting_stops_at_a_perfect_or_a_useless_stump() -> Result<()> {
    for (inputs, labels, margins) in
        [([1.0, 2.0], [0.0, 1.0], 2.0), ([1.0, 2.0], [1.0, 1.0], 2.0), ([1.0, 1.0], [0.0, 1.0], 0.0)]
    {
        let sample = on_a_line(&inputs, &labels)?;
        let vote = Boosting::new(50)?.fit(&sample)?;
        assert_eq!((vote.rounds(), vote.margins(&sample)?.iter().sum()), (1, margins));
    }
    Ok(())
}

fn nearest_label(sample: &Labelled, kept: &[usize], point: &[f64]) -> Option<f64> {
    let distance =
        |row| sample.points().row(row).iter().zip(point).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
    let nearest = kept.iter().map(|&row| (distance(row), sample.labels()[row]));
    nearest.min_by(|left, right| left.partial_cmp(right).unwrap()).map(|(_, label)| label)
}

#[test]
fn condensing_keeps_the_rows_of_harts_rule() -> Result<()> {
    let stream = &mut Stream::new(4, 0);
    let sample = coin_labels(Points::new(3, normals(1_800, stream))?, stream);
    let mut kept = Vec::new();
    for row in (0..20).flat_map(|_| 0..sample.rows()) {
        if nearest_label(&sample, &kept, sample.points().row(row)) != Some(sample.labels()[row]) {
            kept.push(row);
        }
    }
    kept.sort_unstable();
    assert_eq!(CondensedNeighbour.fit(&sample)?.kept(), kept);
    Ok(())
}

#[test]
fn the_kept_rows_rebuild_the_rule_despite_ties_and_conflicts() -> Result<()> {
    for seed in 0..40 {
        let stream = &mut Stream::new(seed, 0);
        let sample = coin_labels(grid(1 + 5 * seed as usize, 2, 9, stream), stream);
        let trained = CondensedNeighbour.fit(&sample)?;
        let mut kept = trained.kept().to_vec();
        assert!(kept.is_sorted());
        stream.shuffle(&mut kept);
        let rebuilt = NearestNeighbour::new(&sample.select(&kept)?)?;
        for point in grid(100, 2, 13, stream).iter() {
            assert_eq!(rebuilt.predict(point), trained.predict(point));
            assert_eq!(nearest_label(&sample, &kept, point), Some(trained.predict(point)));
        }
        for point in sample.points().iter() {
            let twins = sample.points().iter().zip(sample.labels()).filter(|(other, _)| *other == point);
            let balance: f64 = twins.map(|(_, label)| 2.0 * label - 1.0).sum();
            assert_eq!(trained.predict(point), f64::from(balance > 0.0));
        }
    }
    Ok(())
}

#[test]
fn erm_separates_neighbouring_and_extreme_numbers() -> Result<()> {
    for inputs in
        [[1.0, 1.0_f64.next_up()], [f64::MIN, f64::MAX], [0.0, 5e-324], [f64::MAX.next_down(), f64::MAX]]
    {
        let sample = on_a_line(&inputs, &[0.0, 1.0])?;
        assert_eq!(Loss::ZERO_ONE.mean(&Erm(Thresholds).fit(&sample)?, &sample)?, 0.0);
    }
    Ok(())
}

#[test]
fn predictors_describe_themselves_with_names() -> Result<()> {
    let names = ["age", "dose"];
    let square = Points::new(2, vec![0.0, 0.1, 0.0, 0.2, 4.0, 0.1, 4.0, 0.2])?;
    let stump = |weights: [f64; 4]| Stumps::new(2)?.argmax(&square, &weights);
    assert_eq!(stump([1.0, -1.0, 1.0, -1.0])?.describe(&names), "1 if dose <= 0.15, else 0");
    assert_eq!([stump([1.0; 4])?.to_string(), stump([-1.0; 4])?.to_string()], ["always 1", "always 0"]);
    let corner = [-1.0, -1.0, 1.0, -1.0];
    assert_eq!(Boxes.argmax(&square, &corner)?.describe(&names), "1 if age > 2 and dose <= 0.15, else 0");
    assert_eq!(
        Trees::new(2)?.argmax(&square, &corner)?.describe(&names),
        "where age <= 2: always 0; elsewhere: 1 if dose <= 0.15, else 0"
    );
    assert_eq!(
        HalfPlanes.argmax(&square, &corner)?.describe(&names),
        "1 if 0 age - 4 dose > -0.4 (or equal, with age >= 4), else 0"
    );
    let sample = on_a_line(&[1.0, 2.0, 3.0, 4.0], &[0.0, 1.0, 0.0, 1.0])?;
    let union = Erm(Intervals::new(2)?).fit(&sample)?;
    assert_eq!(union.describe(&names), "1 if 1.5 < age <= 2.5 or age > 3.5, else 0");
    assert!(Boosting::new(9)?.fit(&sample)?.describe(&names).starts_with("a weighted vote of 9 stumps: 0."));
    Ok(())
}
