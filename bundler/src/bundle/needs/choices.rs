//! A call whose expansion depends on open cfgs.

use super::Need;
use super::calls::Printing;
use super::scan::Scanner;
use super::substitute::{Position, is_place};
use crate::bundle::load::{Cfg, Namespace, Path};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Span, Token};

impl Scanner<'_, '_> {
    /// Reads an expansion that is there only under `condition`.
    pub fn branch(&mut self, condition: Cfg, tokens: &[Token]) -> (Cfg, Vec<Token>) {
        self.under(condition, |this| this.expansion(tokens))
    }

    pub fn under(
        &mut self,
        condition: Cfg,
        read: impl FnOnce(&mut Self) -> Vec<Token>,
    ) -> (Cfg, Vec<Token>) {
        let variables = self.locals.variables.depth();
        let inner = Cfg::all([self.condition.clone(), condition.clone()]);
        let outer = std::mem::replace(&mut self.condition, inner);
        let walked = read(self);
        self.condition = outer;
        if condition != Cfg::TRUE {
            self.locals.variables.leave(variables);
            self.findings.need(Need::Branch(condition.clone()));
        }
        (condition, walked)
    }

    /// Prints what the call at `span` gives under each open cfg. That copies or moves a variable
    /// that one of them names, which is right only where the call `is_value`.
    pub fn chosen(
        &mut self,
        expansions: Vec<(Cfg, Vec<Token>)>,
        span: Span,
        is_value: Option<bool>,
    ) -> Printing {
        let mut is_variable = |path: &[Token]| {
            let path = Path::at(path, 0).0;
            let found = self
                .program
                .resolve(self.place, &path, Namespace::Value)
                .found;
            match &path.segments[..] {
                [name] if !name.text().starts_with(char::is_uppercase) => true,
                [name] if found.defs.is_empty() => name.text() != "None",
                _ => found
                    .items()
                    .any(|item| self.program[item].is(Form::Static)),
            }
        };
        let mut places = (expansions.iter()).map(|(_, tokens)| is_place(tokens, &mut is_variable));
        if self.position == Position::Expression
            && expansions.len() > 1
            && match is_value {
                Some(true) => false,
                Some(false) => places.any(|it| it),
                None => places.all(|it| it),
            }
        {
            let message = "this call has to be expanded, and names a variable that depends on the judge's cfgs; have the macro give a value or a reference";
            self.findings.need(Need::Error(span, message));
        }
        Printing::Expansion(self.position.choose(expansions))
    }
}
