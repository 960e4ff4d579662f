//! Lays a crate's nodes out as one row of tokens, and finds each one in the source files.

use std::rc::Rc;

use super::original::{OPEN, Original, partners};
use crate::bundle::emit::Node;
use crate::bundle::load::{ItemId, Meta, Program};
use crate::bundle::syntax::{Atom, Class, Gap, Look, SourceFile, Span, Token, atoms, attribute};

/// A lexeme of one of the originals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub file: usize,
    pub index: usize,
}

impl Spot {
    pub fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn next(self) -> Self {
        self.at(self.index + 1)
    }
}

/// What is known about one atom of the row.
#[derive(Default)]
pub struct Piece<'n> {
    /// Where the source has it.
    pub spot: Option<Spot>,
    pub start: Option<Start<'n>>,
    /// The attributes before it that were doc comments in a macro's input.
    pub docs: Vec<Atom>,
    /// It belongs to an item that the bundler added.
    is_added: bool,
}

/// The start of a node, or another place where a new line is due.
pub struct Start<'n> {
    pub node: Option<&'n Node>,
    /// How many pieces the node's head takes.
    pub length: usize,
    /// Where the item, or the macro call that made it, starts in the source.
    pub written: Option<Spot>,
    /// How many brackets are open in this file.
    pub depth: usize,
}

pub struct Row<'n, 'a> {
    program: &'n Program<'a>,
    pub atoms: Vec<Atom>,
    pub pieces: Vec<Piece<'n>>,
    pub originals: Vec<Original>,
}

impl<'n, 'a> Row<'n, 'a> {
    pub fn new(program: &'n Program<'a>) -> Self {
        Self {
            program,
            atoms: Vec::new(),
            pieces: Vec::new(),
            originals: Vec::new(),
        }
    }

    /// Adds a whole crate. Returns the piece that stands between its inner attributes and its items.
    pub fn add_crate(&mut self, root: ItemId, attributes: &[Meta], nodes: &'n [Node]) -> usize {
        let file = self.open_file(root);
        attributes
            .iter()
            .for_each(|meta| self.add_inner_attribute(meta, 0));
        let first_item = self.atoms.len();
        nodes.iter().for_each(|node| self.add_node(node, 0));
        self.close_file(file);
        first_item
    }

    pub fn add_node(&mut self, node: &'n Node, depth: usize) {
        let (head, inner) = self.without_inner_attributes(node);
        let written = node.item.and_then(|item| {
            let call_of = |item| self.program.tree.outermost_call(item);
            // The members of an item that a macro made are not where the call is.
            let is_member = self.program[item].parent.map(call_of) == Some(call_of(item));
            let spot = self
                .find(self.program[call_of(item)].span)
                .filter(|_| !is_member)?;
            Some(spot.at(self.originals[spot.file].item_start(spot.index)))
        });
        let first = self.pieces.len();
        self.add_tokens(&head);
        let length = self.pieces.len() - first;
        for piece in &mut self.pieces[first..] {
            piece.is_added = node.item.is_none();
        }
        if let Some(piece) = self.pieces.get_mut(first) {
            piece.start = Some(Start {
                node: Some(node),
                length,
                written,
                depth,
            });
        }
        let Some(body) = &node.body else { return };
        self.add_mark("{", OPEN, None);
        let file = node
            .item
            .filter(|_| node.is_module)
            .and_then(|module| self.open_file(module));
        let inside = if file.is_some() { 0 } else { depth + 1 };
        inner
            .iter()
            .for_each(|meta| self.add_inner_attribute(meta, inside));
        body.iter().for_each(|member| self.add_node(member, inside));
        self.close_file(file);
        self.add_mark("}", Class::Close, None);
        self.start_line(self.pieces.len() - 1, depth);
    }

    /// Loading moves the attributes inside a module or an impl to its front. This takes them back.
    fn without_inner_attributes(&self, node: &Node) -> (Vec<Token>, Vec<Meta>) {
        let own = node
            .item
            .map_or_else(Span::default, |item| self.program[item].span);
        let file_of = |span| self.program.sources.file(span).map(|file| file.start);
        let is_inner = |span: Span| {
            let is_written =
                node.body.is_some() && span.position != 0 && span.context == 0 && own.context == 0;
            is_written && (span.position > own.position || file_of(span) != file_of(own))
        };
        let (mut head, mut inner, mut rest) = (Vec::new(), Vec::new(), &node.head[..]);
        while let Some(meta) = rest.attribute(0) {
            if meta.any_nested(&|token| is_inner(token.span)) {
                inner.push(meta.to_vec());
            } else {
                head.extend_from_slice(&rest[..2]);
            }
            rest = &rest[2..];
        }
        head.extend_from_slice(rest);
        (head, inner)
    }

    fn add_inner_attribute(&mut self, meta: &Meta, depth: usize) {
        let ([hash, brackets], first) = (attribute(&meta[..]), self.pieces.len());
        self.add_tokens(&[hash, Token::punct("!"), brackets]);
        self.start_line(first, depth);
    }

    fn start_line(&mut self, piece: usize, depth: usize) {
        self.pieces[piece].start = Some(Start {
            node: None,
            length: 0,
            written: None,
            depth,
        });
    }

    /// Starts the text of `module`, if it has a file of its own.
    fn open_file(&mut self, module: ItemId) -> Option<usize> {
        let file = self.original(self.program.sources.file(self.program[module].file?)?)?;
        self.add_mark("", OPEN, Some(Spot { file, index: 0 }));
        Some(file)
    }

    fn close_file(&mut self, file: Option<usize>) {
        if let Some(file) = file {
            let index = self.originals[file].lexemes.len() - 1;
            self.add_mark("", Class::Close, Some(Spot { file, index }));
            self.start_line(self.pieces.len() - 1, 0);
        }
    }

    fn add_mark(&mut self, text: &'static str, class: Class, spot: Option<Spot>) {
        let (gap, span) = (Gap::Space, Span::default());
        self.atoms.push(Atom {
            text: text.into(),
            class,
            gap,
            is_gap_fixed: false,
            span,
            call: None,
        });
        self.pieces.push(Piece {
            spot,
            ..Piece::default()
        });
    }

    fn add_tokens(&mut self, tokens: &[Token]) {
        let mut rest = atoms(tokens).into_iter();
        let mut docs = Vec::new();
        loop {
            let length = doc_length(rest.as_slice());
            docs.extend(rest.by_ref().take(length));
            if length > 0 {
                continue;
            }
            let Some(atom) = rest.next() else { return };
            let spot = self.find(atom.span).filter(|spot| {
                // Brackets have no hygiene context, so one from a macro's body would pass as written.
                !matches!(atom.class, Class::Open { .. } | Class::Close)
                    && self.originals[spot.file].text(spot.index) == atom.text
            });
            let docs = std::mem::take(&mut docs);
            self.pieces.push(Piece {
                spot,
                docs,
                ..Piece::default()
            });
            self.atoms.push(atom);
        }
    }

    fn original(&mut self, file: &Rc<SourceFile>) -> Option<usize> {
        let known = self
            .originals
            .iter()
            .rposition(|original| original.file.start == file.start);
        known.or_else(|| {
            self.originals.push(Original::new(file)?);
            Some(self.originals.len() - 1)
        })
    }

    /// A token that a macro's body supplied has no place among the comments there.
    fn find(&mut self, span: Span) -> Option<Spot> {
        let file = self.original(
            self.program
                .sources
                .file(span)
                .filter(|_| span.context == 0)?,
        )?;
        Some(Spot {
            file,
            index: self.originals[file].find(span)?,
        })
    }

    /// Finds the atoms that the stages have built anew, such as brackets and cfgs, by their
    /// neighbours. A mistake here can misplace a comment, and nothing else.
    pub fn align(&mut self) {
        for at in 0..self.pieces.len() {
            // A macro may use a token twice, and its comments go with the first.
            let spot = self.pieces[at].spot.take();
            if let Some(spot) = spot.filter(|spot| !self.originals[spot.file].is_kept[spot.index]) {
                self.place(at, spot);
            }
        }
        for at in (1..self.pieces.len()).rev() {
            if let Piece {
                spot: Some(spot),
                start: None,
                ..
            } = self.pieces[at]
            {
                self.place_if_equal(at - 1, spot.at(spot.index.saturating_sub(1)));
            }
        }
        let partners = partners(self.atoms.iter().map(|atom| atom.class));
        let mut latest: Option<Spot> = None;
        for (at, partner) in partners.into_iter().enumerate().skip(1) {
            if partner < at {
                let opening = self.pieces[partner].spot;
                let closing =
                    opening.map(|spot| spot.at(self.originals[spot.file].partners[spot.index]));
                self.pieces[at].spot = None;
                closing.into_iter().for_each(|spot| self.place(at, spot));
            } else if let Some(spot) = latest.filter(|_| self.atoms[at].text == ";") {
                let original = &self.originals[spot.file];
                let lost = (spot.index + 1..original.lexemes.len())
                    .take_while(|&index| !original.is_kept[index]);
                let end = lost
                    .take_while(|&index| original.text(index - 1) != ";")
                    .last();
                end.into_iter()
                    .for_each(|index| self.place_if_equal(at, spot.at(index)));
            } else if let Some(spot) = self.pieces[at - 1].spot {
                self.place_if_equal(at, spot.next());
            }
            latest = self.pieces[at].spot.or(latest);
        }
    }

    fn place_if_equal(&mut self, at: usize, spot: Spot) {
        let (original, piece) = (&self.originals[spot.file], &self.pieces[at]);
        let is_free = piece.spot.is_none()
            && !piece.is_added
            && original.is_kept.get(spot.index) == Some(&false);
        if is_free && original.text(spot.index) == self.atoms[at].text {
            self.place(at, spot);
        }
    }

    fn place(&mut self, at: usize, spot: Spot) {
        self.pieces[at].spot = Some(spot);
        self.originals[spot.file].is_kept[spot.index] = true;
    }
}

/// How many of the leading atoms spell a doc comment in a macro's input.
fn doc_length(atoms: &[Atom]) -> usize {
    let open = 1 + usize::from(atoms.get(1).is_some_and(|atom| atom.text == "!"));
    let is_doc = atoms.get(..open + 5).is_some_and(|run| {
        run[0].call.is_some()
            && run.iter().all(|atom| atom.span.position == 0)
            && [0, open, open + 1, open + 2, open + 4].map(|at| &*run[at].text)
                == ["#", "[", "doc", "=", "]"]
    });
    if is_doc { open + 5 } else { 0 }
}
