//! Generates projects for the bundler to work on.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

const FILES_PER_FOLDER: usize = 20;
/// This many make a file of 5 KB.
const TYPES_PER_FILE: usize = 6;

/// A package named `app`, in a folder of its own.
pub struct Project {
    pub root: PathBuf,
}

impl Project {
    pub fn new(name: &str, dependency: &str) -> Result<Self> {
        let root = crate::scratch(name)?;
        let manifest = format!(
            "{}\n[dependencies]\n{dependency}\n\n[workspace]\n",
            package("app")
        );
        write(&root.join("Cargo.toml"), &manifest)?;
        Ok(Self { root })
    }

    /// A project whose binaries `p0`, `p1`, ... each use a few modules of a library of `files`.
    pub fn with_library(name: &str, files: usize, binaries: usize) -> Result<Self> {
        let project = Self::new(name, r#"library = { path = "library" }"#)?;
        project.write("library/Cargo.toml", &package("library"))?;
        let folders = files / FILES_PER_FOLDER;
        project.write("library/src/lib.rs", &declarations("topic", 0..folders))?;
        for folder in 0..folders {
            let parts = folder * FILES_PER_FOLDER..(folder + 1) * FILES_PER_FOLDER;
            let path = format!("library/src/topic{folder}");
            project.write(
                &format!("{path}/mod.rs"),
                &declarations("part", parts.clone()),
            )?;
            for part in parts {
                project.write(&format!("{path}/part{part}.rs"), &module(part))?;
            }
        }
        for binary in 0..binaries {
            project.write(&format!("src/bin/p{binary}.rs"), &solution(binary))?;
        }
        Ok(project)
    }

    pub fn write(&self, relative: &str, text: &str) -> Result<()> {
        write(&self.root.join(relative), text)
    }

    /// Changes the program that `relative` compiles to, as no earlier edit did.
    pub fn edit(&self, relative: &str) -> Result<()> {
        const MAIN: &str = "fn main() {";
        let text = fs::read_to_string(self.root.join(relative))?;
        let (before, after) = text.split_once(MAIN).expect("a solution has a `main`");
        let (_, body) = after.split_once('\n').expect("`main` has a body");
        let stamp = SystemTime::UNIX_EPOCH.elapsed()?.as_nanos();
        let edited = format!("{before}{MAIN} std::hint::black_box({stamp}_u128);\n{body}");
        self.write(relative, &edited)
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(File::create(path)?.write_all(text.as_bytes())?)
}

fn package(name: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
}

fn declarations(prefix: &str, numbers: std::ops::Range<usize>) -> String {
    numbers
        .map(|number| format!("pub mod {prefix}{number};\n"))
        .collect()
}

fn module_path(part: usize) -> String {
    format!("topic{}::part{part}", part / FILES_PER_FOLDER)
}

/// Types with the same method names, as in real libraries. Most modules build on an earlier one.
fn module(part: usize) -> String {
    let base = match part {
        0..FILES_PER_FOLDER => "values.len() as u64".to_owned(),
        _ => format!(
            "crate::{}::Table0::new(values).total()",
            module_path(part / FILES_PER_FOLDER)
        ),
    };
    let table = |index| {
        format!(
            "/// Running sums under a modulus.
#[derive(Clone, Debug, Default)]
pub struct Table{index} {{
    sums: Vec<u64>,
}}

impl Table{index} {{
    pub fn new(values: &[u64]) -> Self {{
        let mut sums = vec![{base}];
        for (place, value) in values.iter().enumerate() {{
            sums.push((sums[place] + value * {part} + {index}) % 998_244_353);
        }}
        Self {{ sums }}
    }}

    pub fn total(&self) -> u64 {{
        self.sums[self.sums.len() - 1]
    }}

    pub fn first_above(&self, bound: u64) -> Option<usize> {{
        self.sums.iter().position(|&sum| sum > bound)
    }}
}}

impl std::fmt::Display for Table{index} {{
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {{
        write!(f, \"table {index} of part {part}: {{:?}}\", self.sums)
    }}
}}

"
        )
    };
    (0..TYPES_PER_FILE).map(table).collect()
}

fn solution(number: usize) -> String {
    let call = |step: usize| {
        let module = module_path((number * 37 + step * 131) % 400);
        format!("    println!(\"{{}}\", library::{module}::Table{step}::new(&values).total());\n")
    };
    let calls: String = (1..=3).map(call).collect();
    format!("fn main() {{\n    let values = [{number}, 2, 3];\n{calls}}}\n")
}
