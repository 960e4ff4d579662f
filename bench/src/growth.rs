//! The row about code that is ten times as long.

use anyhow::Result;

use crate::bundling::{cargo_solo, run_in};
use crate::library::Project;
use crate::measure::{Clock, race};

const PRELUDE: &str = r#"pub struct Guard;
impl Drop for Guard { fn drop(&mut self) { println!("dropped") } }
pub const STEPS: [u32; 2] = [1, 2];
macro_rules! placed { ($value:expr) => {{ let sum = line!(); sum + $value }} }
"#;

/// Statements that each ask a question about the whole function around them.
const STATEMENTS: [(&str, &str); 3] = [
    (
        "branches",
        "if sum > 0 { sum += STEPS.len() as u32 } else { sum += { STEPS[0] } }\n",
    ),
    ("expansions", "sum = placed!(sum);\n"),
    ("messages", "eprintln!(\"{} {sum}\", line!());\n"),
];

pub fn tenfold() -> Result<()> {
    let solo = cargo_solo()?;
    for (name, statement) in STATEMENTS {
        let project = |count: usize| -> Result<Project> {
            let project = Project::new(
                &format!("{name}-{count}"),
                r#"library = { path = "library" }"#,
            )?;
            // An older edition has its temporaries examined.
            project.write(
                "library/Cargo.toml",
                "[package]\nname = \"library\"\nedition = \"2018\"\n",
            )?;
            let body = statement.repeat(count);
            project.write("library/src/lib.rs", &format!("{PRELUDE}pub fn run(mut sum: u32) -> u32 {{\nlet _guard = Guard;\n{body}sum\n}}\n"))?;
            project.write("src/main.rs", "fn main() {\n    library::run(1);\n}\n")?;
            Ok(project)
        };
        let bundle = |project: &Project| {
            project.edit("src/main.rs")?;
            run_in(project, &solo, &["bundle", "--no-verify"])
        };
        let (short, long) = (project(200)?, project(2000)?);
        race(
            &format!("Bundling a function of {name}"),
            Clock::Cpu,
            &[("200", &|| bundle(&short)), ("2,000", &|| bundle(&long))],
        )?;
    }
    Ok(())
}
