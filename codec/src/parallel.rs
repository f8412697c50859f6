//! Work on every core whose results come in order.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

/// How many results may wait behind a slow one.
const WINDOW: usize = 256;

/// Hands `sink` the result of `work` on each item, in order, until it fails.
///
/// An item is taken only when a worker is about to be free, so few are held at once.
pub(crate) fn map_in_order<T: Send, R: Send, E>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    sink: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (job_sender, jobs) = sync_channel::<(T, SyncSender<R>)>(1);
    let (ticket_sender, tickets) = sync_channel::<Receiver<R>>(WINDOW);
    // The workers own the queue between them, so the feeder cannot outwait the last of them.
    let jobs = Arc::new(Mutex::new(jobs));
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            let (jobs, work) = (Arc::clone(&jobs), &work);
            let next = move || jobs.lock().ok()?.recv().ok();
            scope.spawn(move || {
                while let Some((item, reply)) = next() {
                    let _ = reply.send(work(item));
                }
            });
        }
        drop(jobs);
        scope.spawn(move || {
            for item in items {
                let (reply, ticket) = sync_channel(1);
                if ticket_sender.send(ticket).is_err() || job_sender.send((item, reply)).is_err() {
                    break;
                }
            }
        });
        tickets.into_iter().filter_map(|ticket| ticket.recv().ok()).try_for_each(sink)
    })
}
