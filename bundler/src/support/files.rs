//! Reading and writing the user's files so that nothing is lost.

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use encoding_rs::UTF_8;
use tempfile::NamedTempFile;
use toml_edit::DocumentMut;

/// `path` for a message: relative to the current folder when it is nearby.
pub fn shown(path: &Path) -> String {
    const MOST_STEPS_UP: usize = 2;
    let current = std::env::current_dir().unwrap_or_default();
    let bases = current.ancestors().take(MOST_STEPS_UP + 1);
    for (steps, base) in bases.filter(|base| base.parent().is_some()).enumerate() {
        if let Ok(rest) = path.strip_prefix(base) {
            let up = std::iter::repeat_n("..".as_ref(), steps);
            let relative: PathBuf = up.chain(rest).collect();
            if !relative.as_os_str().is_empty() {
                return relative.display().to_string();
            }
        }
    }
    path.display().to_string()
}

/// Whether an entry of a folder is hidden, a backup, or something that a system or a build leaves.
pub fn is_litter(path: &Path) -> bool {
    const ENDINGS: &[&str] = &["~", ".bak", ".orig", "Zone.Identifier"];
    const NAMES: &[&str] = &["Thumbs.db", "desktop.ini"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#'])
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || NAMES.contains(&&*name)
        || path.join("CACHEDIR.TAG").exists()
}

/// The entries of a folder, by name, without litter; none if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| !is_litter(path));
    paths.sort();
    paths
}

/// The text of a file in UTF-8 or, behind a byte order mark, UTF-16; `None` if it is missing.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let failed = || format!("cannot read {}", shown(path));
    let bytes = match fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        read => read.with_context(failed)?,
    };
    Ok(Some(decode(&bytes).with_context(failed)?.into_owned()))
}

/// Bytes in UTF-8 or, behind a byte order mark, UTF-16.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, encoding, is_broken) = UTF_8.decode(bytes);
    if is_broken {
        let before = text
            .split(char::REPLACEMENT_CHARACTER)
            .next()
            .unwrap_or_default();
        let (line, name) = (before.split('\n').count(), encoding.name());
        bail!("line {line} is not {name}; save the file as UTF-8");
    }
    Ok(text)
}

/// Creates or replaces a file, and any missing folders. A reader sees the old or the new
/// contents, never a part. Links are followed and permissions kept.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            // A device or a pipe is written to, not replaced.
            return fs::write(path, contents);
        }
        let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = draft(&target, contents)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.persist(target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", shown(path)))
}

/// Creates a file as [`write_atomically`] does, unless it exists. Returns whether it did.
pub fn create_new(path: &Path, contents: &[u8]) -> Result<bool> {
    let create = || match draft(path, contents)?.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(failure.error),
    };
    create().with_context(|| format!("cannot write {}", shown(path)))
}

/// Changes a TOML file, keeping its comments, order and line ends.
pub fn edit_toml(path: &Path, edit: impl FnOnce(&mut DocumentMut)) -> Result<()> {
    let old = read_text(path)?.unwrap_or_default();
    let mut document: DocumentMut = old.parse().with_context(|| shown(path))?;
    let unedited = document.to_string();
    edit(&mut document);
    let mut new = document.to_string();
    if new == unedited {
        return Ok(());
    }
    if old.contains("\r\n") {
        new = new.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    write_atomically(path, new.as_bytes())
}

/// A finished temporary file beside `path`, with the permissions of any new file.
fn draft(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    draft.write_all(contents)?;
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_atomic_write_replaces() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file");
        assert!(create_new(&path, b"first").unwrap());
        assert!(!create_new(&path, b"second").unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"first");
        write_atomically(&path, b"third").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"third");
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }

    #[test]
    fn text_is_read_behind_any_byte_order_mark() {
        let file = NamedTempFile::new().unwrap();
        let encodings: [&[u8]; 4] = [
            b"hi",
            b"\xEF\xBB\xBFhi",
            b"\xFF\xFEh\0i\0",
            b"\xFE\xFF\0h\0i",
        ];
        for bytes in encodings {
            fs::write(&file, bytes).unwrap();
            assert_eq!(read_text(file.path()).unwrap().unwrap(), "hi");
        }
    }
}
