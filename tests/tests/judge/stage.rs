//! Projects that stay built from one test to the next, since most tests run the same solution.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::path::Path;

use tests::{Project, cargo_solo};

const MANIFEST: &str = "[package]\nname = \"app\"\nedition = \"2021\"\n[workspace]\n";

/// A project that one test has to itself. It starts with only its manifest, its solution and
/// what was built of that.
pub struct Stage {
    project: Project,
    _lock: File,
}

impl Stage {
    /// The first of the projects for `source` that no other test is using.
    pub fn of(source: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        let all = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let take = |number: u32| {
            let folder = all.join(format!("stage-{:x}-{number}", hasher.finish()));
            let lock = File::create(folder.with_extension("lock")).unwrap();
            lock.try_lock().ok().map(|()| (folder, lock))
        };
        let (folder, _lock) = (0..).find_map(take).unwrap();
        let project = Project::at(folder);

        // What another build of cargo-solo has left is not to be trusted.
        let build = format!("{:?}", fs::metadata(cargo_solo()).unwrap().modified());
        let own = [
            ("Cargo.toml", MANIFEST),
            ("src/main.rs", source),
            ("target/build", &build),
        ];
        let is_intact = |(path, text): &(&str, &str)| {
            fs::read(project.path(path)).is_ok_and(|found| found == text.as_bytes())
        };
        if own.iter().all(is_intact) {
            clear(
                project.root(),
                &["Cargo.toml", "Cargo.lock", "src", "target"],
            );
            clear(&project.path("src"), &["main.rs"]);
        } else {
            clear(project.root(), &[]);
            own.iter()
                .for_each(|(path, text)| project.write(path, text));
        }
        Self { project, _lock }
    }
}

impl Deref for Stage {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

fn clear(folder: &Path, kept: &[&str]) {
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry.unwrap().path();
        if !kept.iter().any(|name| path.ends_with(name)) {
            fs::remove_dir_all(&path)
                .or_else(|_| fs::remove_file(&path))
                .unwrap();
        }
    }
}
