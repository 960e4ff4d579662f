//! What is known about std's traits. A fact that is missing here costs a compile error and a
//! fallback, such as when the import of a trait goes whose members are not listed.

/// Any member at all. A final `*` stands for any ending.
pub const ANY: &[&str] = &["*"];

/// The members of the std trait `name`; none if that is no trait.
pub fn members(name: &str) -> &'static [&'static str] {
    match name {
        "Read" => &["read*", "bytes", "chain", "take", "by_ref"],
        "Write" => &["write*", "flush", "by_ref"],
        "BufRead" => &[
            "read_*",
            "fill_buf",
            "consume",
            "split",
            "lines",
            "skip_until",
        ],
        "Seek" => &["seek*", "rewind", "stream_*"],
        "IsTerminal" => &["is_terminal"],
        "FromStr" => &["from_str", "Err"],
        "Hash" => &["hash*"],
        "Hasher" => &["finish", "write*"],
        "BuildHasher" => &["build_hasher", "hash_one"],
        "Borrow" | "BorrowMut" => &["borrow*"],
        "Any" => &["type_id"],
        "Error" => &["source", "description", "cause"],
        "Debug" | "Display" | "Binary" | "Octal" | "LowerHex" | "UpperHex" | "LowerExp"
        | "UpperExp" | "Pointer" => &["fmt"],
        "Add" | "AddAssign" => &["add*"],
        "Sub" | "SubAssign" => &["sub*"],
        "Mul" | "MulAssign" => &["mul*"],
        "Div" | "DivAssign" => &["div*"],
        "Rem" | "RemAssign" => &["rem*"],
        "Shl" | "ShlAssign" => &["shl*"],
        "Shr" | "ShrAssign" => &["shr*"],
        "BitAnd" | "BitAndAssign" => &["bitand*"],
        "BitOr" | "BitOrAssign" => &["bitor*"],
        "BitXor" | "BitXorAssign" => &["bitxor*"],
        "Neg" => &["neg"],
        "Not" => &["not"],
        "Deref" | "DerefMut" => &["deref*"],
        "Index" | "IndexMut" => &["index*"],
        "RangeBounds" => &["start_bound", "end_bound", "contains", "is_empty"],
        "FromIterator" => &["from_iter"],
        "TryFrom" => &["try_from"],
        "TryInto" => &["try_into"],
        "Sum" => &["sum"],
        "Product" => &["product"],
        "Future" => &["poll"],
        "ToOwned" => &["to_owned", "clone_into"],
        "ToString" => &["to_string"],
        "GlobalAlloc" => &["alloc*", "dealloc", "realloc"],
        "Termination" => &["report"],
        "ToSocketAddrs" => &["to_socket_addrs"],
        "Wake" => &["wake*"],
        "Clone" => &["clone*"],
        "Default" => &["default"],
        "PartialEq" => &["eq", "ne"],
        "PartialOrd" => &["partial_cmp", "lt", "le", "gt", "ge"],
        "Ord" => &["cmp", "max", "min", "clamp"],
        "Extend" => &["extend"],
        "ExactSizeIterator" => &["len"],
        "Iterator" | "DoubleEndedIterator" => ANY,
        // Conversions, and the extensions under `std::os`.
        _ if name.starts_with("As") && !name.starts_with("Assert") => &["as_*"],
        _ if name.starts_with("From") => &["from*"],
        _ if name.starts_with("Into") => &["into*"],
        _ if name.ends_with("Ext") => ANY,
        _ => &[],
    }
}

pub fn offers(members: &[&str], name: &str) -> bool {
    members.iter().any(|member| {
        member
            .strip_suffix('*')
            .map_or(*member == name, |start| name.starts_with(start))
    })
}

/// The traits that a type has to have in order to have the std trait `name`.
pub fn supertraits(name: &str) -> &'static [&'static str] {
    match name {
        "Copy" => &["Clone"],
        "Eq" | "PartialOrd" => &["PartialEq"],
        "Ord" => &["Eq", "PartialOrd"],
        "Error" => &["Debug", "Display"],
        "DerefMut" => &["Deref"],
        "IndexMut" => &["Index"],
        "BorrowMut" => &["Borrow"],
        "BufRead" => &["Read"],
        "DoubleEndedIterator" | "ExactSizeIterator" | "FusedIterator" => &["Iterator"],
        _ => &[],
    }
}

/// The trait from which std gives the conversion `name`, with the two types the other way round.
pub fn converse(name: &str) -> Option<&'static str> {
    match name {
        "Into" => Some("From"),
        "TryInto" => Some("TryFrom"),
        _ => None,
    }
}

/// The trait from which std gives a type the trait `name`.
pub fn basis(name: &str) -> Option<&'static str> {
    match name {
        "IntoIterator" => Some("Iterator"),
        "ToString" => Some("Display"),
        "ToOwned" => Some("Clone"),
        "TryFrom" => Some("From"),
        _ => None,
    }
}

/// Whether a container mostly has the trait `name` if its elements do.
pub fn is_structural(name: &str) -> bool {
    matches!(
        name,
        "Clone" | "Debug" | "PartialEq" | "Eq" | "PartialOrd" | "Ord" | "Hash"
    )
}

/// Whether an impl of the trait `name` from outside the bundle is likely to need `function`.
pub fn is_required(name: &str, function: &str) -> bool {
    let required: &[&str] = match name {
        "Iterator" => &["next"],
        "DoubleEndedIterator" => &["next_back"],
        "ExactSizeIterator" | "Error" => &[],
        "Clone" => &["clone"],
        "PartialEq" => &["eq"],
        "PartialOrd" => &["partial_cmp"],
        "Ord" => &["cmp"],
        "Hash" => &["hash"],
        "Hasher" => &["finish", "write"],
        "Read" => &["read"],
        "Write" => &["write", "flush", "write_str"],
        "BufRead" => &["fill_buf", "consume"],
        _ => ANY,
    };
    offers(required, function)
}

/// Whether the trait `name` provides a method that calls none of an impl's own functions.
pub fn has_independent_methods(name: &str) -> bool {
    name.ends_with("Iterator") || matches!(name, "Error" | "Read" | "Write" | "BufRead")
}
