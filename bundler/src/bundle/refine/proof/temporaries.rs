//! One definition's MIR without the temporaries that only pass a value on.
//!
//! Where one impl is left, rustc knows an operand's type early and borrows it anew. Among many it
//! does not. The callees, the types of values and the variables that are read stay the same.

use rustc_hash::FxHashMap;

/// What stands for any temporary.
const TEMPORARY: &str = "_";
const PLUMBING: [&str; 3] = ["let _: &", "StorageLive(_)", "StorageDead(_)"];
const PASSING_ON: [&str; 3] = ["_ = &", "_ = copy ", "_ = deref_copy "];

/// `lines` start with the signature.
pub fn without_plumbing(lines: &[&str]) -> Vec<String> {
    let declares =
        |&(at, line): &(usize, &&str)| at == 0 || line.trim_start().starts_with("debug ");
    let declarations = lines.iter().enumerate().filter(declares);
    let mut variables = FxHashMap::from_iter([("_0", "_0".to_owned())]);
    for local in declarations
        .flat_map(|(_, line)| pieces(line))
        .filter(|piece| is_local(piece))
    {
        let name = format!("_{}", variables.len());
        variables.entry(local).or_insert(name);
    }
    let essence = |line: &&str| {
        let renamed = pieces(line.trim_start()).map(|piece| match is_local(piece) {
            true => variables.get(piece).map_or(TEMPORARY, String::as_str),
            false => piece,
        });
        let line: String = renamed.collect();
        let line = line.replacen("let mut _", "let _", 1);
        let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if starts(&PLUMBING) {
            return None;
        }
        // A cast is no mere passing on, and neither is a call through a pointer.
        if !starts(&PASSING_ON) || line.contains(" as ") || line.contains(" -> ") {
            return Some(line);
        }
        let names_a_place = |piece: &&str| is_local(piece) || piece.parse::<u32>().is_ok();
        let place: Vec<_> = pieces(&line).filter(names_a_place).collect();
        (!place.is_empty()).then(|| place.join(" "))
    };
    lines.iter().filter_map(essence).collect()
}

/// The words of `line`, and what stands between them.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let chunks =
        (line.as_bytes()).chunk_by(move |left, right| is_in_word(left) == is_in_word(right));
    chunks.filter_map(|chunk| str::from_utf8(chunk).ok())
}

fn is_local(word: &str) -> bool {
    (word.strip_prefix('_')).is_some_and(|number| number.parse::<u32>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::without_plumbing;

    fn essence(body: &str) -> Vec<String> {
        let text = format!("fn f(_1: (A, A), _2: A) -> A {{\n{body}");
        without_plumbing(&Vec::from_iter(text.lines()))
    }

    #[test]
    fn only_another_borrow_of_the_same_makes_no_difference() {
        let direct = "let mut _3: &A;\n_3 = &(_1.0: A);\n_0 = neg(copy _3);";
        let reborrowed =
            "let _3: &A;\nlet _4: &A;\n_4 = &(_1.0: A);\n_3 = &(*_4);\n_0 = neg(copy _3);";
        assert_eq!(essence(direct), essence(reborrowed));
        for (old, new) in [("_1.0", "_1.1"), ("(_1.0: A)", "_2"), ("neg", "not")] {
            assert_ne!(essence(direct), essence(&direct.replace(old, new)), "{new}");
        }
    }
}
