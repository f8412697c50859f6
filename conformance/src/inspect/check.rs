//! Checks many files at once, and reports them in the order of the walk.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

use worldcodec::{Error, ErrorKind, Format, ReadOptions, Report, check};

use super::location::read_path;
use super::neighbours;
use super::walk::{Found, Walk};

/// How many results may wait behind a slow file. They hold findings, never a file's bytes.
const WINDOW: usize = 256;

/// What became of one path.
#[derive(Debug)]
pub enum Event {
    /// A file or an archive's member was checked.
    Checked(Report),
    /// An argument names nothing.
    Missing(Error),
    /// An MPQ does not list its members, so they cannot be found.
    Unlisted,
    /// An archive opened, and its members follow. It has these oddities.
    Archive(Vec<String>),
}

type Outcome = Option<(String, Event)>;
type Job = (String, Found, SyncSender<Outcome>);

/// Checks files, folders and archives on every core. Each holds one file at a time.
///
/// `sink` gets each path with its event, in a stable order. Its first error ends the run.
pub fn check_all<E>(
    paths: &[PathBuf],
    options: &ReadOptions,
    max_size: u64,
    mut sink: impl FnMut(&str, Event) -> Result<(), E>,
) -> Result<(), E> {
    let (job_sender, jobs) = sync_channel::<Job>(1);
    let (ticket_sender, tickets) = sync_channel::<Receiver<Outcome>>(WINDOW);
    // The workers own the queue between them, so the walk cannot outwait the last of them.
    let jobs = Arc::new(Mutex::new(jobs));
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            let jobs = Arc::clone(&jobs);
            let next = move || jobs.lock().ok()?.recv().ok();
            scope.spawn(move || {
                while let Some((path, found, reply)) = next() {
                    let _ = reply.send(judge(found, options, max_size).map(|event| (path, event)));
                }
            });
        }
        drop(jobs);
        scope.spawn(move || {
            let visit = |path, found| {
                let (reply, ticket) = sync_channel(1);
                let is_wanted = ticket_sender.send(ticket).is_ok()
                    && job_sender.send((path, found, reply)).is_ok();
                if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let mut walk = Walk { max_size, visit };
            let _ = paths.iter().try_for_each(|path| walk.argument(path));
        });
        let mut outcomes = tickets.into_iter().filter_map(|ticket| ticket.recv().ok()?);
        outcomes.try_for_each(|(path, event)| sink(&path, event))
    })
}

fn judge(found: Found, options: &ReadOptions, max_size: u64) -> Option<Event> {
    let report = match found {
        Found::Missing(error) => return Some(Event::Missing(error)),
        Found::Unlisted => return Some(Event::Unlisted),
        Found::Archive(oddities) => return Some(Event::Archive(oddities)),
        Found::Unreadable(error) => Err(error),
        Found::Piped(bytes) => Ok(check(&bytes, options)),
        Found::File(path) => read_path(&path, max_size).map(|bytes| {
            let mut report = check(&bytes, options);
            if report.format == Some(Format::Scn) {
                report.findings.extend(neighbours::doorways(&path, &bytes, max_size));
            }
            report
        }),
        Found::Member { archive, home, name, is_named } => {
            match archive.read_world(&name, is_named, max_size)? {
                Err(error) if is_named && error.kind() == ErrorKind::NotFound => {
                    return Some(Event::Missing(error));
                }
                read => read.map(|bytes| {
                    let mut report = check(&bytes, options);
                    if let Some(home) = home.filter(|_| name.eq_ignore_ascii_case("objects.wld")) {
                        report.findings.extend(neighbours::placements(&home, &bytes, max_size));
                    }
                    report
                }),
            }
        }
    };
    Some(Event::Checked(report.unwrap_or_else(|error| Report::unreadable(&error))))
}
