//! Each kind of item, and the dead code that is planted among them.

use super::Generator;
use super::calls::{Callee, Method};
use super::names::{ItemId, ModuleId};

const FUNCTIONS: [&str; 4] = ["get", "step", "solve", "kit"];
const METHODS: [&str; 4] = ["get", "step", "apply", "size"];
const CONSTANTS: [&str; 2] = ["LIMIT", "SEED"];
const TYPES: [&str; 3] = ["Node", "Tree", "Item"];
const TRAITS: [&str; 2] = ["Monoid", "Shape"];
const MACROS: [&str; 2] = ["mix", "twice"];

/// An impl of a standard trait for `TYPE`, and an expression that needs it.
#[rustfmt::skip]
const OPERATIONS: [(&str, &str); 8] = [
    ("impl std::ops::Add<u64> for TYPE { type Output = u64; fn add(self, x: u64) -> u64 { BODY } }", "VALUE + x"),
    ("impl std::ops::Mul<TYPE> for u64 { type Output = u64; fn mul(self, _: TYPE) -> u64 { let x = self; BODY } }", "x * VALUE"),
    ("impl std::ops::Neg for &TYPE { type Output = u64; fn neg(self) -> u64 { let x = self.0; BODY } }", "-&VALUE"),
    ("impl std::ops::SubAssign<u64> for TYPE { fn sub_assign(&mut self, x: u64) { self.0 = BODY; } }", "let mut v = VALUE; v -= x; v.0"),
    ("impl From<TYPE> for u64 { fn from(v: TYPE) -> u64 { let x = v.0; BODY } }", "let n: u64 = VALUE.into(); n"),
    ("impl std::fmt::Display for TYPE { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { let x = self.0; write!(f, \"{}\", BODY) } }", "VALUE.to_string().parse::<u64>().unwrap()"),
    ("impl IntoIterator for TYPE { type Item = u64; type IntoIter = std::iter::Once<u64>; fn into_iter(self) -> Self::IntoIter { let x = self.0; std::iter::once(BODY) } }", "let mut n = 0; for v in VALUE { n += v; } n"),
    ("impl Drop for TYPE { fn drop(&mut self) { println!(\"drop {}\", self.0); } }", "VALUE.0"),
];

pub struct Type {
    item: ItemId,
    inherent: Vec<&'static str>,
    /// No two of its traits share a method's name, which would be ambiguous.
    from_traits: Vec<&'static str>,
    operations: Vec<usize>,
}

#[derive(Clone)]
pub struct Trait {
    item: ItemId,
    /// Each name, and whether it has a default.
    methods: Vec<(&'static str, bool)>,
    /// A provided method that nothing calls.
    uncalled: String,
    /// A function that takes any implementor.
    user: ItemId,
    /// A trait that all implementors have, and its method.
    extension: Option<(ItemId, String)>,
}

impl Generator {
    /// Adds an item, unless the kind that is drawn needs others that do not exist yet.
    pub(super) fn add_item(&mut self, module: ModuleId) {
        match self.random.u8(..20) {
            _ if self.callees.is_empty() => self.add_function(module),
            0..2 => self.add_function(module),
            2 => self.add_constant(module),
            3..6 => self.add_type(module),
            6..8 => self.add_trait(module),
            8..10 => _ = self.add_method(module),
            10..14 => _ = self.add_impl(module),
            14..16 => _ = self.add_operation(module),
            16 => self.add_expression_macro(module),
            17 => self.add_item_macro(module),
            18 => _ = self.call_item_macro(module),
            _ => self.plant_dead_code(module),
        }
    }

    fn add_function(&mut self, module: ModuleId) {
        let (name, body) = (self.name(module, &FUNCTIONS), self.body(Some(module)));
        self.write(module, format!("pub fn {name}(x: u64) -> u64 {{ {body} }}"));
        let item = self.publish(module, &name);
        self.callees.push(Callee::Function(item));
    }

    fn add_constant(&mut self, module: ModuleId) {
        let (name, value) = (self.name(module, &CONSTANTS), self.random.u64(..10_000));
        let kind = self.pick(&["const", "static"]);
        self.write(module, format!("pub {kind} {name}: u64 = {value};"));
        let item = self.publish(module, &name);
        self.callees.push(Callee::Constant(item));
    }

    /// A plain type, or one that derefs to an earlier one.
    fn add_type(&mut self, module: ModuleId) {
        let name = self.name(module, &TYPES);
        let target = self.pick_where(self.types.len(), |_, _| true);
        let target = (target.filter(|_| self.random.bool())).map(|index| self.types[index].item);
        let (field, value) = match target {
            Some(target) => {
                let inner = self.mention(Some(module), target);
                self.write(module, format!(
                    "impl std::ops::Deref for {name} {{ type Target = {inner}; fn deref(&self) -> &{inner} {{ &self.1 }} }}"
                ));
                (inner.clone(), format!("{inner}::new(x)"))
            }
            None => ("()".to_owned(), "()".to_owned()),
        };
        self.write(module, format!(
            "pub struct {name}(pub u64, pub {field});\nimpl {name} {{ pub fn new(x: u64) -> Self {{ Self(x, {value}) }} }}"
        ));
        let receiver = self.publish_type(module, &name);
        for callee in self.callees.clone() {
            if let Callee::Method(method) = callee
                && Some(method.receiver) == target
            {
                self.callees.push(Callee::Method(Method {
                    receiver,
                    is_behind_deref: true,
                    ..method
                }));
            }
        }
        if self.random.bool() {
            let alias = self.unique("Alias");
            self.write(module, format!("pub type {alias} = {name};"));
            self.add_route(receiver, module, alias);
        }
    }

    fn publish_type(&mut self, module: ModuleId, name: &str) -> ItemId {
        let item = self.publish(module, name);
        self.types.push(Type {
            item,
            inherent: Vec::new(),
            from_traits: Vec::new(),
            operations: Vec::new(),
        });
        item
    }

    fn publish_method(&mut self, receiver: ItemId, name: &str, from_trait: Option<ItemId>) {
        self.callees.push(Callee::Method(Method {
            receiver,
            name: name.to_owned(),
            from_trait,
            is_behind_deref: false,
        }));
    }

    fn is_own(&self, item: ItemId) -> bool {
        self.items[item].krate == self.krate
    }

    fn method(&mut self, module: ModuleId, name: &str) -> String {
        format!(
            "fn {name}(&self, x: u64) -> u64 {{ {} }}\n",
            self.body(Some(module))
        )
    }

    fn add_method(&mut self, module: ModuleId) -> Option<()> {
        let name = self.pick(&METHODS);
        let index = self.pick_where(self.types.len(), |this, index| {
            this.is_own(this.types[index].item) && !this.types[index].inherent.contains(&name)
        })?;
        self.types[index].inherent.push(name);
        let item = self.types[index].item;
        let (ty, uncalled) = (self.mention(Some(module), item), self.dead_word());
        let (live, dead) = (self.method(module, name), self.method(module, &uncalled));
        self.write(module, format!("impl {ty} {{\npub {live}pub {dead}}}"));
        self.publish_method(item, name, None);
        Some(())
    }

    fn add_trait(&mut self, module: ModuleId) {
        let (name, uncalled) = (self.name(module, &TRAITS), self.dead_word());
        let mut names = METHODS;
        self.random.shuffle(&mut names);
        let [first, second, ..] = names;
        let methods = vec![(first, self.random.bool()), (second, true)];
        let mut text = match methods[0].1 {
            true => self.method(module, first),
            false => format!("fn {first}(&self, x: u64) -> u64;\n"),
        };
        text += &format!("fn {second}(&self, x: u64) -> u64 {{ 1 + self.{first}(x) }}\n");
        text += &self.method(module, &uncalled);
        self.write(module, format!("pub trait {name} {{\n{text}}}"));

        let user = self.name(module, &FUNCTIONS);
        let (kind, called) = (self.pick(&["impl", "dyn"]), self.pick(&[first, second]));
        self.write(
            module,
            format!("pub fn {user}(v: &{kind} {name}, x: u64) -> u64 {{ v.{called}(x) }}"),
        );
        let extension = self.random.bool().then(|| {
            let (extension, method) = (self.unique("Extension"), self.unique("extra"));
            self.write(module, format!(
                "pub trait {extension}: {name} {{ fn {method}(&self, x: u64) -> u64 {{ 2 + self.{called}(x) }} }}\nimpl<T: {name}> {extension} for T {{}}"
            ));
            (self.publish(module, &extension), method)
        });
        let (item, user) = (self.publish(module, &name), self.publish(module, &user));
        self.traits.push(Trait {
            item,
            methods,
            uncalled,
            user,
            extension,
        });
    }

    fn add_impl(&mut self, module: ModuleId) -> Option<()> {
        let index = self.pick_where(self.traits.len(), |_, _| true)?;
        let Trait {
            item,
            methods,
            uncalled,
            user,
            extension,
        } = self.traits[index].clone();
        let index = self.pick_where(self.types.len(), |this, index| {
            let ty = &this.types[index];
            (this.is_own(item) || this.is_own(ty.item))
                && methods
                    .iter()
                    .all(|(name, _)| !ty.from_traits.contains(name))
        })?;
        let receiver = self.types[index].item;
        let mut text = String::new();
        for &(name, has_default) in &methods {
            self.types[index].from_traits.push(name);
            if !has_default || self.random.u8(..3) == 0 {
                text += &self.method(module, name);
            }
        }
        if self.random.u8(..3) == 0 {
            text += &self.method(module, &uncalled);
        }
        let (bound, ty) = (
            self.mention(Some(module), item),
            self.mention(Some(module), receiver),
        );
        self.write(module, format!("impl {bound} for {ty} {{\n{text}}}"));
        for (name, _) in methods {
            self.publish_method(receiver, name, Some(item));
        }
        if let Some((extension, name)) = extension {
            self.publish_method(receiver, &name, Some(extension));
        }
        self.callees.push(Callee::Generic(user, receiver));
        Some(())
    }

    fn add_operation(&mut self, module: ModuleId) -> Option<()> {
        let has_no_drop = !self.has_one_edition;
        let operation = self
            .random
            .usize(..OPERATIONS.len() - usize::from(has_no_drop));
        let index = self.pick_where(self.types.len(), |this, index| {
            this.is_own(this.types[index].item)
                && !this.types[index].operations.contains(&operation)
        })?;
        self.types[index].operations.push(operation);
        let ((text, usage), item) = (OPERATIONS[operation], self.types[index].item);
        let (ty, body) = (self.mention(Some(module), item), self.body(Some(module)));
        let text = text.replace("BODY", &body);
        if self.random.bool() {
            self.write(module, text.replace("TYPE", &ty));
        } else {
            let text = text.replace("TYPE", "$t");
            self.write(
                module,
                format!("macro_rules! each {{ ($($t:ty),*) => {{ $({text})* }}; }}\neach!({ty});"),
            );
        }
        self.callees.push(Callee::Operation(item, usage));
        Some(())
    }

    fn export_macro(&mut self, module: ModuleId, rules: &str) -> ItemId {
        let root = self.root(module);
        let name = self.name(root, &MACROS);
        self.write(
            module,
            format!("#[macro_export]\nmacro_rules! {name} {{ {rules} }}"),
        );
        self.publish(root, &name)
    }

    fn add_expression_macro(&mut self, module: ModuleId) {
        let body = self.body(None);
        let item = self.export_macro(
            module,
            &format!("($x:expr) => {{{{ let x: u64 = $x; {body} }}}};"),
        );
        self.callees.push(Callee::Macro(item));
    }

    fn add_item_macro(&mut self, module: ModuleId) {
        let body = self.body(None);
        let item = self.export_macro(
            module,
            &format!(
                "(fn $name:ident) => {{ pub fn $name(x: u64) -> u64 {{ {body} }} }};
             (struct $name:ident: $($method:ident)+) => {{
                 pub struct $name(pub u64);
                 impl $name {{
                     pub fn new(x: u64) -> Self {{ $name(x) }}
                     $(pub fn $method(&self, x: u64) -> u64 {{ {body} }})+
                 }}
             }};"
            ),
        );
        self.item_macros.push(item);
        self.call_item_macro(module);
    }

    /// What a macro defines may not hide a glob's name, so these names clash with none.
    fn call_item_macro(&mut self, module: ModuleId) -> Option<()> {
        let index = self.pick_where(self.item_macros.len(), |_, _| true)?;
        let path = self.path(Some(module), self.item_macros[index]);
        let (function, ty, method) = (
            self.unique("made"),
            self.unique("Made"),
            self.pick(&METHODS),
        );
        let uncalled = self.dead_word();
        self.write(module, format!(
            "{path}!(fn {function});\n{path}!(fn {uncalled});\n{path}! {{ struct {ty}: {method} }}"
        ));
        let (function, ty) = (
            self.publish(module, &function),
            self.publish_type(module, &ty),
        );
        self.callees.push(Callee::Function(function));
        self.types.last_mut()?.inherent.push(method);
        self.publish_method(ty, method, None);
        Some(())
    }

    fn dead_word(&mut self) -> String {
        let word = self.unique("dead");
        self.dead.push(word.clone());
        word
    }

    /// Items that nothing uses, named like live ones and using live ones.
    pub(super) fn plant_dead_code(&mut self, module: ModuleId) {
        let (function, ty) = (self.name(module, &FUNCTIONS), self.name(module, &TYPES));
        let (method, body) = (self.pick(&METHODS), self.body(Some(module)));
        let [local, field, in_method, in_impl, alias, constant, rules] =
            [(); 7].map(|()| self.dead_word());
        self.write(module, format!(
            "pub fn {function}(x: u64) -> u64 {{ let {local} = {constant}; {body} }}
             pub use self::{function} as {alias};
             pub const {constant}: u64 = 1;
             pub struct {ty} {{ {field}: u64 }}
             impl {ty} {{ pub fn {method}(&self, {in_method}: u64) -> u64 {{ self::{function}({in_method}) }} }}
             impl Drop for {ty} {{ fn drop(&mut self) {{ let {in_impl} = 0; }} }}
             #[macro_export]
             macro_rules! {rules} {{ () => {{ 0 }}; }}"
        ));
    }
}
