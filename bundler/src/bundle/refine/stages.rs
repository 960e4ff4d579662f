//! The stages below `refine`, with what they remember between drafts and between binaries.

use anyhow::Result;

use crate::bundle::emit::{Unit, emit};
use crate::bundle::load::Program;
use crate::bundle::needs::Linker;
use crate::bundle::shake::{Index, Selection, Shaker};
use crate::bundle::syntax::CrateId;

pub struct Stages<'a> {
    pub(super) program: Program<'a>,
    pub(super) linker: Linker,
    pub(super) index: Index,
    /// The same sources, loaded with other promises.
    pub(super) others: Vec<Self>,
}

impl<'a> Stages<'a> {
    pub fn new(program: Program<'a>) -> Self {
        Self {
            program,
            linker: Linker::default(),
            index: Index::default(),
            others: Vec::new(),
        }
    }

    pub(super) fn shaker(&mut self) -> Shaker<'_, 'a> {
        Shaker::new(&mut self.program, &mut self.linker, &mut self.index)
    }

    pub(super) fn emit(&mut self, binary: CrateId, selection: &Selection) -> Result<Unit> {
        emit(&mut self.program, &mut self.linker, binary, selection)
    }
}
