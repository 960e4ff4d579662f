//! The built-in macros whose value depends on the crate or the file that they are compiled in.

use std::path::{Path as FilePath, PathBuf};

use anyhow::{Context, Result, bail};
use quote::quote;

use super::{Cfg, Mode, Namespace, Path, Place, Program};
use crate::bundle::syntax::macros::Budget;
use crate::bundle::syntax::outline::macro_name;
use crate::bundle::syntax::{
    Delimiter, Kind, Look, Span, Token, flatten, generated, intern, plain_text, string_value,
};

/// Where a built-in macro is called: its scope, and the outermost macro call around it.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub place: Place,
    pub span: Span,
}

/// What to print for a call of a built-in macro.
#[derive(Debug, Default)]
pub struct Builtin {
    /// `None` leaves the call for the judge's compiler.
    pub value: Option<Vec<Token>>,
    pub warning: Option<String>,
}

impl Builtin {
    fn of(value: Token) -> Self {
        Self {
            value: Some(vec![value]),
            warning: None,
        }
    }
}

/// The built-in macros, as one caller sees them.
pub struct Builtins<'p, 'a> {
    program: &'p mut Program<'a>,
    caller: Caller,
    budget: Budget,
}

impl<'p, 'a> Builtins<'p, 'a> {
    pub fn new(program: &'p mut Program<'a>, caller: Caller) -> Self {
        Self {
            program,
            caller,
            budget: Budget::default(),
        }
    }

    /// `None` for a macro that means the same everywhere.
    pub fn expand(&mut self, name: &str, arguments: &[Token]) -> Result<Option<Builtin>> {
        let krate = self.caller.place.krate;
        Ok(Some(match name {
            "cfg" => {
                let Some(predicate) = Cfg::parse(arguments) else {
                    return Ok(None);
                };
                let value = match self.program.settler(krate).reduce(&predicate) {
                    Cfg::Known(value) => Some(generated(quote!(#value))),
                    open if open == predicate => None,
                    open => Some(
                        [
                            generated(quote!(cfg!)),
                            vec![Token::delimited(Delimiter::Paren, open.tokens())],
                        ]
                        .concat(),
                    ),
                };
                Builtin {
                    value,
                    warning: None,
                }
            }
            "env" | "option_env" => {
                let variable = self.string_argument(arguments)?;
                self.variable(&variable, name == "option_env")?
            }
            "include" => {
                let file = self.included_path(arguments)?;
                let tokens = self.program.sources.read_tokens(krate, &file)?;
                Builtin {
                    value: Some(self.program.settler(krate).settle(&tokens, Mode::Code)),
                    warning: None,
                }
            }
            "include_str" => {
                let file = self.data_file(arguments)?;
                Builtin::of(Token::string(&self.program.sources.read_text(&file)?))
            }
            "include_bytes" => {
                let file = self.data_file(arguments)?;
                let literal = proc_macro2::Literal::byte_string(&self.program.host.read(&file)?);
                Builtin::of(Token::new(Kind::Literal(intern(&literal.to_string()))))
            }
            "module_path" => {
                let modules = self
                    .program
                    .tree
                    .module_path(self.program[self.caller.place.scope].module);
                Builtin::of(Token::string(
                    &[&[self.program.graph[krate].name], &modules[..]]
                        .concat()
                        .join("::"),
                ))
            }
            "file" | "line" | "column" => Builtin {
                value: None,
                warning: Some(format!(
                    "`{name}!` gives a place in the bundle, not in this file"
                )),
            },
            _ => return Ok(None),
        }))
    }

    fn variable(&self, name: &str, is_optional: bool) -> Result<Builtin> {
        let krate = &self.program.graph[self.caller.place.krate];
        let from_cargo = krate.env.get(name).cloned();
        let is_cargos = from_cargo.is_some() || name.starts_with("CARGO_") || name == "OUT_DIR";
        let value = from_cargo.or_else(|| self.program.host.dep_info(krate).env.remove(name));
        if is_optional && !is_cargos {
            let warning = value.map(|_| {
                format!("`option_env!` finds `{name}` set here, but will read it on the judge")
            });
            return Ok(Builtin {
                value: None,
                warning,
            });
        }
        let Some(value) = value else {
            // Outside `option_env!`, Cargo's check got by only because an open cfg is off here.
            return Ok(Builtin {
                value: is_optional
                    .then(|| generated(quote!(::std::option::Option::None::<&'static str>))),
                warning: None,
            });
        };
        let warning = (!is_cargos || FilePath::new(&value).is_absolute())
            .then(|| format!("`env!` copies this machine's `{name}` into the bundle"));
        let mut tokens = vec![Token::string(&value)];
        if is_optional {
            tokens = [
                generated(quote!(::std::option::Option::Some)),
                vec![Token::delimited(Delimiter::Paren, tokens)],
            ]
            .concat();
        }
        Ok(Builtin {
            value: Some(tokens),
            warning,
        })
    }

    fn data_file(&mut self, arguments: &[Token]) -> Result<PathBuf> {
        let file = self.included_path(arguments)?;
        self.program
            .sources
            .data_files
            .push((self.caller.place.krate, file.clone()));
        Ok(file)
    }

    pub(super) fn included_path(&mut self, arguments: &[Token]) -> Result<PathBuf> {
        let path = self.string_argument(arguments)?;
        let file = self
            .program
            .sources
            .file(self.caller.span)
            .context("a generated call cannot include a file")?;
        Ok(file.path.with_file_name("").join(path))
    }

    fn string_argument(&mut self, arguments: &[Token]) -> Result<String> {
        self.text_of(arguments.comma_separated().next().unwrap_or_default())
    }

    /// The text of an expression that the compiler evaluates while expanding.
    fn text_of(&mut self, expression: &[Token]) -> Result<String> {
        let expression = flatten(expression, false);
        let Some(last) = macro_name(&expression, 0) else {
            return match &expression[..] {
                [literal] => Ok(string_value(literal)
                    .unwrap_or_else(|| literal.text().trim_matches('\'').to_owned())),
                _ => bail!("cannot evaluate this argument as a string"),
            };
        };
        let (name, mut arguments) = (
            expression[last].text(),
            expression[last + 2].contents().cloned().unwrap_or_default(),
        );
        let found = self
            .program
            .resolve(
                self.caller.place,
                &Path::from_tokens(&expression[..=last]),
                Namespace::Macro,
            )
            .found;
        let value = match found.items().next() {
            Some(definition) => self
                .program
                .expand_rules(definition, &mut arguments, &mut self.budget)
                .map(|expansion| expansion.tokens),
            None if name == "concat" => {
                return arguments
                    .comma_separated()
                    .map(|piece| self.text_of(piece))
                    .collect();
            }
            None if name == "stringify" => {
                return Ok(plain_text(&flatten(&arguments, true)));
            }
            None => self
                .expand(name, &arguments)?
                .and_then(|builtin| builtin.value),
        };
        self.text_of(&value.with_context(|| format!("cannot evaluate `{name}!` as a string"))?)
    }
}
