//! Reports side by side on one HTML page, with no script and nothing to fetch.

use std::collections::{BTreeMap, BTreeSet};

use super::{Report, Score, Verdict, format_order};
use crate::oracle::text::{counted, markup};

const MOST_REMARKS: usize = 40;

const VERDICTS: [(Verdict, &str); 5] = [
    (Verdict::Passed, "passed"),
    (Verdict::Failed, "failed"),
    (Verdict::Known, "known"),
    (Verdict::Advice, "advice"),
    (Verdict::Unsupported, "unsupported"),
];

/// One self-contained page, with a column for each report.
pub fn html(reports: &[Report]) -> String {
    let legend = VERDICTS.map(|(_, name)| format!("<i class=\"key {name}\"></i>{name}")).concat();
    let faults: String = reports.iter().map(faults).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>worldcodec conformance</title>\n<style>\n{}</style>\n\
         <h1>worldcodec conformance</h1>\n\
         <p><small>Right answers, out of the checks that were answered.{legend}</small></p>\n\
         {}{}{faults}</html>\n",
        include_str!("page.css"),
        scores(reports),
        disagreements(reports),
    )
}

fn scores(reports: &[Report]) -> String {
    let all: Vec<_> = reports.iter().map(Report::scores).collect();
    let rows: BTreeSet<_> =
        all.iter().flatten().map(|score| (format_order(score.format), score.op)).collect();
    let mut table =
        String::from("<div class=\"scroll\"><table class=\"scores\">\n<thead><tr><th></th>");
    for report in reports {
        let (name, suite) = (markup(&report.implementation), report.suite);
        let (_, verdict) = VERDICTS[usize::from(!report.passed())];
        table += &format!(
            "<th>{name}<br><b class=\"{verdict}\">{verdict}</b> <small>suite {suite}</small></th>"
        );
    }
    table += "</tr></thead>\n";
    for ((_, format), op) in rows {
        table += &format!("<tr><th>{} {op}</th>", markup(format));
        for scores in &all {
            let score = scores.iter().find(|score| (score.format, score.op) == (format, op));
            table += &format!("<td>{}</td>", score.map_or("<small>not run</small>".into(), cell));
        }
        table += "</tr>\n";
    }
    table + "</table></div>\n"
}

fn cell(score: &Score<'_>) -> String {
    let counts = [score.passed, score.failed, score.known, score.advice, score.unsupported];
    let parts = || VERDICTS.iter().zip(counts).filter(|(_, count)| *count > 0);
    let bar: String = parts()
        .map(|((_, name), count)| format!("<i class=\"{name}\" style=\"flex:{count}\"></i>"))
        .collect();
    let rest = parts().filter(|((verdict, _), _)| *verdict != Verdict::Passed);
    let rest: Vec<_> = rest.map(|((_, name), count)| format!("{count} {name}")).collect();
    let answered = counts.iter().sum::<usize>() - score.unsupported;
    format!(
        "{} / {answered} <small>{}</small><div class=\"bar\">{bar}</div>",
        score.passed,
        rest.join(", ")
    )
}

/// The checks on which the implementations that answered them do not all fare alike.
fn disagreements(reports: &[Report]) -> String {
    let mut verdicts = BTreeMap::new();
    for (column, report) in reports.iter().enumerate() {
        for check in report.checks.iter().filter(|check| check.verdict != Verdict::Unsupported) {
            let row = verdicts
                .entry((&check.case, check.op))
                .or_insert_with(|| vec![None; reports.len()]);
            row[column] =
                Some((check.verdict, check.fault.as_ref().map(|fault| fault.first().kind)));
        }
    }
    verdicts.retain(|_, row| row.iter().flatten().min() != row.iter().flatten().max());
    if verdicts.is_empty() {
        return String::new();
    }
    let names: String = reports
        .iter()
        .map(|report| format!("<th>{}</th>", markup(&report.implementation)))
        .collect();
    let mut table = format!(
        "<details><summary>{} on which they differ</summary>\n\
         <div class=\"scroll\"><table>\n<tr><th></th>{names}</tr>\n",
        counted(verdicts.len(), "check")
    );
    for ((case, op), row) in verdicts {
        table += &format!("<tr><td>{op} {}</td>", markup(case));
        for cell in row {
            let text = cell.map(|(verdict, kind)| {
                let (_, name) = VERDICTS[verdict as usize];
                let kind = kind.map(|kind| format!(" <small>{kind}</small>")).unwrap_or_default();
                format!("<b class=\"{name}\">{name}</b>{kind}")
            });
            table += &format!("<td>{}</td>", text.unwrap_or_default());
        }
        table += "</tr>\n";
    }
    table + "</table></div></details>\n"
}

fn faults(report: &Report) -> String {
    let mut section = format!("<h2>{}</h2>\n", markup(&report.implementation));
    let stale = report.stale.iter().map(|entry| format!("The known failure {entry}"));
    for line in [report.conclusion()].into_iter().chain(stale) {
        section += &format!("<p>{}</p>\n", markup(&line));
    }
    for (verdict, name) in VERDICTS {
        for group in report.groups(verdict) {
            let cases = group
                .members
                .iter()
                .map(|(check, _)| format!("<li>{} {}</li>", check.op, markup(&check.case)));
            section += &format!(
                "<details class=\"{name}\"><summary><b>{name}</b> {}</summary>\n\
                 <pre>{}</pre>\n<ul>{}</ul></details>\n",
                markup(&group.title()),
                markup(&group.example().to_string()),
                cases.collect::<String>(),
            );
        }
    }
    let mapping = report.mapping().join("\n");
    if !mapping.is_empty() {
        section += &format!(
            "<details><summary>What was learnt of the dump</summary>\n<pre>{}</pre></details>\n",
            markup(&mapping)
        );
    }
    let remarks = report.remarks(MOST_REMARKS).into_iter();
    section
        + &remarks
            .map(|line| format!("<p><small>{}</small></p>\n", markup(&line)))
            .collect::<String>()
}
