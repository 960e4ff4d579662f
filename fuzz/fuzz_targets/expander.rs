//! No macro and no call may make the bundler's lexer or expander panic.

#![no_main]
#![cfg(fuzzing)]

use bundler::fuzzing::expand;

/// What the bytes above ASCII stand for, so that rules are soon well formed.
const WORDS: &str = "$a:block $b:expr $c:ident $d:item $e:lifetime $f:literal $g:meta $h:pat \
    $i:path $j:stmt $k:tt $l:ty $m:vis $($n:tt)* $( )* ),+ )? $a $b $d $g $h $j $l $m $($n)* \
    let fn struct impl pub const unsafe if else match as dyn for where é";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let words: Vec<_> = WORDS.split_whitespace().collect();
    let spell = |&byte: &u8| match byte.checked_sub(128) {
        Some(index) => format!(" {} ", words[usize::from(index) % words.len()]),
        None => char::from(byte).to_string(),
    };
    let text: String = bytes.iter().map(spell).collect();
    if let [matcher, body, arguments] = text.splitn(3, '\0').collect::<Vec<_>>()[..] {
        expand(&format!("({matcher}) => {{ {body} }}"), arguments);
    }
});
