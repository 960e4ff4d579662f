//! A submission holds only what its problem needs.

use std::fs;

use syn::visit::{self, Visit};

use crate::build::{Submission, engine};

fn source(name: &str) -> String {
    fs::read_to_string(Submission::source(name)).unwrap()
}

#[test]
fn no_submission_holds_another_problems_code() {
    let marks = [
        ("flying_chess", "Yueyue"),
        ("guess", "Candidates"),
        ("hanoi_vii", "PositionError"),
        ("many_aplusb", "MAX_TERM"),
        ("shortest_path", "BinaryHeap"),
        ("tower_of_hanoi", "shortest_solution"),
    ];
    for (name, _) in marks {
        let source = source(name);
        for (owner, mark) in marks {
            assert_eq!(source.contains(mark), owner == name, "{mark} in {name}");
        }
        for unused in ["read_line", "read_float", "Readable", "occurs_by_parity"] {
            assert!(!source.contains(unused), "{unused} in {name}");
        }
    }
}

/// The names of free functions and inherent methods.
#[derive(Default)]
struct Functions(Vec<String>);

impl Visit<'_> for Functions {
    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.0.push(function.sig.ident.to_string());
        visit::visit_item_fn(self, function);
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        for item in &block.items {
            if let (syn::ImplItem::Fn(method), None) = (item, &block.trait_) {
                self.0.push(method.sig.ident.to_string());
            }
        }
        visit::visit_item_impl(self, block);
    }
}

#[test]
fn every_function_in_a_submission_is_named_by_it() {
    for name in engine().binaries.keys() {
        let source = source(name);
        let mut functions = Functions::default();
        functions.visit_file(&syn::parse_file(&source).unwrap());
        let words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        for function in functions.0.iter().filter(|function| *function != "main") {
            let function = function.trim_start_matches("r#");
            let is_use = |pair: &[&str]| pair[0] != "fn" && pair[1] == function;
            assert!(words.windows(2).any(is_use), "{function} in {name}");
        }
    }
}
