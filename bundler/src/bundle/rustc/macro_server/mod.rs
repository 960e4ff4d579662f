//! Runs procedural macros in the server that the toolchain ships for rust-analyzer, the one way to
//! load them on stable Rust.

mod wire;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::{FlatTree, Origins};

use crate::bundle::syntax::{Span, Symbol, Token, intern};
use crate::support::Edition;

/// The protocol versions whose messages `wire` knows.
const VERSIONS: RangeInclusive<u32> = 5..=6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum ProcMacroKind {
    CustomDerive,
    Attr,
    #[serde(alias = "FuncLike")]
    Bang,
}

#[derive(Clone, Debug)]
pub struct ProcMacro {
    pub library: PathBuf,
    pub name: Symbol,
    pub kind: ProcMacroKind,
    /// That of its crate, which the tokens that it makes have.
    pub edition: Edition,
}

/// What a macro can see of the crate that calls it.
#[derive(Clone, Copy, Debug)]
pub struct Caller<'a> {
    pub env: &'a BTreeMap<String, String>,
    pub working_dir: &'a Path,
}

#[derive(Debug)]
pub struct ProcMacroServer {
    child: Child,
    requests: ChildStdin,
    responses: BufReader<ChildStdout>,
}

impl ProcMacroServer {
    pub fn start(sysroot: &Path) -> Result<Self> {
        let name = format!(
            "rust-analyzer-proc-macro-srv{}",
            std::env::consts::EXE_SUFFIX
        );
        let places = ["libexec", "lib"].map(|folder| sysroot.join(folder).join(&name));
        let program = places.iter().find(|path| path.is_file()).with_context(|| {
            format!(
                "procedural macros need {}, which toolchains from rustup include",
                places[0].display()
            )
        })?;
        let mut child = Command::new(program)
            .env("RUST_ANALYZER_INTERNALS_DO_NOT_USE", "this is unstable")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let (requests, responses) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .context("no pipes to the macro server")?;
        let mut server = Self {
            child,
            requests,
            responses: BufReader::new(responses),
        };
        let version: u32 = server.ask("ApiVersionCheck", json!({}))?;
        ensure!(
            VERSIONS.contains(&version),
            "this toolchain's macro server speaks protocol {version}, and cargo-solo knows {} to {}; \
             update cargo-solo, or bundle with another toolchain",
            VERSIONS.start(),
            VERSIONS.end(),
        );
        Ok(server)
    }

    pub fn list(&mut self, library: &Path) -> Result<Vec<(Symbol, ProcMacroKind)>> {
        let listed: Result<Vec<(String, ProcMacroKind)>, String> =
            self.ask("ListMacros", json!({ "dylib_path": library }))?;
        let listed = listed.map_err(|message| anyhow!(message))?.into_iter();
        Ok(listed.map(|(name, kind)| (intern(&name), kind)).collect())
    }

    /// Expands `input` for the crate `caller`. New tokens get the span `call_site`, or `mixed_site`
    /// where the macro asks for hygiene.
    pub fn expand(
        &mut self,
        proc_macro: &ProcMacro,
        input: &[Token],
        attribute: Option<&[Token]>,
        caller: Caller<'_>,
        [call_site, mixed_site]: [Span; 2],
    ) -> Result<Vec<Token>> {
        let mut origins = Origins::new(call_site, mixed_site, proc_macro.edition);
        let request = json!({
            "lib": proc_macro.library,
            "env": caller.env.iter().collect::<Vec<_>>(),
            "current_dir": caller.working_dir,
            "macro_name": proc_macro.name,
            "macro_body": FlatTree::encode(input, &mut origins),
            "attributes": attribute.map(|tokens| FlatTree::encode(tokens, &mut origins)),
            "has_global_spans": { "def_site": Origins::MIXED_SITE, "call_site": Origins::CALL_SITE, "mixed_site": Origins::MIXED_SITE },
        });
        let expanded: Result<FlatTree, String> = self.ask("ExpandMacro", request)?;
        let tree = expanded.map_err(|message| anyhow!("it panicked: {message}"))?;
        tree.decode(&origins)
            .context("the macro server's answer is malformed")
    }

    fn ask<T: DeserializeOwned>(&mut self, name: &str, body: Value) -> Result<T> {
        let request = format!("{}\n", json!({ name: body }));
        self.requests
            .write_all(request.as_bytes())
            .context("the macro server stopped")?;
        let start = format!("{{\"{name}\"");
        let mut line = Vec::new();
        // What a macro prints arrives on the same pipe.
        while self.responses.read_until(b'\n', &mut line)? > 0 {
            let text = String::from_utf8_lossy(&line);
            if let Some(at) = text.find(&start) {
                let mut response: Value = serde_json::from_str(&text[at..])?;
                return serde_json::from_value(response[name].take())
                    .context("the macro server's answer is malformed");
            }
            line.clear();
        }
        bail!("the macro server stopped without an answer")
    }
}

impl Drop for ProcMacroServer {
    fn drop(&mut self) {
        // It may have exited already, and there is nobody to tell.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
