//! Hygiene contexts, which tell a macro's variables from its caller's.

use crate::bundle::syntax::Span;

/// One expansion's copy of the tokens that had one context in the macro's definition.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// Equal for the contexts that one expansion made.
    pub expansion: u32,
    /// The name in the macro's definition.
    pub definition: Span,
    /// The context that the tokens have there, under which they can use the variables around it.
    pub outer: u32,
}

/// All contexts by number. Number 0 is that of code outside macros.
#[derive(Debug)]
pub struct Contexts(Vec<Context>);

impl Default for Contexts {
    fn default() -> Self {
        Self(vec![Context::default()])
    }
}

impl Contexts {
    /// Starts an expansion: the result maps a context in the definition to a new one.
    pub fn expansion(&mut self, definition: Span) -> impl FnMut(u32) -> u32 {
        let first = self.0.len();
        move |outer| {
            let known = (first..self.0.len()).find(|&number| self.0[number].outer == outer);
            known.unwrap_or_else(|| {
                self.0.push(Context {
                    expansion: first as u32,
                    definition,
                    outer,
                });
                self.0.len() - 1
            }) as u32
        }
    }

    /// The number that the next context will get.
    pub fn next(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn get(&self, number: u32) -> Context {
        self.0[number as usize]
    }
}
