//! Function bodies, and the calls in them.

use super::Generator;
use super::names::{ItemId, Site};

/// Something that turns `x` into a `u64`.
#[derive(Clone)]
pub enum Callee {
    Function(ItemId),
    Constant(ItemId),
    Macro(ItemId),
    /// A function that takes a value of this type through a trait.
    Generic(ItemId, ItemId),
    Method(Method),
    /// An expression in which `VALUE` stands for a value of this type.
    Operation(ItemId, &'static str),
}

#[derive(Clone)]
pub struct Method {
    pub receiver: ItemId,
    pub name: String,
    pub from_trait: Option<ItemId>,
    pub is_behind_deref: bool,
}

impl Generator {
    pub(super) fn body(&mut self, site: Site) -> String {
        let own = self.random.u64(1..10_000);
        if self.callees.is_empty() {
            return format!("x + {own}");
        }
        let calls: String = (0..self.random.usize(..3))
            .map(|index| format!(" + {} * {}", index + 2, self.call(site)))
            .collect();
        format!("if x == 0 {{ {own} }} else {{ let x = x / 2; (x + {own}{calls}) % 10007 }}")
    }

    /// A block that calls an earlier item.
    pub(super) fn call(&mut self, site: Site) -> String {
        let index = self.random.usize(..self.callees.len());
        let mut uses = String::new();
        let call = match self.callees[index].clone() {
            Callee::Function(item) => format!("{}(x)", self.in_block(site, item, &mut uses)),
            Callee::Constant(item) => self.in_block(site, item, &mut uses),
            Callee::Macro(item) => format!("{}!(x)", self.path(site, item)),
            Callee::Generic(item, argument) => {
                let function = self.in_block(site, item, &mut uses);
                format!("{function}(&{}::new(x), x)", self.path(site, argument))
            }
            Callee::Operation(item, text) => {
                let value = format!("{}::new(x)", self.in_block(site, item, &mut uses));
                text.replace("VALUE", &value)
            }
            Callee::Method(method) => self.method_call(site, &method, &mut uses),
        };
        format!("{{ {uses}{call} }}")
    }

    fn method_call(&mut self, site: Site, method: &Method, uses: &mut String) -> String {
        let name = &method.name;
        let is_qualified = !method.is_behind_deref && self.random.u8(..3) == 0;
        let Some(from_trait) = method.from_trait else {
            let ty = self.in_block(site, method.receiver, uses);
            return match is_qualified {
                true => format!("{ty}::{name}(&{ty}::new(x), x)"),
                false => format!("{ty}::new(x).{name}(x)"),
            };
        };
        let ty = self.path(site, method.receiver);
        let bound = self.in_block(site, from_trait, uses);
        if is_qualified {
            return format!("<{ty} as {bound}>::{name}(&{ty}::new(x), x)");
        }
        if bound.contains("::") {
            *uses += &format!("use {bound} as _; ");
        }
        format!("{ty}::new(x).{name}(x)")
    }

    /// Names `item`, perhaps through an import in the block. A glob hides other short names, so a
    /// block does this once.
    fn in_block(&mut self, site: Site, item: ItemId, uses: &mut String) -> String {
        if self.random.bool() {
            return self.mention(site, item);
        }
        let (_, path, name) = self.route(site, item);
        *uses += &format!("use {path}::{}; ", self.pick(&["*", &name]));
        name
    }
}
