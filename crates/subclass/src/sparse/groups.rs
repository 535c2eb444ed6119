//! Rows pooled while their label and every term so far agree. A few stumps leave only a few groups.

use nalgebra::DMatrix;

pub(super) struct Groups {
    of_row: Vec<usize>,
    pub(super) sizes: Vec<f64>,
    pub(super) labels: Vec<f64>,
    /// A row for each group, and a column for the constant and for each term.
    pub(super) design: DMatrix<f64>,
}

impl Groups {
    pub(super) fn new(labels: &[f64], constant: f64) -> Self {
        let (of_row, design) = (vec![0; labels.len()], DMatrix::from_element(1, 1, constant));
        let mut this = Self { of_row, sizes: vec![0.0], labels: vec![0.0], design };
        this.labels = this.split(labels);
        this
    }

    /// Adds a term with these `values` on the rows.
    pub(super) fn push(&mut self, values: &[f64]) {
        let values = self.split(values);
        self.design.extend(values);
    }

    /// Parts the rows whose `values` differ, and returns the value of each new group. Rows with equal
    /// values are sure to stay together only if there are two values, as a stump has.
    fn split(&mut self, values: &[f64]) -> Vec<f64> {
        let mut children = vec![[(f64::NAN, 0); 2]; self.sizes.len()];
        let (mut parents, mut pooled) = (Vec::new(), Vec::new());
        self.sizes.clear();
        for (group, &value) in self.of_row.iter_mut().zip(values) {
            let children = &mut children[*group];
            let child = &mut children[usize::from(children[0].0 != value && !children[0].0.is_nan())];
            if child.0 != value {
                *child = (value, parents.len());
                parents.push(*group);
                pooled.push(value);
                self.sizes.push(0.0);
            }
            *group = child.1;
            self.sizes[child.1] += 1.0;
        }
        self.labels = parents.iter().map(|&parent| self.labels[parent]).collect();
        self.design = self.design.select_rows(&parents);
        pooled
    }

    /// The value of each row, from that of each group.
    pub(super) fn by_row<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.of_row.iter().map(|&group| values[group]).collect()
    }

    /// The total over the rows of `loss(sum, label)`, from the `sums` of the groups.
    #[inline]
    pub(super) fn total(&self, sums: &[f64], loss: impl Fn(f64, f64) -> f64) -> f64 {
        // Partial totals do not wait for each other.
        let mut totals = [0.0; 4];
        let [sums, labels, sizes] = [sums, &self.labels, &self.sizes].map(<[f64]>::as_chunks::<4>);
        for ((sums, labels), sizes) in sums.0.iter().zip(labels.0).zip(sizes.0) {
            (0..4).for_each(|lane| totals[lane] += sizes[lane] * loss(sums[lane], labels[lane]));
        }
        let rest = (0..sums.1.len()).map(|lane| sizes.1[lane] * loss(sums.1[lane], labels.1[lane]));
        rest.chain(totals).sum()
    }

    #[inline]
    pub(super) fn mean(&self, sums: &[f64], loss: impl Fn(f64, f64) -> f64) -> f64 {
        self.total(sums, loss) / self.of_row.len() as f64
    }
}
