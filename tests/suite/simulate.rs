//! The native 1986 study.

use xval::stats::simulate::{self, Options};
use xval::stats::{Columns, Design, Fits, Line, Model, Tally, Threshold};

use crate::support::shared;

fn small(subjects: u64) -> Options {
    Options {
        subjects,
        design: Design {
            noise: vec![425.0],
            ..Design::default()
        },
        ..Options::default()
    }
}

fn subjects(options: &Options) -> Vec<Fits> {
    let mut all = Vec::new();
    let take = |batch: simulate::Batch| {
        assert_eq!(batch.start, all.len() as u64);
        all.extend(batch.subjects);
        Ok::<(), simulate::Error>(())
    };
    options.for_each_batch(|batch| batch, take).unwrap();
    all
}

#[test]
fn cells_agree_with_the_long_run_values() {
    let Some(path) = shared("study/expected.csv") else {
        return;
    };
    let simulation = Options {
        subjects: 200_000,
        ..Options::default()
    }
    .run(|_| ())
    .unwrap();
    let rows: Vec<(Model, f64, u64, [f64; 8])> = csv::Reader::from_path(path)
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect();
    assert_eq!(rows.len(), simulation.cells.len());
    for ((source, noise, _, expected), cell) in rows.into_iter().zip(simulation.paper_cells()) {
        assert_eq!((source, noise), (cell.source, cell.noise));
        let (values, errors) = (cell.values.to_array(), cell.standard_errors.to_array());
        for (column, name) in Columns::NAMES.iter().enumerate() {
            let gap = (values[column] - expected[column]).abs();
            assert!(
                gap <= 4.0 * errors[column] + 1e-5,
                "{name} of {source} at {noise}: {gap}"
            );
        }
    }
}

#[test]
fn slopes_scatter_as_least_squares_theory_says() {
    let options = Options {
        sources: vec![Model::Linear],
        ..small(40_000)
    };
    let angles = &options.design.angles;
    let centre = angles.iter().sum::<f64>() / 16.0;
    let theory = 425f64.powi(2)
        / angles
            .iter()
            .map(|angle| (angle - centre).powi(2))
            .sum::<f64>();
    let variance = subjects(&options)
        .iter()
        .map(|fits| (fits.linear.slope - 14.4).powi(2))
        .sum::<f64>()
        / 40_000.0;
    assert!(
        (variance / theory - 1.0).abs() < 0.03,
        "{variance} against {theory}"
    );
}

#[test]
fn the_summary_and_criteria_are_those_of_the_streamed_subjects() {
    // More than one chunk, and not a whole number of lanes.
    for count in [5, 20_003] {
        let options = Options {
            sources: vec![Model::Threshold],
            ..small(count)
        };
        let (simulated, subjects) = (options.run(|_| ()).unwrap().cells[0], subjects(&options));
        let plain = Tally::of(subjects.iter().map(|fits| fits.scores))
            .unwrap()
            .summarise(Model::Threshold, 425.0);
        assert_eq!(simulated.cell.subjects, count);
        for (ours, theirs) in simulated
            .cell
            .values
            .to_array()
            .into_iter()
            .zip(plain.values.to_array())
        {
            assert!((ours - theirs).abs() < 1e-10);
        }
        let bic =
            |fit: f64, parameters: f64| 16.0 * (1.0 - fit).ln() + (parameters + 1.0) * 16f64.ln();
        let right = subjects.iter().filter(|fits| {
            bic(fits.scores.conv_threshold, 4.0) < bic(fits.scores.conv_linear, 2.0)
        });
        assert_eq!(
            simulated.criteria.bic.unwrap().value,
            right.count() as f64 / count as f64
        );
    }
}

#[test]
fn a_cell_depends_on_the_seed_and_not_on_other_cells() {
    let alone = Options {
        sources: vec![Model::Threshold],
        ..small(100)
    };
    let cell = alone.run(|_| ()).unwrap().cells[0];
    assert_eq!(
        cell,
        Options {
            subjects: 100,
            ..Options::default()
        }
        .run(|_| ())
        .unwrap()
        .cells[7]
    );
    assert_ne!(
        cell,
        Options { seed: 2, ..alone }.run(|_| ()).unwrap().cells[0]
    );
}

#[test]
fn the_template_is_the_papers_design() {
    assert_eq!(
        Design::from_toml(Design::TEMPLATE).unwrap(),
        Design::default()
    );
    let with_candidates =
        Design::from_toml(&Design::TEMPLATE.replace("# candidates", "candidates")).unwrap();
    assert_eq!(with_candidates.candidates.unwrap().len(), 11);
}

#[test]
fn the_ends_of_a_target_range_have_the_target_probability() {
    let scan = Options {
        target: Some(0.75),
        ..small(1)
    }
    .run(|_| ())
    .unwrap()
    .scan
    .unwrap();
    let [range] = scan.threshold[..] else {
        panic!("{:?}", scan.threshold)
    };
    let design = Design {
        noise: vec![range.to.unwrap()],
        ..Design::default()
    };
    let at_end = Options {
        design,
        seed: 9,
        ..Options::default()
    }
    .run(|_| ())
    .unwrap()
    .posteriors[0];
    assert!((at_end.threshold.unwrap().value - 0.75).abs() < 0.01);
}

#[test]
fn identical_sources_reach_no_target() {
    let linear = Line {
        slope: 0.0,
        intercept: 900.0,
    };
    let threshold = Threshold {
        level: 900.0,
        threshold: 20.0,
        slope: 0.0,
        intercept: 900.0,
    };
    let design = Design {
        linear,
        threshold,
        angles: vec![0.0, 20.0, 40.0, 60.0, 80.0],
        ..Design::default()
    };
    let scan = Options {
        design,
        target: Some(0.6),
        ..small(1)
    }
    .run(|_| ())
    .unwrap()
    .scan
    .unwrap();
    assert!(scan.grid.len() > 20 && scan.linear.is_empty() && scan.threshold.is_empty());
}

#[test]
fn unusable_designs_are_refused_with_the_cause() {
    for (toml, cause) in [
        ("angles = [0, 90]", "at least 3 angles"),
        ("angles = [0, 90, 30, 90]", "90 is listed twice"),
        ("angles = [0, 1e-200, 2e-200]", "too close"),
        ("angles = [0, 30, nan, 60]", "not NaN"),
        ("noise = []", "noise levels"),
        ("noise = [0]", "above 0"),
        ("noise = [1e-9]", "lost in the rounding"),
        ("candidates = [150]", "150 needs"),
        ("linear = { slope = 1e300, intercept = 0 }", "linear.slope"),
    ] {
        let error = Options {
            design: Design::from_toml(toml).unwrap(),
            ..small(10)
        }
        .run(|_| ())
        .unwrap_err()
        .to_string();
        assert!(error.contains(cause), "{toml}: {error}");
    }
}

#[test]
fn any_key_left_out_of_a_design_keeps_the_papers_value() {
    let mut expected = Design::default();
    (expected.linear.slope, expected.threshold.threshold) = (9.0, 30.0);
    let design = Design::from_toml("[linear]\nslope = 9\n[threshold]\nthreshold = 30");
    assert_eq!(design, Ok(expected));
    assert!(Design::from_toml("[linear]\nslop = 9").is_err());
}

#[test]
fn the_printed_tables_scatter_as_one_block_does() {
    let versus = xval::stats::VersusPaper::new(1, 1, &xval::Cancel::default()).unwrap();
    assert_eq!((versus.simulated, versus.values.len()), (100_000, 40));
    // These come from an independent calculation, on 4,000,000 subjects a cell.
    for (found, expected) in [(versus.subjects, 83), (versus.low, 45), (versus.high, 140)] {
        assert!(
            found.abs_diff(expected) <= expected / 15,
            "{found} for {expected}"
        );
    }
    for (size, expected) in versus
        .sizes
        .iter()
        .zip([-126.0, -80.0, -54.0, -48.0, -49.0])
    {
        assert!(
            (size.log_likelihood / expected - 1.0).abs() < 0.04,
            "{size:?}"
        );
    }
    let (ten_blocks, one_block) = (versus.sizes[0], versus.sizes[3]);
    assert!(ten_blocks.outlying >= 6 && ten_blocks.further_out == 0.0);
    assert!(one_block.outlying == 0 && (one_block.further_out - 0.23).abs() < 0.05);
}
