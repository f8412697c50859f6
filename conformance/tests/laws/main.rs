//! The laws, driven by proptest, by the suite's cases, by real files and by past findings.

mod census;
mod conversion;
mod corpus;
mod fix;
mod loading;
mod properties;
mod reach;
mod regressions;
mod samples;
mod suite;
