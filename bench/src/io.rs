//! The rows about reading and writing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use fastrand::Rng;

use crate::bundling::cargo_solo;
use crate::measure::{self, Clock, Cost, race};
use crate::{cargo, path, scratch};

const BUILT: &str = "target/bench/release";
const SUBMITTED: &str = "target/bench/submitted";

/// An input, which is a count and then that many items, and what the programs do with it.
pub struct Workload {
    /// The function to call in each program.
    name: &'static str,
    title: &'static str,
    count: usize,
    item: fn(&mut Rng) -> String,
}

pub const APLUSB: Workload = Workload {
    name: "aplusb",
    title: "Many A + B, 10^6 pairs up to 10^18",
    count: 1_000_000,
    item: |random| {
        let [first, second] = [(); 2].map(|()| random.u64(..=10_u64.pow(18)));
        format!("{first} {second}\n")
    },
};

pub const SIGNED: Workload = Workload {
    name: "signed",
    title: "Sum of 10^7 signed integers of 1 to 10 digits",
    count: 10_000_000,
    item: |random| {
        let least = 10_i64.pow(random.u32(..10));
        let sign = if random.bool() { 1 } else { -1 };
        format!("{} ", sign * random.i64(least..10 * least))
    },
};

pub const SMALL: Workload = Workload {
    name: "small",
    title: "Sum of 10^7 values below 100",
    count: 10_000_000,
    item: |random| format!("{} ", random.u8(..100)),
};

pub const WORDS: Workload = Workload {
    name: "words",
    title: "10^6 words of 1 to 20 letters",
    count: 1_000_000,
    item: |random| {
        let letters = (0..random.u8(1..=20)).map(|_| random.lowercase());
        letters.chain(['\n']).collect()
    },
};

pub const FLOATS: Workload = Workload {
    name: "floats",
    title: "10^6 floats with 6 decimals",
    count: 1_000_000,
    item: |random| format!("{:.6}\n", (random.f64() - 0.5) * 2e6),
};

pub const WRITE: Workload = Workload {
    name: "write",
    title: "10^7 integers of every length written",
    count: 10_000_000,
    item: |_| String::new(),
};

#[derive(Clone, Copy)]
enum Feed {
    File,
    Pipe,
}

const FEEDS: [(Feed, &str); 2] = [(Feed::File, "a file"), (Feed::Pipe, "a pipe")];

impl Feed {
    fn run(self, mut command: Command, input: &Path, output: impl Into<Stdio>) -> Result<Cost> {
        let mut input = File::open(input)?;
        match self {
            Feed::File => command.stdin(input.try_clone()?),
            Feed::Pipe => command.stdin(Stdio::piped()),
        };
        measure::run(command.stdout(output), |child| match child.stdin.take() {
            Some(mut pipe) => io::copy(&mut input, &mut pipe).map(drop),
            None => Ok(()),
        })
    }
}

/// Builds the peers with Cargo.
pub fn build_programs() -> Result<()> {
    let arguments = "build --quiet --release --bins";
    measure::succeed(&mut cargo(arguments, "bench", "target/bench"))
}

/// Builds the programs that use the engine as a judge would. Only a bundle has the tuned back ends.
fn build_submissions() -> Result<()> {
    let compile = |name: &str, source: &Path| {
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "-Copt-level=3"]).arg(source);
        measure::succeed(rustc.arg("-o").arg(path(SUBMITTED).join(name)))
    };
    fs::create_dir_all(path(SUBMITTED))?;
    compile("many_aplusb", &path("submissions/many_aplusb/main.rs"))?;
    for name in ["with_engine", "with_println"] {
        let source = path(SUBMITTED).join(name).with_extension("rs");
        let mut solo = Command::new(cargo_solo()?);
        solo.args(["bundle", name, "--stdout", "--no-verify", "--quiet"]);
        measure::succeed(
            solo.current_dir(path("bench"))
                .stdout(File::create(&source)?),
        )?;
        compile(name, &source)?;
    }
    Ok(())
}

/// The first call builds the submissions.
fn ensure_submissions() -> Result<()> {
    static ARE_BUILT: AtomicBool = AtomicBool::new(false);
    if !ARE_BUILT.load(Relaxed) {
        build_submissions()?;
        ARE_BUILT.store(true, Relaxed);
    }
    Ok(())
}

fn program(name: &str, workload: &str) -> Command {
    let (folder, name) = match (name, workload) {
        ("with_engine", "aplusb") => (SUBMITTED, "many_aplusb"),
        ("with_engine" | "with_println", _) => (SUBMITTED, name),
        ("under_cargo", _) => (BUILT, "with_println"),
        _ => (BUILT, name),
    };
    let mut command = Command::new(path(folder).join(name));
    command.arg(workload);
    command
}

/// What one `println!` in a rare branch costs Many A + B, and what the plain back ends do.
pub fn stray() -> Result<()> {
    ensure_submissions()?;
    let input = APLUSB.generate(APLUSB.count)?;
    APLUSB.check_agreement(&input, ["with_println", "under_cargo"])?;
    let run = |name| Feed::File.run(program(name, APLUSB.name), &input, Stdio::null());
    race(
        &format!("One stray println! in {}", APLUSB.title),
        Clock::Cpu,
        &[
            ("engine", &|| run("with_engine")),
            ("with it", &|| run("with_println")),
            ("under Cargo", &|| run("under_cargo")),
        ],
    )?;
    Ok(())
}

impl Workload {
    pub fn compare(&self) -> Result<()> {
        ensure_submissions()?;
        let input = self.generate(self.count)?;
        let mut peers = vec![("proconio", "with_proconio"), ("std", "with_std")];
        if self.name == APLUSB.name {
            peers.push(("unchecked", "with_unchecked"));
        }
        self.check_agreement(&input, peers.iter().map(|(_, program)| *program))?;
        // A workload that is all output has nothing to pipe.
        let reads = fs::metadata(&input)?.len() > 1 << 16;
        for (feed, source) in &FEEDS[..if reads { 2 } else { 1 }] {
            let input = &input;
            let runner =
                |name, workload| move || feed.run(program(name, workload), input, Stdio::null());
            let mut runners = vec![("engine", runner("with_engine", self.name))];
            runners.extend((peers.iter()).map(|&(title, name)| (title, runner(name, self.name))));
            runners.extend(reads.then(|| ("read alone", runner("with_std", "read"))));
            let entrants = runners.iter().map(|(title, run)| (*title, run as _));
            let title = format!("{}, from {source}", self.title);
            race(&title, Clock::Cpu, &entrants.collect::<Vec<_>>())?;
        }
        Ok(())
    }

    fn generate(&self, count: usize) -> Result<PathBuf> {
        let input = scratch(self.name)?.join("input");
        let mut file = BufWriter::new(File::create(&input)?);
        let mut random = Rng::with_seed(1);
        writeln!(file, "{count}")?;
        for _ in 0..count {
            file.write_all((self.item)(&mut random).as_bytes())?;
        }
        file.flush()?;
        Ok(input)
    }

    /// A time means nothing unless the answers are the same.
    fn check_agreement(
        &self,
        input: &Path,
        peers: impl IntoIterator<Item = &'static str>,
    ) -> Result<()> {
        let answer = |name: &str| -> Result<PathBuf> {
            let output = input.with_file_name(name);
            Feed::File.run(program(name, self.name), input, File::create(&output)?)?;
            Ok(output)
        };
        let ours = answer("with_engine")?;
        for peer in peers {
            let theirs = answer(peer)?;
            measure::succeed(Command::new("cmp").args([&ours, &theirs]))?;
            fs::remove_file(theirs)?;
        }
        Ok(fs::remove_file(ours)?)
    }
}

/// Shows that memory does not grow with the input.
pub fn tenfold() -> Result<()> {
    ensure_submissions()?;
    for workload in [APLUSB, SIGNED, SMALL] {
        let input = workload.generate(10 * workload.count)?;
        workload.check_agreement(&input, ["with_std"])?;
        for (feed, source) in FEEDS {
            let run = |name, workload| feed.run(program(name, workload), &input, Stdio::null());
            race(
                &format!("Ten times: {}, from {source}", workload.title),
                Clock::Cpu,
                &[
                    ("engine", &|| run("with_engine", workload.name)),
                    ("read alone", &|| run("with_std", "read")),
                ],
            )?;
        }
        fs::remove_file(input)?;
    }
    Ok(())
}
