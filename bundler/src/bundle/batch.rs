//! Bundles many binaries, checking each package once and reading each library once a thread.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use anyhow::{Result, anyhow};

use super::graph::{Graph, left_to};
use super::load::{Machine, Program};
use super::refine::{Bundle, Job, Request, Stages};
use super::rustc::{Cache, Compiler, Wish};
use crate::pool;
use crate::project::{Edition, Workspace};

/// Bundles each request, sharing work between them. One failure does not stop the others.
pub fn bundle_all(workspace: &Workspace, requests: &[Request]) -> Vec<Result<Bundle>> {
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
    let mut results = Vec::new();
    for group in groups {
        let members: Vec<_> = group.iter().map(|&number| &requests[number]).collect();
        let bundles = bundle_group(workspace, &members)
            .unwrap_or_else(|error| members.iter().map(|_| Err(anyhow!("{error:#}"))).collect());
        results.extend(group.into_iter().zip(bundles));
    }
    results.sort_by_key(|&(number, _)| number);
    results.into_iter().map(|(_, bundle)| bundle).collect()
}

fn can_share(one: &Request, other: &Request) -> bool {
    let key = |request: &Request| {
        let Request { binary, options } = request.clone();
        (
            binary.manifest_path,
            binary.is_example,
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

fn bundle_group(workspace: &Workspace, requests: &[&Request]) -> Result<Vec<Result<Bundle>>> {
    let (options, edition) = (&requests[0].options, edition(requests[0]));
    let judge = options.judge.as_ref();
    let binaries: Vec<_> = requests.iter().map(|request| &request.binary).collect();
    let (graph, toolchain) = Graph::load(workspace, &binaries, judge)?;
    let wish = Wish {
        judge,
        rustc: options.rustc.as_deref(),
        edition,
        crates: judge.map_or_else(Vec::new, |judge| left_to(&graph, judge)),
    };
    let compiler = Compiler::select(workspace, &toolchain, wish)?;
    let machine = Machine::new(&toolchain, Cache::new(&workspace.target_dir));
    each_by_itself(
        requests,
        || Stages::new(Program::new(&graph, &machine, edition)),
        |stages, request| {
            let binary = graph.binary(&request.binary.name)?;
            Job {
                workspace,
                request,
                stages,
                compiler: &compiler,
                binary,
            }
            .run()
        },
    )
}

/// Does `work` on each of `tasks`, with a state from `start` for each thread. A panic fails its own
/// task alone, and the next one gets a new state.
fn each_by_itself<Task: Sync, State, Done: Send>(
    tasks: &[Task],
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, &Task) -> Result<Done> + Sync,
) -> Result<Vec<Result<Done>>> {
    let (start, work) = (&start, &work);
    let hire = |_| {
        let mut state = start();
        move |job| {
            let attempt = AssertUnwindSafe(|| work(&mut state, &tasks[job as usize]));
            catch_unwind(attempt).unwrap_or_else(|_| {
                state = start();
                Err(anyhow!(
                    "cargo-solo failed on this binary; please report it"
                ))
            })
        }
    };
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let mut results = Vec::new();
    pool::on_threads(
        0..threads.min(tasks.len()),
        tasks.len() as u64,
        hire,
        |done| {
            results.push(done);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::each_by_itself;

    #[test]
    fn a_panic_costs_only_its_own_task_and_leaves_no_state_behind() {
        let tasks: Vec<u32> = (0..40).collect();
        let work = |is_spoiled: &mut bool, &task: &u32| {
            assert!(!*is_spoiled);
            *is_spoiled = task % 10 == 5;
            assert!(!*is_spoiled);
            Ok(task)
        };
        let done = each_by_itself(&tasks, || false, work).unwrap();
        let done: Vec<_> = done.into_iter().map(Result::ok).collect();
        let expected = tasks.iter().map(|&task| (task % 10 != 5).then_some(task));
        assert_eq!(done, expected.collect::<Vec<_>>());
    }
}
