//! A bundle depends on its sources alone.

use tests::Project;

const CONTEST: &str = r#"
//- /src/bin/a.rs
use algo::prelude::*;
fn main() { println!("{} {}", algo::twice!(Meter(1).size()), base::NAME); }
//- /src/bin/b.rs
use algo::prelude::*;
fn main() { println!("{} {}", Inch(1).size() + Inch(2).half(), base::twice!(3)); }
//- /src/bin/c.rs
#[macro_export]
macro_rules! twice { () => { 2 }; }
mod algo { pub fn own() -> u8 { twice!() } }
fn main() { println!("{}", algo::own() + ::algo::twice!(1)); }
//- /algo/Cargo.toml
package.edition = "2018"
dependencies.base.path = "../base"
//- /algo/src/lib.rs
pub mod prelude { pub use crate::units::*; pub use base::Size; }
mod units;
#[macro_export]
macro_rules! twice { ($x:expr) => { $x + $x }; }
//- /algo/src/units.rs
macro_rules! units {
    ($($name:ident = $size:expr),*) => {$(
        pub struct $name(pub u32);
        impl base::Size for $name { fn size(&self) -> u32 { self.0 * $size } }
    )*};
}
units!(Meter = 1000, Inch = 25);
//- /base/build.rs
fn main() {
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/name.rs", "\"base\"").unwrap();
}
//- /base/src/lib.rs
pub const NAME: &str = include!(concat!(env!("OUT_DIR"), "/name.rs"));
pub trait Size {
    fn size(&self) -> u32;
    fn half(&self) -> u32 { self.size() / 2 }
}
#[macro_export]
macro_rules! twice { ($x:expr) => { 2 * $x }; }
"#;

#[test]
fn a_bundle_is_the_same_in_any_folder_and_any_company() {
    let (together, apart) = (Project::of_packages(CONTEST), Project::of_packages(CONTEST));
    for flags in ["", "--minify --squeeze", "--no-shake"] {
        together
            .solo(&format!("bundle {flags}"))
            .exits(0)
            .omits("warning:");
        for name in ["c", "b", "a"] {
            let alone = apart.solo_in("src", &format!("bundle {name} --stdout {flags}"));
            let source = together.read(&format!("submissions/{name}/main.rs"));
            assert_eq!(alone.exits(0).stdout, source, "{name} {flags}");
            let folder = together.root().file_name().unwrap().to_str().unwrap();
            assert!(!source.contains(folder), "{source}");
        }
    }
}
