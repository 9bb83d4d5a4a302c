//! The 6373 ComParE functionals (Weninger et al. 2013): statistics of the descriptors' contours over a recording.

mod contour;
mod course;
mod distribution;
mod runs;

use multiversion::multiversion;

use self::contour::Contour;
use super::compare::{self, Compare, DESCRIPTORS, VOICING};
use super::set::{FeatureConfig, RowSource};
use crate::error::Result;

/// A longer recording gives one row for each part of this many frames, 600 s, which bounds the memory at about 32 MB.
const MOST_FRAMES: usize = 60_000;
const WIDTH: usize = 2 * DESCRIPTORS;

/// Statistics that are computed together.
#[derive(Clone, Copy)]
enum Family {
    Mean,
    PositiveMean,
    QuadraticMean,
    Flatness,
    Extremes,
    Percentiles,
    Moments,
    Segments,
    Times,
    Lpc,
    Regression,
    Peaks,
    VoicedRuns,
}

impl Family {
    /// The suffixes of its columns, with spaces between.
    fn names(self) -> &'static str {
        match self {
            Self::Mean => "amean",
            Self::PositiveMean => "posamean",
            Self::QuadraticMean => "rqmean",
            Self::Flatness => "flatness",
            Self::Extremes => "range maxPos minPos",
            Self::Percentiles => {
                "quartile1 quartile2 quartile3 iqr1-2 iqr2-3 iqr1-3 percentile1.0 percentile99.0 pctlrange0-1"
            }
            Self::Moments => "stddev skewness kurtosis",
            Self::Segments => "meanSegLen maxSegLen minSegLen segLenStddev",
            Self::Times => "upleveltime25 upleveltime50 upleveltime75 upleveltime90 risetime leftctime",
            Self::Lpc => "lpgain lpc0 lpc1 lpc2 lpc3 lpc4",
            Self::Regression => "linregc1 linregc2 linregerrQ qregc1 qregc2 qregc3 qregerrQ centroid",
            Self::Peaks => {
                "meanPeakDist peakDistStddev peakRangeAbs peakRangeRel peakMeanAbs peakMeanMeanDist peakMeanRel \
                 minRangeRel meanRisingSlope stddevRisingSlope meanFallingSlope stddevFallingSlope"
            }
            Self::VoicedRuns => "nnz meanSegLen maxSegLen minSegLen segLenStddev",
        }
    }
}

/// Some contours, and the families that describe each of them.
struct Group {
    columns: Vec<usize>,
    voiced_only: bool,
    families: &'static [Family],
}

fn groups() -> [Group; 5] {
    use Family::*;
    let (voicing, spectral) = (0..VOICING, VOICING..DESCRIPTORS);
    let deltas = |columns: &std::ops::Range<usize>| columns.start + DESCRIPTORS..columns.end + DESCRIPTORS;
    [
        Group {
            columns: spectral.clone().chain(deltas(&spectral)).collect(),
            voiced_only: false,
            families: &[Extremes, Percentiles, Moments, Segments, Times, Lpc],
        },
        Group {
            columns: voicing.clone().chain(deltas(&voicing)).collect(),
            voiced_only: true,
            families: &[
                Mean,
                PositiveMean,
                QuadraticMean,
                Flatness,
                Extremes,
                Regression,
                Percentiles,
                Moments,
                Times,
                Lpc,
            ],
        },
        Group { columns: vec![0], voiced_only: false, families: &[VoicedRuns] },
        Group {
            columns: spectral.clone().collect(),
            voiced_only: false,
            families: &[Mean, QuadraticMean, Flatness, Peaks, Regression],
        },
        Group {
            columns: deltas(&spectral).collect(),
            voiced_only: false,
            families: &[PositiveMean, QuadraticMean, Flatness, Peaks],
        },
    ]
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn describe(contour: &mut Contour, values: &[f32], families: &[Family], row: &mut Vec<f32>) {
    contour.load(values);
    let mut put = |values: &[f64]| row.extend(values.iter().map(|&value| value as f32));
    for family in families {
        match family {
            Family::Mean => put(&[contour.mean]),
            Family::PositiveMean => put(&[distribution::positive_mean(contour)]),
            Family::QuadraticMean => put(&[(contour.variance + contour.mean.powi(2)).sqrt()]),
            Family::Flatness => put(&[distribution::flatness(contour)]),
            Family::Extremes => put(&distribution::extremes(contour)),
            Family::Percentiles => put(&distribution::percentiles(contour)),
            Family::Moments => put(&distribution::moments(contour)),
            Family::Segments => put(&runs::segments(contour)),
            Family::Times => put(&course::times(contour)),
            Family::Lpc => put(&course::linear_prediction(contour)),
            Family::Regression => put(&course::regression(contour)),
            Family::Peaks => put(&runs::peaks(contour)),
            Family::VoicedRuns => put(&runs::voiced(contour)),
        }
    }
}

pub(super) fn source(config: &FeatureConfig) -> Result<Box<dyn RowSource>> {
    let descriptors = Compare::new(config.rate_hz);
    Ok(Box::new(Functionals { descriptors, fresh: Vec::new(), contours: vec![Vec::new(); WIDTH] }))
}

struct Functionals {
    descriptors: Compare,
    /// Descriptor rows that are not yet in `contours`.
    fresh: Vec<f32>,
    contours: Vec<Vec<f32>>,
}

impl Functionals {
    fn collect_fresh(&mut self, rows: &mut Vec<f32>) {
        while !self.fresh.is_empty() {
            let taken = self.fresh.len().min((MOST_FRAMES - self.contours[0].len()) * WIDTH);
            for (column, contour) in self.contours.iter_mut().enumerate() {
                contour.extend(self.fresh[..taken].chunks_exact(WIDTH).map(|row| row[column]));
            }
            self.fresh.drain(..taken);
            if self.contours[0].len() == MOST_FRAMES {
                self.summarise(rows);
            }
        }
    }

    fn summarise(&mut self, rows: &mut Vec<f32>) {
        let (mut contour, mut voiced) = (Contour::default(), Vec::new());
        for group in groups() {
            for column in group.columns {
                let mut values = &self.contours[column];
                if group.voiced_only {
                    voiced.clear();
                    voiced.extend(
                        values.iter().zip(&self.contours[0]).filter(|(_, f0_hz)| **f0_hz > 0.0).map(|(x, _)| x),
                    );
                    values = &voiced;
                }
                // With no voiced frame, every statistic is that of one zero: 0.
                describe(&mut contour, if values.is_empty() { &[0.0] } else { values }, group.families, rows);
            }
        }
        self.contours.iter_mut().for_each(Vec::clear);
    }
}

impl RowSource for Functionals {
    fn columns(&self) -> Vec<String> {
        let (contours, mut names) = (compare::columns(), Vec::new());
        for group in groups() {
            for column in group.columns {
                let suffixes = group.families.iter().flat_map(|family| family.names().split(' '));
                names.extend(suffixes.map(|suffix| [&contours[column], suffix].join("_")));
            }
        }
        names
    }

    fn hop_s(&self) -> f64 {
        MOST_FRAMES as f64 * compare::HOP_S
    }

    fn frame_s(&self) -> f64 {
        self.hop_s()
    }

    fn lookahead_s(&self) -> f64 {
        self.hop_s() + self.descriptors.lookahead_s()
    }

    fn push(&mut self, samples: &[f32], rows: &mut Vec<f32>) {
        // In parts, so that the fresh rows stay in the cache while they are turned into columns.
        for part in samples.chunks(4096) {
            self.descriptors.push(part, &mut self.fresh);
            self.collect_fresh(rows);
        }
    }

    fn finish(&mut self, rows: &mut Vec<f32>) {
        self.descriptors.finish(&mut self.fresh);
        self.collect_fresh(rows);
        if !self.contours[0].is_empty() {
            self.summarise(rows);
        }
    }
}
