//! Plans, held to studies simulated from the pilot's true source.

use xval::Cancel;
use xval::stats::fit::{Error, Forecast, Options, PlanOptions, Subject};

use super::studies::Truth::{Hinge, Line};
use super::studies::{Study, every};

fn plan(pilot: &[Subject], threshold: f64) -> Result<Forecast, Error> {
    Options::default().plan(
        pilot,
        &PlanOptions {
            threshold: Some(threshold),
        },
        &Cancel::default(),
    )
}

#[test]
fn a_study_of_the_planned_size_has_the_promised_power() {
    let plan = plan(&Study::new(Line, &every(30), 100).draw(1), 30.0).unwrap();
    let [line, hinge, .., down] = plan.rates[..] else {
        panic!("{plan:?}")
    };
    assert!(
        line.threshold < 0.06 && hinge.threshold > 0.95 && down.bends_down > 0.95,
        "{plan:?}"
    );
    let power = Study::new(Hinge(30.0), &every(30), plan.trials_needed.unwrap().count)
        .rates(600)
        .threshold;
    assert!((70.0..90.0).contains(&power), "{power}: {plan:?}");
}

#[test]
fn what_cannot_be_planned_is_said() {
    let pilot = Study::new(Line, &every(60), 2).draw(1);
    assert_eq!(plan(&pilot, 60.0).unwrap().people_needed, None);
    assert!(matches!(
        plan(&pilot, 200.0),
        Err(Error::ThresholdOutOfRange { .. })
    ));
    assert_eq!(
        plan(&Study::new(Line, &every(90), 1).draw(1), 60.0),
        Err(Error::NoNoise)
    );
}
