//! The built-in macros whose value depends on the crate or the file that they are compiled in.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use quote::quote;

use super::{Cfg, Doubt, Mode, Namespace, Path, Place, Program};
use crate::bundle::syntax::macros::Budget;
use crate::bundle::syntax::outline::macro_name;
use crate::bundle::syntax::{
    Delimiter, Kind, Look, Span, Token, flatten, generated, intern, is_keyword, plain_text,
    string_value,
};

/// The variables in which Cargo passes paths.
const PATH_VARIABLES: &[&str] = &[
    "CARGO",
    "CARGO_MANIFEST_DIR",
    "CARGO_MANIFEST_PATH",
    "OUT_DIR",
];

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
    pub doubt: Option<Doubt>,
}

impl Builtin {
    pub fn of(value: Token) -> Self {
        Self {
            value: Some(vec![value]),
            doubt: None,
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
                Builtin { value, doubt: None }
            }
            "env" | "option_env" => {
                let variable = self.string_argument(arguments)?;
                self.variable(&variable, name == "option_env")
            }
            "include" => {
                let file = self.included_path(arguments)?;
                let tokens = self.program.sources.tokens_for_body(krate, &file)?;
                Builtin {
                    value: Some(self.program.settler(krate).settle(&tokens, Mode::Code)),
                    doubt: None,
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
                let module = self.program[self.caller.place.scope].module;
                let edition = self.program.graph[krate].edition;
                let spelled = |name| match is_keyword(name, edition) {
                    true => format!("::r#{name}"),
                    false => format!("::{name}"),
                };
                let modules: String = self
                    .program
                    .tree
                    .module_path(module)
                    .into_iter()
                    .map(spelled)
                    .collect();
                Builtin::of(Token::string(&format!(
                    "{}{modules}",
                    self.program.graph[krate].name
                )))
            }
            "file" | "line" | "column" => Builtin {
                value: None,
                doubt: Some(Doubt::Place),
            },
            _ => return Ok(None),
        }))
    }

    /// The value of `file!`, `line!` or `column!`. A file outside the workspace is named from its
    /// package, since rustc would name it by its path on this machine.
    pub fn place(&self, name: &str) -> Result<Token> {
        let (sources, span) = (&self.program.sources, self.caller.span);
        let file = sources.file(span).context("generated code has no place")?;
        let offset = (span.position - file.start) as usize;
        let number = match name {
            "file" => {
                return Ok(Token::string(
                    &self.program.graph[file.krate].public(&file.path),
                ));
            }
            "line" => file.line_of(offset),
            _ if sources.is_on_fixed_line(span) => bail!(
                "`column!` would count in a line that is rewritten for the bundle's edition; give it a line of its own"
            ),
            _ => {
                1 + file.text[..offset]
                    .chars()
                    .rev()
                    .take_while(|&letter| letter != '\n')
                    .count()
            }
        };
        Ok(Token::new(Kind::Literal(intern(&format!("{number}u32")))))
    }

    fn value_of(&self, variable: &str) -> Option<String> {
        let krate = &self.program.graph[self.caller.place.krate];
        let from_cargo = krate.env.get(variable).cloned();
        from_cargo.or_else(|| self.program.host.dep_info(krate).env.remove(variable))
    }

    /// A submission is public, so it gets only the values that the project itself has given.
    fn variable(&self, name: &str, is_optional: bool) -> Builtin {
        let graph = self.program.graph;
        let Some(value) = self.value_of(name) else {
            // Outside `option_env!`, Cargo's check got by only because an open cfg is off here.
            let is_cargos = name.starts_with("CARGO_") || name == "OUT_DIR";
            let none = || generated(quote!(::std::option::Option::None::<&'static str>));
            return Builtin {
                value: (is_optional && is_cargos).then(none),
                doubt: None,
            };
        };
        let is_cargos = graph[self.caller.place.krate].env.contains_key(name);
        if is_optional && !is_cargos {
            return Builtin {
                value: None,
                doubt: Some(Doubt::SetHere(intern(name))),
            };
        }
        let is_public = graph.flags.variables.get(name) == Some(&value)
            || (is_cargos
                && !PATH_VARIABLES.contains(&name)
                && !graph.local_paths().are_in(&value));
        let text = match is_public {
            true => Token::string(&value),
            false => Token {
                span: self.caller.span,
                ..Token::string(&format!("<{name}>"))
            },
        };
        let some = || generated(quote!(::std::option::Option::Some));
        Builtin {
            value: Some(match is_optional {
                true => [some(), vec![Token::delimited(Delimiter::Paren, [text])]].concat(),
                false => vec![text],
            }),
            doubt: (!is_public).then(|| Doubt::Private(intern(name))),
        }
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
                [literal] if let Ok(number) = syn::parse_str::<syn::LitInt>(literal.text()) => {
                    Ok(number.base10_digits().to_owned())
                }
                [literal] if let Ok(number) = syn::parse_str::<syn::LitFloat>(literal.text()) => {
                    Ok(number.base10_digits().to_owned())
                }
                [literal] if let Ok(letter) = syn::parse_str::<syn::LitChar>(literal.text()) => {
                    Ok(letter.value().to_string())
                }
                [literal] => Ok(string_value(literal).unwrap_or_else(|| literal.text().to_owned())),
                _ => bail!("cannot evaluate this argument as a string"),
            };
        };
        let (name, mut arguments) = (
            expression[last].text(),
            expression[last + 2].contents().cloned().unwrap_or_default(),
        );
        let path = Path::from_tokens(&expression[..=last]);
        let found = self
            .program
            .resolve(self.caller.place, &path, Namespace::Macro)
            .found;
        let around = &self.program[self.program[self.caller.place.scope].module].condition;
        ensure!(
            found.items().nth(1).is_none() && self.program.choices(&path, &found, around).len() < 2,
            "the judge's cfgs choose `{name}!`, so this string is not known; put each whole call under its `cfg`"
        );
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
            None if name == "env" => {
                let variable = self.string_argument(&arguments)?;
                let value = self.value_of(&variable);
                return value.with_context(|| format!("`{variable}` is not set"));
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
