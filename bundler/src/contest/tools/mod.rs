//! The first text of a problem's tool, from the problem's own solution.

mod add;
mod declarations;

pub use add::add_tool;

use crate::problem::Role;
use crate::support::Edition;
use declarations::Solution;

/// The library that `init` writes.
const ENGINE: &str = "engine";
/// The libraries whose `input!` can read from a `source::once::OnceSource`.
const WITH_SOURCES: [&str; 2] = [ENGINE, "proconio"];

/// A program that compiles, for the problem called `name` whose solution is `solution`.
fn start(role: Role, name: &str, solution: &str, edition: Edition) -> String {
    let solution = Solution::new(solution, edition);
    let library = solution.library();
    let template = match role {
        Role::Reference => {
            let heading = format!(
                "// A plain, slow solution. `cargo solo stress {name}` holds `{name}` against it."
            );
            return format!("{heading}\n\n{}", solution.reading_part());
        }
        Role::Generator if library == Some(ENGINE) => include_str!("generator.rs.txt"),
        Role::Generator => include_str!("plain_generator.rs.txt"),
        Role::Checker => include_str!("checker.rs.txt"),
        Role::Interactor => include_str!("interactor.rs.txt"),
        Role::Scorer => include_str!("scorer.rs.txt"),
    };
    let declarations = solution.opening_declarations();
    let readable = declarations.zip(library.filter(|name| WITH_SOURCES.contains(name)));
    let (imports, reading) = match readable {
        Some((declarations, library)) => (
            format!(
                "#[allow(unused_imports)]\n{}\n",
                solution
                    .imports()
                    .trim_end()
                    .replace("\nuse ", "\n#[allow(unused_imports)]\nuse ")
            ),
            format!(
                "let mut source = {library}::source::once::OnceSource::from(&*input);\n    \
                 input! {{ from &mut source, {} }}",
                declarations.trim_end_matches(',')
            ),
        ),
        None => (
            String::new(),
            "let input: Vec<_> = input.split_whitespace().collect();".into(),
        ),
    };
    let hint = declarations.map(|text| {
        let words: Vec<_> = text.split_whitespace().collect();
        format!(
            "// The solution starts by reading {}\n    ",
            words.join(" ")
        )
    });
    let imports = if imports.is_empty() {
        imports
    } else {
        imports + "\n"
    };
    (template
        .replace("$NAME", name)
        .replace("$IMPORTS\n", &imports))
    .replace("$HINT", &hint.unwrap_or_default())
    .replace("$READING", &reading)
}
