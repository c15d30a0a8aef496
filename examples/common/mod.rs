//! What all the examples share: common flags, a progress bar, and output.
#![allow(dead_code, reason = "each example uses its own part")]

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressStyle};
use patlas::read::Reader;
use patlas::report::{Report, Table};
use patlas::{Context, Corpus};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[derive(clap::Args)]
pub struct Common {
    /// Exports to read, or none for the bundled sample
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Write the tables and the report into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Threads to use [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = patlas::DEFAULT_SEED)]
    pub seed: u64,
    /// Follow the paper instead of the default method
    #[arg(long)]
    pub paper: bool,
    /// Leave out report.html
    #[arg(long)]
    pub no_report: bool,
    #[arg(skip)]
    used_sample: AtomicBool,
}

impl Common {
    /// Runs `job`, which returns the text to print. An error becomes one line and a failure code.
    pub fn run(&self, job: impl FnOnce(&Context) -> Outcome<String>) -> ExitCode {
        let bar = progress_bar();
        let result = self.start().and_then(|()| job(&watched_by(bar.clone())));
        bar.finish_and_clear();
        match result.and_then(|text| Ok(print(&text)?)) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
        }
    }

    /// The files, or else `sample`.
    pub fn corpus(&self, sample: impl FnOnce() -> Corpus) -> Outcome<Corpus> {
        if self.files.is_empty() {
            eprintln!("No file given: using the bundled, model-written sample.");
            self.used_sample.store(true, Relaxed);
            return Ok(sample());
        }
        read(&self.files)
    }

    /// Writes the tables, if there is a folder for them.
    pub fn write_tables(&self, tables: impl FnOnce() -> Vec<Table>) -> Outcome {
        let Some(folder) = &self.out else { return Ok(()) };
        Ok(tables().iter().try_for_each(|table| table.write_in(folder))?)
    }

    /// Writes report.html, if it is wanted and there is a folder for it.
    pub fn write_report(&self, report: impl FnOnce() -> patlas::Result<Report>) -> Outcome {
        let Some(folder) = self.out.as_ref().filter(|_| !self.no_report) else { return Ok(()) };
        let method = if self.paper { "the paper's" } else { "the default" };
        let mut report = report()?.setting("Preset", method).setting("Seed", self.seed);
        if let Some(options) = self.options() {
            report = report.setting("Options", options);
        }
        if self.used_sample.load(Relaxed) {
            report = report.setting("Data", "the bundled sample: model-written, model-labelled");
        }
        Ok(report.write_in(folder)?)
    }

    /// The arguments that shape the result, if any do, with files named without their folders.
    fn options(&self) -> Option<String> {
        let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
        let mut kept = Vec::new();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let (flag, joined) = text.split_once('=').filter(|_| text.starts_with("--")).unzip();
            if ["--out", "--threads", "--save", "--serve"].contains(&flag.unwrap_or(&text)) {
                joined.is_none().then(|| arguments.next());
            } else if !self.files.contains(&argument) {
                let value = Path::new(joined.unwrap_or(&text));
                let name = value.file_name().filter(|_| value.is_file());
                kept.extend(flag.map(str::to_owned));
                kept.push(name.unwrap_or(value.as_os_str()).display().to_string());
            }
        }
        (!kept.is_empty()).then(|| kept.join(" "))
    }

    /// Writes a file of text, if there is a folder for it.
    pub fn write(&self, name: &str, text: impl FnOnce() -> Outcome<String>) -> Outcome {
        let Some(path) = self.out.as_ref().map(|folder| folder.join(name)) else { return Ok(()) };
        std::fs::write(&path, text()?).map_err(|error| at(&path, error))
    }

    fn start(&self) -> Outcome {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build_global()?;
        // Before the work, so that a wrong path costs no time.
        self.out.iter().try_for_each(|folder| {
            std::fs::create_dir_all(folder).map_err(|error| at(folder, error))
        })
    }
}

pub fn read(files: &[PathBuf]) -> Outcome<Corpus> {
    let bar = progress_bar();
    let corpus = Reader::default().read_with(files, &watched_by(bar.clone()));
    bar.finish_and_clear();
    let corpus = corpus?;
    if corpus.report().files.iter().any(|file| file.problem_count > 0) {
        eprintln!("{}", corpus.report());
    }
    Ok(corpus)
}

fn at(path: &Path, error: io::Error) -> Box<dyn Error> {
    format!("{}: {error}", path.display()).into()
}

fn print(text: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        // The reader, such as `head`, has seen all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// It draws only on a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {pos}/{len}");
    ProgressBar::new(0).with_style(style.expect("the template is valid"))
}

fn watched_by(bar: ProgressBar) -> Context {
    Context::on_progress(move |progress| {
        bar.set_message(progress.task);
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    })
}
