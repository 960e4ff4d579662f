//! Makes a bundle as small as its limit needs, and no less readable than that.

use anyhow::Result;

use super::Job;
use super::repair::Repairs;
use super::squeeze::squeeze;
use crate::bundle::emit::{Rendered, Unit, credits, render, without_inline_hints};
use crate::bundle::shake::{Keep, Selection};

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

    fn render(&self, unit: &Unit, repairs: &Repairs, minify: bool) -> Rendered {
        let graph = self.stages.program.graph;
        render(&repairs.applied(unit), minify, |krate| {
            credits(&graph[krate], self.request.options.full_licenses)
        })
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
        let can_shrink = !unit.libraries.is_empty();
        let is_over = |draft: &Draft| {
            can_shrink && limit.is_some_and(|limit| draft.rendered.text.len() as u64 > limit)
        };
        let mut minify = options.minify == Some(true);
        let rendered = self.render(&unit, repairs, minify);
        let mut draft = Draft {
            selection,
            unit,
            rendered,
            fitting: Vec::new(),
            is_squeezed: false,
            warnings: Vec::new(),
        };

        if let Some(keep) = squeezable
            && options.squeeze.unwrap_or(is_over(&draft))
        {
            if let Some(cuts) = squeeze(self.stages, self.binary, keep, self.compiler, repairs)? {
                let selection = self.stages.shaker().shake(self.binary, keep, &cuts);
                let unit = self.stages.emit(self.binary, &selection)?;
                let rendered = self.render(&unit, repairs, minify);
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
        if options.minify.is_none() && is_over(&draft) {
            minify = true;
            draft.rendered = self.render(&draft.unit, repairs, minify);
            draft.fitting.push("minified");
        }
        if minify && is_over(&draft) {
            draft
                .unit
                .libraries
                .iter_mut()
                .for_each(|(_, library)| without_inline_hints(library));
            let rendered = self.render(&draft.unit, repairs, minify);
            draft.fitting.extend(
                (rendered.text.len() < draft.rendered.text.len())
                    .then_some("dropped `#[inline]` hints"),
            );
            draft.rendered = rendered;
        }
        Ok(draft)
    }
}
