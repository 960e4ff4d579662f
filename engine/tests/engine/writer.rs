use std::io::Write;

use engine::io::{Result, Writer};

use crate::support::Random;

fn printed(write: impl FnOnce(&mut Writer<&mut Vec<u8>>) -> Result) -> String {
    let mut bytes = Vec::new();
    write(&mut Writer::new(&mut bytes)).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn every_integer_type_agrees_with_format() {
    let mut random = Random::new(6);
    let powers = (0..39).map(|power| 10_u128.pow(power));
    let edges = powers.chain((0..128).map(|shift| 1 << shift));
    let mut values: Vec<_> = edges.flat_map(|edge| [edge - 1, edge, edge + 1]).collect();
    values.extend(0..10_000);
    values.extend((0..10_000).map(|_| u128::from(random.int(0..=u64::MAX) >> random.int(0..64))));
    macro_rules! check {
        ($($type:ty)*) => {$(
            let signed = values.iter().flat_map(|&value| [value, value.wrapping_neg()]);
            let typed: Vec<_> = signed.map(|value| value as $type).collect();
            let text = printed(|writer| writer.write_joined(&typed, ","));
            assert_eq!(text.split(',').count(), typed.len());
            for (written, value) in text.split(',').zip(typed) {
                assert_eq!(written, value.to_string());
            }
        )*};
    }
    check!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn floats_text_and_sequences_mix() {
    let text = printed(|writer| {
        writer.write_float(-2.0 / 3.0, 4)?;
        writer.write_text(b" ")?;
        writer.write_float(1e3, 0)?;
        writeln!(writer, "{:>3}", 7)?;
        writer.write_line(["a", "bc"])?;
        writer.write_line("é!".chars())?;
        writer.write_line(Vec::<u8>::new())
    });
    assert_eq!(text, "-0.6667 1000  7\na bc\né !\n\n");
}

#[test]
fn order_holds_at_every_offset_from_the_end_of_the_buffer() {
    for length in (65_490..65_540).chain([200_000]) {
        let filler = "x".repeat(length);
        let text = printed(|writer| {
            writer.write_int(1)?;
            writer.write_text(&filler)?;
            writer.write_line([i64::MIN, 2])
        });
        assert!(text == format!("1{filler}{} 2\n", i64::MIN), "{length}");
    }
}

#[test]
fn flush_reaches_through_the_target() {
    let mut target = std::io::BufWriter::new(Vec::new());
    let mut writer = Writer::new(&mut target);
    writer.write_int(5).unwrap();
    writer.flush().unwrap();
    std::mem::forget(writer);
    assert_eq!(target.get_ref(), b"5");
}

#[test]
fn a_failed_write_is_an_error() {
    let mut full = [0; 2];
    let mut writer = Writer::new(&mut full[..]);
    writer.write_int(123).unwrap();
    let error = writer.flush().unwrap_err().to_string();
    assert!(error.starts_with("cannot write the output: "), "{error}");
    assert!(writer.write_line(0..100_000).is_err());
}

#[test]
#[should_panic(expected = "cannot write the output")]
fn a_failed_write_is_not_lost_in_a_drop() {
    Writer::new(&mut [0; 2][..]).write_int(123).unwrap();
}
