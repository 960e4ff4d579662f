//! Makes a bundle as small as its limit needs, and no less readable than that.

use anyhow::Result;

use super::Job;
use super::repair::Repairs;
use super::squeeze::{Memory, Squeezer};
use crate::bundle::emit::{Rendered, Style, Unit, render, without_inline_hints};
use crate::bundle::shake::{Keep, Selection};
use crate::project::Comments;

/// A bundle that has been fitted, and not yet verified.
pub struct Draft {
    pub selection: Selection,
    pub unit: Unit,
    pub rendered: Rendered,
    pub fitting: Vec<&'static str>,
    pub is_squeezed: bool,
    pub warnings: Vec<String>,
}

impl Job<'_, '_> {
    pub(super) fn limit(&self) -> Option<u64> {
        let options = &self.request.options;
        options
            .max_bytes
            .or_else(|| options.judge.as_ref()?.max_bytes)
    }

    fn render(&self, unit: &Unit, repairs: &Repairs, style: Style) -> Rendered {
        render(
            &self.stages.program,
            self.binary,
            &repairs.applied(unit),
            style,
        )
    }

    /// Applies what was asked for, and then each further step for as long as the limit needs one.
    pub(super) fn fit(
        &mut self,
        selection: Selection,
        unit: Unit,
        repairs: &Repairs,
        squeezable: Option<Keep>,
    ) -> Result<Draft> {
        let options = &self.request.options;
        let limit = self.limit();
        let is_over =
            |draft: &Draft| limit.is_some_and(|limit| draft.rendered.text.len() as u64 > limit);
        let mut style = self.style();
        let rendered = self.render(&unit, repairs, style);
        let mut draft = Draft {
            selection,
            unit,
            rendered,
            fitting: Vec::new(),
            is_squeezed: false,
            warnings: Vec::new(),
        };

        if let Some(keep) = squeezable
            && options
                .squeeze
                .unwrap_or(is_over(&draft) && !draft.unit.libraries.is_empty())
        {
            let (binary, judge) = (
                &self.request.binary,
                options.judge.as_ref().map(|judge| &judge.id),
            );
            let mut squeezer = Squeezer {
                stages: self.stages,
                binary: self.binary,
                keep,
                compiler: self.compiler,
                repairs,
                memory: Memory {
                    cache: &self.workspace.memory.cache,
                    slot: format!("{:?}", (&binary.manifest_path, &binary.name, judge, keep)),
                },
            };
            if let Some(cuts) = squeezer.squeeze()? {
                let selection = self.stages.shaker().shake(self.binary, keep, &cuts);
                let unit = self.stages.emit(self.binary, &selection)?;
                let rendered = self.render(&unit, repairs, style);
                if rendered.text.len() < draft.rendered.text.len() {
                    draft = Draft {
                        selection,
                        unit,
                        rendered,
                        is_squeezed: true,
                        ..draft
                    };
                    draft
                        .fitting
                        .extend(options.squeeze.is_none().then_some("squeezed"));
                }
            } else {
                draft.warnings.push("falling back to the shaken bundle, since no squeezed one could be shown to do the same".to_owned());
            }
        }
        if is_over(&draft) && style.comments == Comments::All {
            style.comments = Comments::Solution;
            self.restyle(
                &mut draft,
                repairs,
                style,
                "dropped the libraries' comments",
            );
        }
        if is_over(&draft) && options.minify.is_none() {
            style.minify = true;
            self.restyle(&mut draft, repairs, style, "minified");
        }
        if is_over(&draft) && style.minify {
            for (_, library) in &mut draft.unit.libraries {
                without_inline_hints(library);
            }
            self.restyle(&mut draft, repairs, style, "dropped `#[inline]` hints");
        }
        if is_over(&draft) {
            (style.comments, style.credits_alone) = (Comments::None, true);
            self.restyle(&mut draft, repairs, style, "dropped comments");
        }
        if is_over(&draft) {
            style.reformats = true;
            self.restyle(&mut draft, repairs, style, "reformatted the solution");
        }
        Ok(draft)
    }

    /// Prints the draft in another style, and takes that if it is shorter.
    fn restyle(&self, draft: &mut Draft, repairs: &Repairs, style: Style, step: &'static str) {
        let rendered = self.render(&draft.unit, repairs, style);
        if rendered.text.len() < draft.rendered.text.len() {
            draft.rendered = rendered;
            draft.fitting.push(step);
        }
    }
}
