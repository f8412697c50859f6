//! The report as JUnit XML.

use super::{Check, Report, Verdict};
use crate::oracle::text::markup;

impl Report {
    /// JUnit XML, with a suite for each op in each format. Advice, known failures and unsupported
    /// checks are skipped tests.
    pub fn to_junit(&self) -> String {
        let mut xml = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n",
            markup(&self.implementation)
        );
        for score in self.scores() {
            let name = markup(&format!("{}.{}", score.format, score.op));
            let checks = self
                .checks
                .iter()
                .filter(|check| (&*check.format, check.op) == (score.format, score.op));
            let cases: Vec<_> =
                checks.map(|check| test_case(&name, &check.case, &outcome(check))).collect();
            xml +=
                &suite(&name, &cases, score.failed, score.known + score.advice + score.unsupported);
        }
        // A run can fail with no failed check, and a reader of this file must see that too.
        if !self.passed() && (self.count(Verdict::Failed) == 0 || !self.stale.is_empty()) {
            let failure = failure("run", &self.conclusion(), &self.stale.join("\n"));
            xml += &suite("run", &[test_case("run", "the run as a whole", &failure)], 1, 0);
        }
        xml + "</testsuites>\n"
    }
}

fn suite(name: &str, cases: &[String], failures: usize, skipped: usize) -> String {
    format!(
        "<testsuite name=\"{name}\" tests=\"{}\" failures=\"{failures}\" errors=\"0\" \
         skipped=\"{skipped}\">\n{}</testsuite>\n",
        cases.len(),
        cases.concat()
    )
}

fn test_case(class: &str, name: &str, outcome: &str) -> String {
    format!("<testcase classname=\"{class}\" name=\"{}\">{outcome}</testcase>\n", markup(name))
}

fn failure(kind: &str, message: &str, body: &str) -> String {
    format!("<failure type=\"{kind}\" message=\"{}\">{}</failure>", markup(message), markup(body))
}

fn outcome(check: &Check) -> String {
    let message = check.fault.as_ref().map_or("", |fault| &fault.first().message);
    let skipped = |why: &str| format!("<skipped message=\"{why}{}\"/>", markup(message));
    match check.verdict {
        Verdict::Passed => String::new(),
        Verdict::Failed => {
            let kind = check.fault.as_ref().map(|fault| fault.first().kind.to_string());
            failure(&kind.unwrap_or_default(), message, &check.to_string())
        }
        Verdict::Known => skipped("known failure: "),
        Verdict::Advice => skipped("advice: "),
        Verdict::Unsupported => skipped("unsupported"),
    }
}
