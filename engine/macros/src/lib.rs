//! `#[fastout]` and `#[derive_readable]`. Use them through `engine`, under that name.

use proc_macro::{Delimiter, Group, Spacing, TokenStream, TokenTree};

/// Sends a function's `print!` and `println!` through the buffer of `output!`.
#[proc_macro_attribute]
pub fn fastout(_: TokenStream, function: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = function.into_iter().collect();
    let is_function = tokens.iter().any(|token| is_word(token, "fn"));
    let body = match tokens.last_mut() {
        Some(TokenTree::Group(body)) if is_function && body.delimiter() == Delimiter::Brace => body,
        _ => return code(r#"compile_error!("`#[fastout]` goes on a function");"#),
    };
    let mut statements: Vec<_> = body.stream().into_iter().collect();
    // Inner attributes stay first.
    let is_inner =
        |three: &&[TokenTree]| three.len() == 3 && is(&three[0], '#') && is(&three[1], '!');
    let start = 3 * statements.chunks(3).take_while(is_inner).count();
    let import = code("#[allow(unused_imports)] use ::engine::stdout::{print, println};");
    statements.splice(start..start, import);
    *body = refilled(body, statements);
    tokens.into_iter().collect()
}

/// Lets `input!` read a struct, field by field. A field's type may be a kind such as `Usize1`, and
/// then becomes the type that this gives.
#[proc_macro_attribute]
pub fn derive_readable(_: TokenStream, item: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = item.into_iter().collect();
    let name = match tokens.iter().position(|token| is_word(token, "struct")) {
        Some(at) if !tokens.get(at + 2).map_or(false, |next| is(next, '<')) => at + 1,
        _ => {
            return code(
                r#"compile_error!("`#[derive_readable]` goes on a struct without generics");"#,
            )
        }
    };
    let mut value = code("Self");
    if let Some(TokenTree::Group(fields)) = tokens.get_mut(name + 1) {
        let (mut declared, mut read) = (Vec::new(), Vec::new());
        for field in split(fields.stream()) {
            let start = type_start(&field, fields.delimiter() == Delimiter::Brace);
            let (head, kind) = field.split_at(start);
            declared.extend(head.iter().cloned().chain(as_readable(kind, "Output,")));
            if fields.delimiter() == Delimiter::Brace {
                read.extend(head[start - 2..].iter().cloned());
            }
            read.extend(as_readable(kind, "read(_source),"));
        }
        value.extend([TokenTree::from(refilled(fields, read))]);
        *fields = refilled(fields, declared);
    }
    let mut members = code(
        "type Output = Self;
        fn read<R: ::std::io::BufRead, S: ::engine::source::Source<R>>(_source: &mut S) -> Self",
    );
    members.extend([braced(value)]);
    let name = tokens[name].clone();
    tokens.extend(code("impl ::engine::source::Readable for"));
    tokens.into_iter().chain([name, braced(members)]).collect()
}

/// `<kind as Readable>::rest`
fn as_readable(kind: &[TokenTree], rest: &str) -> impl Iterator<Item = TokenTree> {
    let tail = code(&format!("as ::engine::source::Readable>::{rest}"));
    code("<").into_iter().chain(kind.to_vec()).chain(tail)
}

/// The fields, which are parted by the commas outside `<` and `>`.
fn split(fields: TokenStream) -> Vec<Vec<TokenTree>> {
    let (mut all, mut field, mut depth) = (Vec::new(), Vec::new(), 0);
    for token in fields {
        let is_arrow = matches!(field.last(), Some(TokenTree::Punct(it)) if *it == '-' && it.spacing() == Spacing::Joint);
        depth += i32::from(is(&token, '<')) - i32::from(is(&token, '>') && !is_arrow);
        match depth == 0 && is(&token, ',') {
            true => all.push(std::mem::take(&mut field)),
            false => field.push(token),
        }
    }
    all.extend((!field.is_empty()).then_some(field));
    all
}

/// Where a field's type begins, after its attributes, its visibility and its name.
fn type_start(field: &[TokenTree], is_named: bool) -> usize {
    if is_named {
        return field
            .iter()
            .position(|token| is(token, ':'))
            .map_or(0, |colon| colon + 1);
    }
    let attributes = 2 * field.chunks(2).take_while(|pair| is(&pair[0], '#')).count();
    match &field[attributes..] {
        [first, TokenTree::Group(_), _, ..] if is_word(first, "pub") => attributes + 2,
        [first, ..] if is_word(first, "pub") => attributes + 1,
        _ => attributes,
    }
}

fn refilled(old: &Group, tokens: Vec<TokenTree>) -> Group {
    let mut group = Group::new(old.delimiter(), tokens.into_iter().collect());
    group.set_span(old.span());
    group
}

fn braced(tokens: TokenStream) -> TokenTree {
    Group::new(Delimiter::Brace, tokens).into()
}

fn code(text: &str) -> TokenStream {
    text.parse().expect("it is Rust")
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if *punct == mark)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident.to_string() == word)
}
