//! Writes a random case: several crates whose items call one another under clashing names.
//!
//! Every function takes `x: u64`, mixes a constant of its own into what its callees return, and
//! stops at zero. So whichever item a name resolves to, the program compiles and ends, and only its
//! output shows a wrong choice.

mod calls;
pub mod grammar;
mod items;
mod names;

use fastrand::Rng;

use calls::Callee;
use items::{Trait, Type};
use names::{Item, ItemId, Module, ModuleId};

/// Each crate depends on all those before it. The last is the binary.
const CRATES: [&str; 4] = ["base", "kit", "tools", "app"];
const EDITIONS: [&str; 3] = ["2018", "2021", "2024"];
const ITEMS_PER_CRATE: usize = 24;
const CALLS_IN_MAIN: usize = 10;

struct Generator {
    random: Rng,
    /// The crate being written.
    krate: usize,
    /// Editions drop temporaries at different times, which would earn a warning.
    has_one_edition: bool,
    serial: usize,
    modules: Vec<Module>,
    items: Vec<Item>,
    types: Vec<Type>,
    traits: Vec<Trait>,
    callees: Vec<Callee>,
    /// Macros that define a function and a type.
    item_macros: Vec<ItemId>,
    /// Words that only unreachable code holds.
    dead: Vec<String>,
}

/// The text of a case file.
pub fn case(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut generator = Generator {
        has_one_edition: random.bool(),
        random,
        krate: 0,
        serial: 0,
        modules: Vec::new(),
        items: Vec::new(),
        types: Vec::new(),
        traits: Vec::new(),
        callees: Vec::new(),
        item_macros: Vec::new(),
        dead: Vec::new(),
    };
    let mut edition = generator.pick(&EDITIONS);
    let mut files = String::new();
    for krate in 0..CRATES.len() {
        if !generator.has_one_edition {
            edition = generator.pick(&EDITIONS);
        }
        generator.krate = krate;
        files += &generator.package(edition);
    }
    format!("absent: {}\n{files}", generator.dead.join(" "))
}

/// A crate's manifest as a part of a case file, then its source folder and its root file. It
/// depends on the crates before it.
fn manifest(krate: usize, edition: &str) -> (String, String, String) {
    let (folder, file, up) = match CRATES[krate] {
        "app" => (String::new(), "main", ""),
        name => (format!("{name}/"), "lib", "../"),
    };
    let mut text = format!("//- /{folder}Cargo.toml\npackage.edition = \"{edition}\"\n");
    for name in &CRATES[..krate] {
        text += &format!("dependencies.{name}.path = \"{up}{name}\"\n");
    }
    (
        text,
        format!("{folder}src"),
        format!("{folder}src/{file}.rs"),
    )
}

impl Generator {
    fn package(&mut self, edition: &str) -> String {
        let root = self.add_modules();
        let anywhere = |this: &mut Self| this.random.usize(root..this.modules.len());
        for _ in 0..ITEMS_PER_CRATE {
            let module = anywhere(self);
            self.add_item(module);
        }
        let module = anywhere(self);
        self.plant_dead_code(module);

        if self.krate == CRATES.len() - 1 {
            self.add_main(root);
        }
        let (mut files, folder, file) = manifest(self.krate, edition);
        let source = self.print(root, &folder, &mut files);
        files + &format!("//- /{file}\n{source}")
    }

    fn add_main(&mut self, root: ModuleId) {
        let lines: String = (0..CALLS_IN_MAIN)
            .map(|_| format!("    println!(\"{{}}\", {});\n", self.call(Some(root))))
            .collect();
        self.write(root, format!("fn main() {{\n    let x = 63u64;\n{lines}}}"));
    }

    /// A module's text. Its children are inline, or are added to `files`.
    fn print(&mut self, module: ModuleId, folder: &str, files: &mut String) -> String {
        let mut text = self.modules[module].text.clone();
        for child in 0..self.modules.len() {
            if self.modules[child].parent != Some(module) {
                continue;
            }
            let name = self.modules[child].name;
            let inner = self.print(child, &format!("{folder}/{name}"), files);
            if self.random.bool() {
                text += &format!("pub mod {name} {{\n{inner}}}\n");
            } else {
                text += &format!("pub mod {name};\n");
                let ending = self.pick(&[".rs", "/mod.rs"]);
                *files += &format!("//- /{folder}/{name}{ending}\n{inner}");
            }
        }
        text
    }

    fn write(&mut self, module: ModuleId, item: String) {
        self.modules[module].text += &(item + "\n");
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    /// One of `0..count` that passes `test`, if there is any.
    fn pick_where(&mut self, count: usize, test: impl Fn(&Self, usize) -> bool) -> Option<usize> {
        let fitting: Vec<_> = (0..count).filter(|&index| test(self, index)).collect();
        self.random.choice(fitting)
    }

    fn unique(&mut self, stem: &str) -> String {
        self.serial += 1;
        format!("{stem}{}", self.serial)
    }
}
