//! Many files at once, each in a process of its own.
//!
//! Invariant: a file's line is written whole as soon as the file is done, so neither another file's
//! crash nor an interrupt can lose it.

mod child;
mod outcome;

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Instant;
use std::{fs, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::flags::Batch;
use super::{has_script_extension, terminal, with_path};
pub(super) use child::serve;
use outcome::Status;

const BAR_WIDTH: usize = 30;

/// Returns whether the run was complete, with no error and no crash.
pub(super) fn run(batch: &Batch) -> io::Result<bool> {
    terminal::warn(&batch.warnings, batch.quiet);
    let (started, files) = (Instant::now(), files(&batch.paths)?);
    if let Some(folder) = &batch.certificates {
        prepare_folder(folder, &files)?;
    }
    let program = std::env::current_exe()?;
    let (stop, next) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    let jobs = batch.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    let visible = !batch.quiet && io::stderr().is_terminal();
    let mut progress = Progress { total: files.len(), counts: BTreeMap::new(), visible };
    let (sender, outcomes) = mpsc::channel();
    let written = thread::scope(|scope| {
        for _ in 0..jobs.min(files.len()) {
            let (sender, files, program, stop, next) = (sender.clone(), &files, &program, &*stop, &next);
            thread::Builder::new().spawn_scoped(scope, move || {
                while let Some(file) = files.get(next.fetch_add(1, Ordering::Relaxed))
                    && let Some(outcome) = child::solve(program, batch, file, stop)
                    && sender.send((file, outcome)).is_ok()
                {}
            })?;
        }
        drop(sender);
        progress.draw();
        for (file, outcome) in outcomes {
            progress.erase();
            let line = outcome.json_line(file, batch);
            io::stdout().write_all(line.as_bytes()).inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            *progress.counts.entry(outcome.status()).or_default() += 1;
            progress.draw();
        }
        io::Result::Ok(())
    });
    progress.erase();
    written?;
    if !batch.quiet {
        terminal::say(&format!("{} in {:.1} s", progress.summary(), started.elapsed().as_secs_f64()));
    }
    let failed = progress.counts.keys().any(|status| matches!(status, Status::Error | Status::Crash));
    Ok(!failed && progress.done() == progress.total)
}

/// The certificate of a script has the script's path under `folder`, and one more extension.
fn certificate_path(folder: &Path, script: &Path) -> PathBuf {
    let names = script.components().filter(|part| matches!(part, Component::Normal(_)));
    folder.join(PathBuf::from_iter(names)).with_added_extension("cert")
}

fn prepare_folder(folder: &Path, scripts: &[PathBuf]) -> io::Result<()> {
    let mut owners = BTreeMap::new();
    for script in scripts {
        let path = certificate_path(folder, script);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .map_err(|error| with_path("write", &path, error))?;
        if let Some(other) = owners.insert(path, script) {
            let (first, second) = (other.display(), script.display());
            return Err(io::Error::other(format!("{first} and {second} would share one certificate")));
        }
    }
    Ok(())
}

/// The named files, and the scripts under the named folders in sorted order.
fn files(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let (first, mut pending) = (files.len(), vec![path.clone()]);
        while let Some(path) = pending.pop() {
            // What cannot be listed is passed on as a file, and so gets its own error line.
            let Ok(entries) = fs::read_dir(&path) else {
                files.push(path);
                continue;
            };
            for entry in entries {
                let entry = entry.map_err(|error| with_path("list", &path, error))?;
                // Links to folders are not followed, since they can form cycles.
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.push(entry.path());
                } else if has_script_extension(&entry.path()) {
                    files.push(entry.path());
                }
            }
        }
        files[first..].sort();
    }
    if files.is_empty() {
        Err(io::Error::other("there are no .smt2 files in these folders"))
    } else {
        Ok(files)
    }
}

struct Progress {
    total: usize,
    counts: BTreeMap<Status, usize>,
    visible: bool,
}

impl Progress {
    fn done(&self) -> usize {
        self.counts.values().sum()
    }

    fn summary(&self) -> String {
        let counts: Vec<_> =
            self.counts.iter().map(|(status, count)| format!("{count} {}", status.name())).collect();
        let colon = if counts.is_empty() { "" } else { ": " };
        format!("{} of {} files{colon}{}", self.done(), self.total, counts.join(", "))
    }

    /// The bar leaves out the counts, since a line that wraps cannot be erased.
    fn draw(&self) {
        let bar = "=".repeat(BAR_WIDTH * self.done() / self.total);
        self.show(&format!("[{bar:BAR_WIDTH$}] {} of {} files", self.done(), self.total));
    }

    fn erase(&self) {
        self.show("\r\x1b[K");
    }

    fn show(&self, text: &str) {
        if self.visible {
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }
}
