//! The learners that are compression schemes as they stand.

use rademacher_classes::combinatorial::{CondensedNeighbour, NearestNeighbour};
use rademacher_classes::real::{KernelClassifier, Perceptron, Svm};
use rademacher_classes::{Labelled, Learner};
use rademacher_concentration::Result;

use super::{Kept, Scheme, Stability};

fn keep(rows: &[usize]) -> Kept {
    Kept { rows: rows.to_vec(), message: 0 }
}

/// It keeps the support vectors. The exact machine is stable, but a solver in floating point may
/// end elsewhere once other rows are gone, so this one does not claim to be.
impl Scheme for Svm {
    type Predictor = KernelClassifier;

    fn compress(&self, sample: &Labelled) -> Result<Kept> {
        Ok(keep(self.fit(sample)?.support()))
    }

    fn rebuild(&self, kept: &Labelled, _message: u64) -> Result<KernelClassifier> {
        self.fit(kept)
    }
}

/// It keeps the rows that caused an update. Without the others it does the same arithmetic in the
/// same order, so it is stable.
impl Scheme for Perceptron {
    type Predictor = KernelClassifier;

    fn compress(&self, sample: &Labelled) -> Result<Kept> {
        self.fit(sample).map(|classifier| keep(classifier.support()))
    }

    fn rebuild(&self, updaters: &Labelled, _message: u64) -> Result<KernelClassifier> {
        self.fit(updaters)
    }

    fn stability(&self) -> Stability {
        Stability::Always
    }
}

/// A row that is never kept has no effect, unless it shares its point with others: then it has a say
/// in their label, and in which of them can be kept.
impl Scheme for CondensedNeighbour {
    type Predictor = NearestNeighbour;

    fn compress(&self, sample: &Labelled) -> Result<Kept> {
        Ok(keep(self.fit(sample)?.kept()))
    }

    fn rebuild(&self, kept: &Labelled, _message: u64) -> Result<NearestNeighbour> {
        NearestNeighbour::new(kept)
    }

    fn stability(&self) -> Stability {
        Stability::OnDistinctPoints
    }
}
