//! Reads an item, with all its macros expanded, for code that its own edition may run in one way
//! and the bundle's in another. Whether it does depends on types, which the probe asks for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::closures::{bar_of, capturing_in_part, may_move_a_field, moves};
use super::guards::Guards;
use super::patterns::is_taken_apart;
use super::scopes::{
    Scope, assignments, disputed, disputed_if_not_extended, disputed_if_value, key_of,
};
use super::statements::{Declared, declared_by, is_unknown_call};
use super::{Change, Crossing, Edit};
use crate::bundle::load::{Cfg, ItemId, Program, condition_on};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Delimiter, Look, Site, Span, Token, visit_sites};
use crate::support::Edition::{E2021, E2024};

/// Something whose type the probe can tell, by the token that it is written with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Temporary(Span),
    /// The variables of this `let`.
    Variables(Span),
    /// A closure, and a variable that it captures.
    Captured(Span, Span),
    /// The same for a `move` closure, whose clone clones all that it has captured.
    Moved(Span, Span),
}

/// Edits that are needed if a value is a guard.
#[derive(Clone, Debug)]
pub struct Suspect {
    pub item: ItemId,
    pub subject: Subject,
    /// If there are any, one of these has to be a guard too, or else no order shows.
    pub rivals: Vec<Subject>,
    /// It is the receiver of a method that std's iterators and options give up themselves to.
    pub may_be_consumed: bool,
    /// It counts only if rustc's lint points at the newer closure that starts here.
    pub if_linted: Option<Span>,
    /// It names a guard under an open cfg, and so counts as one if the probe does not get to it.
    pub is_presumed: bool,
    /// A path or an unknown macro may be a place, which a slot would copy unless its type forbids it.
    pub may_be_place: bool,
    /// An open cfg decides how long it lives, so no slot is right on every judge.
    pub is_unsure: bool,
    /// The operators like `+=` around it, each with whether it is on their left. Their types decide
    /// which side runs first, so no order of slots is right for both.
    pub sides: Vec<(Span, bool)>,
    pub edits: Vec<Edit>,
    /// The tokens that the probe and the edits need in plain code.
    pub involved: Vec<Span>,
}

pub struct Finder<'f, 'a> {
    pub program: &'f Program<'a>,
    pub guards: &'f Guards,
    pub item: ItemId,
    /// Some of the item may have been configured out when rustc linted it.
    pub has_open_cfg: bool,
    /// The project has a `clone` that may do more than copy.
    pub has_own_clone: bool,
    pub suspects: Vec<Suspect>,
    /// Each temporary that could get a slot, with the older block that would hold it.
    pub hosted: Vec<(Span, Suspect)>,
    /// The `let`s of chains, which can be spelled out only in plain code.
    pub chains: Vec<Span>,
    /// Each `into_iter` across editions that rustc's fixes have not settled.
    pub iterators: Vec<Span>,
    /// The edits that a path may need, if only it could be told from a place.
    pub undecided: Vec<Edit>,
}

impl<'f> Finder<'f, '_> {
    fn crossing(&self) -> Crossing<'f> {
        Crossing::of(self.program)
    }

    pub fn read(&mut self, tokens: &[Token], has_guards: bool) {
        self.find_iterators(tokens);
        let crossing = self.crossing();
        let is_newer_let = |token: &Token| {
            token.is("let") && crossing.is_newer(token.span) && crossing.crosses(token.span, E2024)
        };
        let may_drop = |token: &Token| {
            let is_opener = token.is("if") || token.inside(Delimiter::Brace).is_some();
            (is_opener && crossing.crosses(token.span, E2024))
                || (token.is_any(&["|", "||", "async"]) && crossing.crosses(token.span, E2021))
        };
        let may_clone = |token: &Token| token.is("move") && crossing.crosses(token.span, E2021);
        if !tokens.any_nested(&|token| {
            is_newer_let(token)
                || (has_guards && may_drop(token))
                || (self.has_own_clone && may_clone(token))
        }) {
            return;
        }
        visit_sites(tokens, |site| {
            let is_chained = || {
                site.parent()
                    .is_some_and(|own| own.shape() == Shape::Binary("&&"))
            };
            if site.shape() == Shape::Let && is_newer_let(&site.tokens()[0]) && is_chained() {
                let head = site
                    .ancestors()
                    .find(|own| matches!(own.shape(), Shape::If | Shape::While));
                let keywords = head.into_iter().chain([site]).flat_map(Site::own_tokens);
                self.chains.extend(keywords.map(|token| token.span));
            }
            if has_guards {
                self.temporary(site);
                self.disguised(site);
            }
            if has_guards || self.has_own_clone {
                (capturing_in_part(site).into_iter())
                    .for_each(|closure| self.capture(closure, site, has_guards));
            }
        });
        self.add_bystanders();
    }

    /// A temporary with a slot outlives all others of its block, unless those get one too.
    fn add_bystanders(&mut self) {
        let is_late = |edit: &Edit| edit.change == Change::LateTemporary;
        let late = self
            .suspects
            .iter()
            .filter(|own| own.edits.iter().any(is_late));
        let late: FxHashSet<_> = late.map(|own| own.subject).collect();
        let mut by_host: FxHashMap<Span, Vec<Subject>> = FxHashMap::default();
        for (host, own) in self
            .hosted
            .iter()
            .filter(|(_, own)| late.contains(&own.subject))
        {
            by_host.entry(*host).or_default().push(own.subject);
        }
        for (host, mut suspect) in std::mem::take(&mut self.hosted) {
            let others = by_host.get(&host).into_iter().flatten();
            suspect
                .rivals
                .extend(others.filter(|&&other| other != suspect.subject));
            self.suspects
                .extend((!suspect.rivals.is_empty()).then_some(suspect));
        }
    }

    fn edit(&self, token: &Token, change: Change) -> Edit {
        Edit {
            key: token.span.as_written(),
            change,
            item: Some(self.item),
        }
    }

    /// Whether rustc has linted these tokens with all the types that count, and has let them pass. Its
    /// lints have gaps, so that counts only for a published crate, which could not be mended.
    fn is_cleared(&self, tokens: &[Token], lint: &str) -> bool {
        let is_doubtful = |token: &Token| {
            token.span.is_from_macro()
                || self.crossing().is_newer(token.span)
                || self.is_linted(token.span, lint)
        };
        !self.program.is_the_projects(self.item)
            && !self.has_open_cfg
            && !self.guards.counts_owners
            && !tokens.any_nested(&is_doubtful)
    }

    fn is_linted(&self, span: Span, lint: &str) -> bool {
        let mut hazards = self.program.sources.hazards.iter();
        hazards.any(|(line, own)| line.contains(&span.position) && own == lint)
    }

    fn disguised(&mut self, site: Site<'_>) {
        // `pin!` keeps its value, and that one's temporaries, where no slot can.
        let is_hard = |name| match site.shape() {
            Shape::Path => self.guards.is_disguised(name),
            Shape::Macro => name == "pin" && self.guards.is_named_in(site.tokens()),
            _ => false,
        };
        if matches!(site.shape(), Shape::Path | Shape::Macro)
            && site.name().is_some_and(is_hard)
            && !disputed_if_value(site, self.crossing()).is_empty()
        {
            self.undecided
                .push(self.edit(site.last(), Change::LateTemporary));
        }
        if self.is_oddly_extended(site) {
            self.undecided
                .push(self.edit(key_of(site), Change::LateTemporary));
        }
    }

    /// Whether a guard in dispute is borrowed for a `let`, through a callee whose name misleads about
    /// whether that keeps it alive.
    fn is_oddly_extended(&self, site: Site<'_>) -> bool {
        let is_odd = |call: Site<'_>| {
            call.shape() == Shape::Call
                && call
                    .part(0)
                    .and_then(Site::name)
                    .is_some_and(|name| self.guards.odd_callees.contains(name))
        };
        let mut around = site.ancestors();
        !self.guards.odd_callees.is_empty()
            && site.is_temporary()
            && around.any(|own| own.shape() == Shape::Unary("&"))
            && around.any(is_odd)
            && around.any(|own| own.shape() == Shape::Local)
            && self.guards.may_come_from(site)
            && !disputed_if_not_extended(site, self.crossing()).is_empty()
    }

    fn temporary(&mut self, site: Site<'_>) -> Option<()> {
        let scopes = disputed(site, self.crossing());
        let innermost = *scopes.first()?;
        if !self.guards.may_come_from(site)
            || (self.guards.has_plain_options()
                && is_taken_apart(site.ungrouped(), !self.program.is_the_projects(self.item)))
        {
            return None;
        }
        let key = key_of(site);
        let method = site
            .ungrouped()
            .parent()
            .filter(|call| call.shape() == Shape::MethodCall);
        let is_under_cfg = || {
            self.program[self.item].condition != Cfg::TRUE
                || site.ancestors().any(|own| condition_on(own) != Cfg::TRUE)
        };
        let may_be_place = site.shape() == Shape::Path || is_unknown_call(site);
        let mut suspect = Suspect {
            item: self.item,
            subject: Subject::Temporary(key.span.as_written()),
            rivals: Vec::new(),
            may_be_consumed: method
                .and_then(Site::name)
                .is_some_and(|name| self.guards.may_consume(name)),
            if_linted: None,
            is_presumed: !may_be_place && self.guards.is_named_in(site.tokens()) && is_under_cfg(),
            may_be_place,
            is_unsure: scopes.iter().any(|scope| scope.is_unsure()),
            sides: Vec::new(),
            edits: vec![self.edit(key, Change::LateTemporary)],
            involved: scopes
                .iter()
                .map(|scope| scope.token.span)
                .chain([key.span])
                .collect(),
        };
        if self.crossing().bundle < E2024 {
            suspect.edits = vec![self.edit(innermost.token, innermost.ending_early())];
        } else {
            let (blocks, tests): (Vec<Scope<'_>>, _) =
                scopes.iter().partition(|own| own.is_block());
            let around = blocks
                .last()
                .into_iter()
                .flat_map(|host| assignments(site, host.site));
            let compound = around.filter(|(own, _)| own.shape() != Shape::Assign);
            suspect
                .sides
                .extend(compound.map(|(own, is_left)| (key_of(own).span, is_left)));
            self.hosted
                .extend(blocks.last().map(|host| (host.token.span, suspect.clone())));
            if !blocks
                .iter()
                .any(|own| own.is_open() || own.statements().next().is_some())
            {
                suspect.edits.clear();
            }
            let open = tests.into_iter().filter(|test| test.is_open());
            suspect
                .edits
                .extend(open.map(|test| self.edit(test.token, Change::IfLet)));
        }
        // Where nothing else runs, only the order among the variables of the blocks can show.
        if !scopes.iter().any(|scope| scope.is_open())
            && let Some(keywords) = self.rivals(site, &scopes)
        {
            keywords.first()?;
            suspect.rivals.extend(
                keywords
                    .iter()
                    .map(|own| Subject::Variables(own.as_written())),
            );
            suspect.involved.extend(keywords);
        }
        self.suspects.push(suspect);
        Some(())
    }

    /// The `let`s whose variables may be dropped on the other side of `temporary`; `None` if the
    /// blocks hold more than the probe can ask about.
    fn rivals(&self, temporary: Site<'_>, scopes: &[Scope<'_>]) -> Option<Vec<Span>> {
        let is_cleared = |scope: &&Scope<'_>| {
            let (span, crossing) = (scope.opener(), self.crossing());
            // rustc's lint passes over ranges, the temporaries of std's macros, and every function
            // that a newer macro has made.
            let is_made = |outer: Site<'_>| match outer.shape() {
                Shape::Item | Shape::Closure | Shape::Deferred => {
                    outer.own_tokens().any(|token| token.span.is_from_macro())
                }
                shape => shape == Shape::Macro && outer.name() == Some("thread_local"),
            };
            let mut between = temporary
                .ancestors()
                .take_while(|&outer| outer != scope.site);
            !span.is_from_macro()
                && crossing.crosses(span, E2024)
                && !crossing.is_newer(span)
                && temporary.shape() != Shape::Range
                && !temporary.ancestors().any(is_made)
                && between.all(|outer| outer.shape() != Shape::Macro)
                && self.is_cleared(scope.value(), Change::LateTemporary.lint())
        };
        let mut keywords = Vec::new();
        for statement in scopes
            .iter()
            .filter(|own| !is_cleared(own))
            .flat_map(|own| own.statements())
        {
            match declared_by(statement, &self.guards.odd_callees) {
                Declared::Nothing => {}
                Declared::Variables(keyword) => keywords.push(keyword),
                Declared::Unknown => return None,
            }
        }
        Some(keywords)
    }

    fn capture(&mut self, closure: Site<'_>, variable: Site<'_>, has_guards: bool) {
        let (bar, name) = (bar_of(closure), variable.last());
        let change = Change::Capture(name.span.as_written());
        if !self.crossing().crosses(bar.span, E2021) {
            return;
        }
        let moves = moves(closure);
        // rustc's lint passes over an `Rc`, and over a field that `move` copies out of a guard.
        let is_unlinted = (moves && self.program.is_the_projects(self.item))
            || (self.guards.counts_owners && (moves || may_move_a_field(variable)));
        let needs_lint = self.crossing().is_newer(bar.span) && !is_unlinted;
        let (own, captured) = (bar.span.as_written(), name.span.as_written());
        let suspect = Suspect {
            item: self.item,
            subject: Subject::Captured(own, captured),
            rivals: Vec::new(),
            may_be_consumed: false,
            if_linted: needs_lint.then(|| closure.tokens()[0].span.as_written()),
            is_presumed: false,
            may_be_place: false,
            is_unsure: false,
            sides: Vec::new(),
            edits: vec![self.edit(bar, change)],
            involved: vec![bar.span, name.span],
        };
        if moves && self.has_own_clone {
            let subject = Subject::Moved(own, captured);
            self.suspects.push(Suspect {
                subject,
                ..suspect.clone()
            });
        }
        if has_guards && !self.is_cleared(closure.tokens(), change.lint()) {
            self.suspects.push(suspect);
        }
    }

    fn find_iterators(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate() {
            token
                .contents()
                .iter()
                .for_each(|inner| self.find_iterators(inner));
            let (span, crossing) = (token.span, self.crossing());
            if token.ident() != Some("into_iter")
                || !tokens.follows_dot(at)
                || !(crossing.crosses(span, E2021) || crossing.crosses(span, E2024))
            {
                continue;
            }
            // A crate's own lints do not see what its macros put elsewhere.
            let home = self.program.sources.file(span).map(|file| file.krate);
            let is_away = span.made.is_some()
                || (span.context != 0 && home != Some(self.program[self.item].place.krate));
            let lints = ["array_into_iter", "boxed_slice_into_iter"];
            let is_linted = lints.iter().any(|lint| self.is_linted(span, lint));
            if is_away || is_linted || self.has_open_cfg || crossing.is_newer(span) {
                self.iterators.push(span);
            }
        }
    }
}
