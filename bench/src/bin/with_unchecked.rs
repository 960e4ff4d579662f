//! Many A + B without any checks, in the manner of the fastest Library Checker entries: it maps
//! the input, parses eight digits at a time, and formats through a table of four.
//!
//! It trusts the input to be numbers with one blank after each.

use std::io::{Read, Write, stdin, stdout};

const CAPACITY: usize = 1 << 16;
const E4: u64 = 10_000;
const E8: u64 = E4 * E4;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

struct Input(*const u8);

impl Input {
    /// A pipe cannot be mapped, so it is read whole.
    fn open() -> Input {
        #[cfg(target_os = "linux")]
        const FLAGS: i32 = libc::MAP_PRIVATE | libc::MAP_POPULATE;
        #[cfg(not(target_os = "linux"))]
        const FLAGS: i32 = libc::MAP_PRIVATE;
        // SAFETY: neither call touches this program's memory.
        let mapped = unsafe {
            let size = libc::lseek(0, 0, libc::SEEK_END) as usize;
            libc::mmap(std::ptr::null_mut(), size, libc::PROT_READ, FLAGS, 0, 0)
        };
        if mapped != libc::MAP_FAILED {
            return Input(mapped.cast());
        }
        let mut bytes = Vec::new();
        stdin().read_to_end(&mut bytes).unwrap();
        bytes.extend([0; 8]);
        Input(bytes.leak().as_ptr())
    }

    /// A number must come next, and the eight bytes after it must be readable.
    #[inline(always)]
    unsafe fn number(&mut self) -> u64 {
        // Once `ZEROS` is taken off, blanks have this bit and digits do not.
        const BLANK: u64 = u64::from_le_bytes([0x10; 8]);
        const POWERS: [u64; 8] = [1, 10, 100, 1000, E4, 10 * E4, 100 * E4, 1000 * E4];
        let mut value = 0;
        loop {
            let digits = u64::from_le(unsafe { self.0.cast::<u64>().read_unaligned() }) ^ ZEROS;
            if digits & BLANK != 0 {
                let count = (digits & BLANK).trailing_zeros() as usize / 8;
                self.0 = self.0.wrapping_add(count + 1);
                return value * POWERS[count] + join(digits << 8 << (56 - 8 * count));
            }
            value = value * E8 + join(digits);
            self.0 = self.0.wrapping_add(8);
        }
    }
}

/// The number with these eight digits, the first in the lowest byte.
#[inline(always)]
fn join(ones: u64) -> u64 {
    let twos = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(E4 << 32 | 1) >> 32
}

struct Output {
    table: Vec<u32>,
    next: *mut u8,
}

impl Output {
    /// `value` must be below 10,000, and there must be room for four bytes.
    #[inline(always)]
    unsafe fn four(&mut self, value: u64, leads: bool) {
        let digits = unsafe { *self.table.get_unchecked(value as usize) };
        let nonzero = (digits ^ ZEROS as u32) | 1 << 24;
        let zeros = u32::from(leads) * nonzero.trailing_zeros() / 8;
        let bytes = (digits >> (8 * zeros)).to_le_bytes();
        unsafe { self.next.cast::<[u8; 4]>().write(bytes) };
        self.next = self.next.wrapping_add(4 - zeros as usize);
    }

    /// There must be room for 21 bytes.
    #[inline(always)]
    unsafe fn line(&mut self, value: u64) {
        let (high, low) = (value / E8 % E8, value % E8);
        let fours = [value / E8 / E8, high / E4, high % E4, low / E4, low % E4];
        let mut write_from = |first: usize| {
            (first..5).for_each(|place| unsafe { self.four(fours[place], place == first) })
        };
        match fours[0] {
            1.. => write_from(0),
            0 => write_from(fours.iter().position(|&four| four > 0).unwrap_or(4)),
        }
        unsafe { self.next.write(b'\n') };
        self.next = self.next.wrapping_add(1);
    }
}

fn main() {
    let mut input = Input::open();
    let digits = |n: u32| [n / 1000, n / 100, n / 10, n].map(|part| b'0' + (part % 10) as u8);
    let table = (0..E4 as u32).map(digits).map(u32::from_le_bytes).collect();
    let start = vec![0; CAPACITY + 32].leak().as_mut_ptr();
    let mut output = Output { table, next: start };
    // SAFETY: the harness's input is well formed and does not end at a page's end, and the buffer
    // is sent while it still has room for a line.
    unsafe {
        for left in (0..input.number()).rev() {
            output.line(input.number() + input.number());
            let used = output.next.offset_from(start) as usize;
            if used >= CAPACITY || left == 0 {
                stdout()
                    .write_all(std::slice::from_raw_parts(start, used))
                    .unwrap();
                output.next = start;
            }
        }
    }
}
