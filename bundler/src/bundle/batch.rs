//! Bundles many binaries, checking each package once and reading each library once a thread.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, anyhow};

use super::cache::Cache;
use super::edition::Migrator;
use super::graph::Graph;
use super::job::Job;
use super::link::Linker;
use super::load::Program;
use super::shake::Shaker;
use super::verify::Compiler;
use super::{Bundle, Request};
use crate::project::{Edition, Workspace};

/// Room for the deepest nesting of brackets and macro calls that `load` lets through.
const STACK_BYTES: usize = 512 << 20;

/// Bundles each request, sharing work between them. One failure does not stop the others.
pub fn bundle_all(workspace: &Workspace, requests: &[Request]) -> Vec<Result<Bundle>> {
    let mut results: Vec<_> = requests
        .iter()
        .map(|_| {
            Err(anyhow!(
                "cargo-solo failed on this binary; please report it"
            ))
        })
        .collect();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (number, request) in requests.iter().enumerate() {
        match groups
            .iter_mut()
            .find(|group| can_share(&requests[group[0]], request))
        {
            Some(group) => group.push(number),
            None => groups.push(vec![number]),
        }
    }
    for group in groups {
        let members: Vec<_> = group.iter().map(|&number| &requests[number]).collect();
        match bundle_group(workspace, &members) {
            Ok(bundles) => bundles
                .into_iter()
                .for_each(|(member, bundle)| results[group[member]] = bundle),
            Err(error) => group
                .iter()
                .for_each(|&number| results[number] = Err(anyhow!("{error:#}"))),
        }
    }
    results
}

fn can_share(one: &Request, other: &Request) -> bool {
    let key = |request: &Request| {
        let Request { binary, options } = request.clone();
        (
            binary.manifest_path,
            binary.required_features,
            edition(request),
            options.judge.map(|judge| judge.id),
            options.rustc,
        )
    };
    key(one) == key(other)
}

/// The package's edition if the judge offers it, else the judge's nearest; 2018 at the least.
fn edition(Request { binary, options }: &Request) -> Edition {
    let offered = options
        .judge
        .iter()
        .flat_map(|judge| &judge.editions)
        .copied();
    let nearest = offered.min_by_key(|&edition| {
        (
            (edition as i32 - binary.edition as i32).abs(),
            edition < binary.edition,
        )
    });
    options
        .edition
        .or(nearest)
        .unwrap_or(binary.edition)
        .max(Edition::E2018)
}

fn bundle_group(
    workspace: &Workspace,
    requests: &[&Request],
) -> Result<Vec<(usize, Result<Bundle>)>> {
    let (options, edition) = (&requests[0].options, edition(requests[0]));
    let binaries: Vec<_> = requests.iter().map(|request| &request.binary).collect();
    let (graph, toolchain) = Graph::load(workspace, &binaries, options.judge.as_ref())?;
    let compiler = Compiler::select(workspace, &graph, &toolchain, options, edition)?;
    let migrator = Migrator::new(Cache::new(&workspace.target_dir));
    let next = AtomicUsize::new(0);
    let work = || {
        let mut shaker = Shaker::new(Linker::new(Program::new(
            &graph, edition, &toolchain, &migrator,
        )));
        let mut done = Vec::new();
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let Some(request) = requests.get(number) else {
                return done;
            };
            let job = |binary| {
                Job {
                    workspace,
                    request,
                    shaker: &mut shaker,
                    compiler: &compiler,
                    binary,
                }
                .run()
            };
            done.push((number, graph.binary(&request.binary.name).and_then(job)));
        }
    };
    thread::scope(|threads| {
        let count = thread::available_parallelism()
            .map_or(1, NonZero::get)
            .min(requests.len());
        let workers = (0..count).map(|_| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(threads, work)
        });
        let workers = workers.collect::<Result<Vec<_>, _>>()?;
        Ok(workers
            .into_iter()
            .filter_map(|worker| worker.join().ok())
            .flatten()
            .collect())
    })
}
