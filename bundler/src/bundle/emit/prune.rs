//! Takes names out of a `use` that otherwise stays as it was written.

use crate::bundle::load::{Import, use_tree};
use crate::bundle::syntax::{Delimiter, Token};

/// `tree` with only the leaves `kept`; `None` if it lacks one of them.
pub fn pruned(tree: &[Token], kept: &[Import]) -> Option<Vec<Token>> {
    let mut wanted = kept.iter().peekable();
    let mut stays = use_tree(tree)
        .into_iter()
        .map(|leaf| wanted.next_if_eq(&&leaf).is_some());
    branch(tree, &mut stays).filter(|rest| use_tree(rest) == kept)
}

/// `stays` tells of each leaf in turn whether it does. `None` if none does.
fn branch(tree: &[Token], stays: &mut impl Iterator<Item = bool>) -> Option<Vec<Token>> {
    let (last, path) = tree.split_last()?;
    let Some(list) = last.inside(Delimiter::Brace) else {
        return stays.next()?.then(|| tree.to_vec());
    };
    let mut kept = Vec::new();
    for entry in list.split_inclusive(|token| token.is(",")) {
        let (inner, comma) = entry.split_at(entry.len() - usize::from(entry.last()?.is(",")));
        if let Some(inner) = branch(inner, stays) {
            kept.extend(inner);
            kept.extend_from_slice(comma);
        }
    }
    kept.pop_if(|comma| comma.is(",") && list.last() != Some(comma));
    let has_comma = |tokens: &[Token]| tokens.iter().any(|token| token.is(","));
    let is_left_alone = has_comma(list) && !has_comma(&kept) && !kept.first()?.is("self");
    if is_left_alone {
        kept[0].gap = last.gap;
        return Some([path, &kept].concat());
    }
    (!kept.is_empty()).then(|| [path, &[last.with_contents(kept)]].concat())
}
