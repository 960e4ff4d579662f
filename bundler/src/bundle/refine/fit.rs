//! Makes a bundle as small as its limit needs, and no less readable than that.

use anyhow::Result;

use super::repair::Repairs;
use super::squeeze::{Assumption, Memory, Recheck, Squeezer};
use super::{Job, Request};
use crate::bundle::emit::{Rendered, Style, Unit, render, without_inline_hints};
use crate::bundle::shake::{Cuts, Keep, Selection};
use crate::bundle::syntax::Look;
use crate::problem::Comments;

/// From about this much minified code on, squeezing takes long enough to be worth a word.
const SLOW_BYTES: usize = 30_000;

const UNPROVED: &str =
    "falling back to the shaken bundle, since no squeezed one could be shown to do the same";

/// Whether a draft may be squeezed, and from which shaking.
pub enum Squeezing {
    Off,
    On(Keep),
    /// The cuts have just been searched for.
    Searched(Keep, Option<Cuts>),
}

impl Squeezing {
    /// A search serves one draft, since the next may have other repairs.
    pub fn take(&mut self) -> Self {
        let next = match *self {
            Self::Off => Self::Off,
            Self::On(keep) | Self::Searched(keep, _) => Self::On(keep),
        };
        std::mem::replace(self, next)
    }
}

/// A bundle that has been fitted, and not yet verified.
pub struct Draft {
    pub selection: Selection,
    pub unit: Unit,
    pub rendered: Rendered,
    pub fitting: Vec<&'static str>,
    pub is_squeezed: bool,
    /// Whether reviewing it has made its executable.
    pub is_newly_built: bool,
    /// What has yet to be checked about its cuts.
    pub assumption: Option<Assumption>,
    pub notes: Vec<String>,
}

impl<'a> Job<'_, 'a> {
    pub(super) fn limit(&self) -> Option<u64> {
        let options = &self.request.options;
        options
            .max_bytes
            .or_else(|| options.judge.as_ref()?.max_bytes)
    }

    /// From how many bytes of code on only squeezing can make a bundle fit, if it may be tried.
    pub(super) fn room_unsqueezed(&self, keep: Keep) -> Option<usize> {
        let may_squeeze = keep <= Keep::Inferable && self.request.options.squeeze != Some(false);
        let limit = usize::try_from(self.limit().filter(|_| may_squeeze)?).ok()?;
        // Dropping hints and attributes saves less than this.
        limit.checked_add(limit / 2)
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
        squeezing: Squeezing,
    ) -> Result<Draft> {
        let options = &self.request.options;
        let limit = self.limit();
        let is_over =
            |draft: &Draft| limit.is_some_and(|limit| draft.rendered.text.len() as u64 > limit);
        let mut style = self.style();
        let mut draft = self.smallest_code(selection, unit, repairs, style, squeezing)?;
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

    /// The draft as it is or squeezed, if that is asked for or needed and makes it smaller.
    fn smallest_code(
        &mut self,
        selection: Selection,
        unit: Unit,
        repairs: &Repairs,
        style: Style,
        squeezing: Squeezing,
    ) -> Result<Draft> {
        let (asked, limit) = (self.request.options.squeeze, self.limit());
        let weight = weight_of(&unit);
        let exceeds = |bytes: usize| limit.is_some_and(|limit| bytes as u64 > limit);
        // Formatting is slow, and wasted on what is far over the limit.
        let plain = (!exceeds(weight / 2)).then(|| self.render(&unit, repairs, style));
        let plain_bytes = plain.as_ref().map(|plain| plain.text.len());
        let is_needed = plain_bytes.is_none_or(exceeds) && !unit.libraries.is_empty();
        let mut notes = Vec::new();
        let mut assumption = None;
        let found = match squeezing {
            Squeezing::On(keep) if asked.unwrap_or(is_needed) => {
                let mut cuts;
                (cuts, assumption) = self.squeezer(keep, repairs, weight).squeeze(&selection)?;
                // Only a draft that is verified can wait for the check.
                if let Some(assumption) = assumption.take_if(|_| !self.request.options.verify)
                    && let Recheck::Replaced(others) =
                        (self.squeezer(keep, repairs, weight)).recheck(assumption, false)?
                {
                    cuts = others;
                }
                Some((keep, cuts))
            }
            Squeezing::Searched(keep, cuts) => Some((keep, cuts)),
            Squeezing::On(_) | Squeezing::Off => None,
        };
        if let Some((keep, cuts)) = found {
            match cuts {
                Some(mut cuts) => {
                    cuts.plain.clone_from(repairs.plain_items());
                    let selection = self.stages.shaker().shake(self.binary, keep, &cuts);
                    let unit = self.stages.emit(self.binary, &selection)?;
                    let rendered = self.render(&unit, repairs, style);
                    let is_smaller = plain_bytes.is_none_or(|bytes| rendered.text.len() < bytes);
                    if is_smaller && !(cuts.unused.is_empty() && cuts.removed.is_empty()) {
                        return Ok(Draft {
                            selection,
                            unit,
                            rendered,
                            fitting: Vec::from_iter(asked.is_none().then_some("squeezed")),
                            is_squeezed: true,
                            is_newly_built: false,
                            assumption,
                            notes,
                        });
                    }
                }
                None => notes.push(UNPROVED.to_owned()),
            }
        }
        Ok(Draft {
            rendered: plain.unwrap_or_else(|| self.render(&unit, repairs, style)),
            selection,
            unit,
            fitting: Vec::new(),
            is_squeezed: false,
            is_newly_built: false,
            assumption,
            notes,
        })
    }

    /// For a bundle that takes `weight` bytes before squeezing.
    pub(super) fn squeezer<'s>(
        &'s mut self,
        keep: Keep,
        repairs: &'s Repairs,
        weight: usize,
    ) -> Squeezer<'s, 'a> {
        let Request {
            binary,
            options,
            progress,
        } = self.request;
        let judge = options.judge.as_ref().map(|judge| &judge.id);
        let spared = self.stages.index.spared.items.len();
        let slot = format!(
            "{:?}",
            (&binary.manifest_path, &binary.name, judge, keep, spared)
        );
        Squeezer {
            stages: self.stages,
            binary: self.binary,
            keep,
            compiler: self.compiler,
            repairs,
            memory: Memory {
                cache: &self.workspace.results.cache,
                slot,
            },
            report: Box::new(move |step| {
                if weight >= SLOW_BYTES {
                    (progress.0)(binary, step)
                }
            }),
        }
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

/// About how many bytes `unit` takes when minified.
pub fn weight_of(unit: &Unit) -> usize {
    let mut weight = 0;
    unit.visit(|node| weight += node.head.weight());
    weight
}
