//! Fits and plans as rows of CSV.

use super::{ConditionFit, TableFit, tables};
use crate::report::Csv;
use crate::report::text::spreadsheet_text;
use crate::stats::Model;
use crate::stats::fit::{Forecast, Needed, ShapeVerdict, SubjectFit, VerdictRates};

/// A row for each fit or, if there is a plan, for each true shape in it.
pub(super) fn write(results: &TableFit, csv: &mut Csv) -> csv::Result<()> {
    let mut has_header = false;
    let mut write = |fields: Vec<(&str, String)>| {
        if !std::mem::replace(&mut has_header, true) {
            csv.write_record(fields.iter().map(|(name, _)| name.replace('-', "_")))?;
        }
        csv.write_record(fields.iter().map(|(_, value)| value))
    };
    for ConditionFit {
        condition,
        analysis,
        plan,
    } in &results.conditions
    {
        let condition = condition.as_deref().unwrap_or_default();
        if let Some(plan) = plan {
            plan.rates
                .iter()
                .try_for_each(|rates| write(plan_fields(plan, rates, condition)))?;
            continue;
        }
        for (index, fit) in tables::with_overall(analysis).into_iter().enumerate() {
            let scope = if index < analysis.subjects.len() {
                "subject"
            } else {
                "overall"
            };
            write(fit_fields(fit, scope, condition).collect())?;
        }
    }
    Ok(())
}

fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

fn plan_fields(
    plan: &Forecast,
    rates: &VerdictRates,
    condition: &str,
) -> Vec<(&'static str, String)> {
    let needed = |needed: Option<Needed>| {
        number(
            needed
                .filter(|needed| needed.is_enough)
                .map(|needed| needed.count as f64),
        )
    };
    let mut fields = vec![("truth", rates.truth.name().into())];
    fields.extend(ShapeVerdict::ALL.map(|verdict| (verdict.name(), rates.of(verdict).to_string())));
    fields.extend([
        ("planned_threshold", plan.threshold.to_string()),
        ("people", plan.people.to_string()),
        ("trials", plan.trials.to_string()),
        ("trials_needed", needed(plan.trials_needed)),
        ("people_needed", needed(plan.people_needed)),
        ("condition", spreadsheet_text(condition).into()),
    ]);
    fields
}

fn fit_fields(
    fit: &SubjectFit,
    scope: &str,
    condition: &str,
) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let (line, threshold, found) = (fit.linear, fit.threshold, fit.identification.as_ref());
    let end = |interval: Option<[f64; 2]>, side: usize| number(interval.map(|ends| ends[side]));
    let winner = |model: Option<Model>| model.map_or(String::new(), |model| model.to_string());
    [
        ("subject", spreadsheet_text(&fit.subject).into()),
        ("scope", scope.into()),
        ("angles", fit.means.len().to_string()),
        (
            "trials",
            fit.means
                .iter()
                .map(|mean| mean.trials)
                .sum::<usize>()
                .to_string(),
        ),
        ("linear_slope", line.model.slope.to_string()),
        ("linear_intercept", line.model.intercept.to_string()),
        ("threshold_level", threshold.model.level.to_string()),
        ("threshold", threshold.model.threshold.to_string()),
        ("threshold_slope", threshold.model.slope.to_string()),
        ("threshold_intercept", threshold.model.intercept.to_string()),
        ("level_on_one_angle", fit.level_on_one_angle.to_string()),
        ("conv_linear", line.fit.to_string()),
        ("conv_threshold", threshold.fit.to_string()),
        ("cv_linear", number(line.cv_fit)),
        ("cv_threshold", number(threshold.cv_fit)),
        ("noise", fit.noise.to_string()),
        ("cv_winner", winner(fit.winners.cross_validation)),
        ("adj_r2_winner", winner(fit.winners.criteria.adj_r2)),
        ("aic_winner", winner(fit.winners.criteria.aic)),
        ("aicc_winner", winner(fit.winners.criteria.aicc)),
        ("bic_winner", winner(fit.winners.criteria.bic)),
        ("chance", number(found.map(|found| found.corrected.chance))),
        (
            "chance_uncorrected",
            number(found.map(|found| found.uncorrected)),
        ),
        ("p_value", number(found.and_then(|found| found.p_value))),
        ("conclusion", fit.conclusion.clone()),
        ("verdict", fit.shape.verdict.to_string()),
        ("shape_p_value", number(fit.shape.p_value)),
        ("shape_threshold", number(fit.shape.threshold)),
        ("shape_threshold_low", end(fit.shape.threshold_interval, 0)),
        ("shape_threshold_high", end(fit.shape.threshold_interval, 1)),
        ("smooth_ruled_out", fit.shape.smooth_ruled_out.to_string()),
        ("linear_slope_low", end(line.slope_interval, 0)),
        ("linear_slope_high", end(line.slope_interval, 1)),
        ("condition", spreadsheet_text(condition).into()),
    ]
    .into_iter()
}
