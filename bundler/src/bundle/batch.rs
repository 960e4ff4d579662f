//! Bundles many binaries, checking each package once and reading each library once a thread.

use anyhow::{Result, anyhow};

use super::group::Group;
use super::refine::{Bundle, Request};
use crate::support::Edition;
use crate::workspace::Workspace;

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
        let bundles = Group::new(workspace, &members, edition(members[0]))
            .and_then(Group::bundle)
            .unwrap_or_else(|error| members.iter().map(|_| Err(anyhow!("{error:#}"))).collect());
        results.extend(group.into_iter().zip(bundles));
    }
    results.sort_by_key(|&(number, _)| number);
    results.into_iter().map(|(_, bundle)| bundle).collect()
}

fn can_share(one: &Request, other: &Request) -> bool {
    let key = |request: &Request| {
        let Request {
            binary, options, ..
        } = request.clone();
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
fn edition(
    Request {
        binary, options, ..
    }: &Request,
) -> Edition {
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
