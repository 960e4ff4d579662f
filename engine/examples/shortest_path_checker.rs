//! Accepts any shortest simple path. It is called as testlib's are: `CMD INPUT OUTPUT ANSWER`.

mod support;

use std::{fs::File, path::PathBuf, process::ExitCode};

use engine::io::{Reader, Result};
use support::graph::Query;

const WRONG_ANSWER: u8 = 1;
const CHECKER_FAULT: u8 = 3;

fn main() -> ExitCode {
    let (status, message) = match find_mistake() {
        Ok(None) => (0, "ok".to_owned()),
        Ok(Some(mistake)) => (WRONG_ANSWER, format!("wrong answer: {mistake}")),
        Err(fault) => (CHECKER_FAULT, format!("FAIL: {fault}")),
    };
    eprintln!("{message}");
    ExitCode::from(status)
}

/// What is wrong with the output. An error is a fault in anything else.
fn find_mistake() -> Result<Option<String>> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let mut open = || -> Result<Reader<File>> {
        let path = paths.next().ok_or("expected INPUT OUTPUT ANSWER")?;
        let file = File::open(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(Reader::new(file))
    };
    let (mut input, output, mut answer) = (open()?, open()?, open()?);
    let query = Query::read(&mut input).map_err(|error| format!("the input: {error}"))?;
    // A case without an answer comes with an empty file.
    let best = match answer.at_end()? {
        true => query.naive_path().map(|(distance, _)| distance),
        false => proven_distance(&query, answer).map_err(|error| format!("the answer: {error}"))?,
    };
    Ok(match (proven_distance(&query, output), best) {
        (Err(mistake), _) => Some(mistake.to_string()),
        (Ok(found), best) if found == best => None,
        (Ok(None), Some(best)) => Some(format!("there is a path of length {best}")),
        (Ok(Some(found)), Some(best)) if found > best => {
            Some(format!("the path has length {found}, the shortest {best}"))
        }
        _ => return Err("the output is better than the answer".into()),
    })
}

/// The distance that `file` claims, if its path bears that out; `None` if it claims no path.
fn proven_distance(query: &Query, mut file: Reader<File>) -> Result<Option<u64>> {
    let claimed = u64::try_from(file.read_int_in(-1..=i64::MAX)?).ok();
    if let Some(claimed) = claimed {
        let count = file.read_int()?;
        let length = query.measure(&file.read_vec(count)?)?;
        if length != claimed {
            return Err(format!("the path has length {length}, not {claimed}").into());
        }
    }
    if !file.at_end()? {
        file.read_bytes()?;
        return Err(file.unexpected("the end of the output"));
    }
    Ok(claimed)
}
