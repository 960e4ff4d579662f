//! The members of std's traits, so that an import of one stays only where it may be needed.
//! A trait missing here costs a compile error and a fallback, since its import would go.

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
