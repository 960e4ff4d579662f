use std::hint::black_box;
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

/// Uses a KiB of stack, or a little more, for each level.
fn recurse(depth: usize) -> usize {
    let frame = [0u8; 1024];
    black_box(&frame);
    let below = if depth > 0 { recurse(depth - 1) } else { 0 };
    below + usize::from(black_box(&frame)[0])
}

fn main() {
    let mut line = std::fs::read_to_string("input.txt").unwrap_or_default();
    io::stdin().read_line(&mut line).unwrap();
    let (order, rest) = line.split_once(' ').unwrap_or((line.trim_end(), ""));
    let number = || rest.trim().parse::<usize>().unwrap();
    match order {
        "say" => return print!("{rest}"),
        "copy" => return drop(io::copy(&mut io::stdin(), &mut io::stdout())),
        "echo" => return io::stdin().lines().for_each(|line| println!("{}", line.unwrap())),
        "show" => return print!("{}", std::fs::read_to_string(rest.trim()).unwrap()),
        "write" => {
            let (file, text) = rest.split_once(' ').unwrap();
            std::fs::write(file, text).unwrap();
        }
        "log" => eprint!("{rest}"),
        "complain" => (0..number()).for_each(|line| eprintln!("complaint {line:300}")),
        "exit" => {
            println!("ok");
            std::process::exit(number() as i32);
        }
        "panic" => panic!("on purpose"),
        "abort" => std::process::abort(),
        "spin" => loop {
            black_box(());
        },
        "sleep" => std::thread::sleep(Duration::from_secs(600)),
        "touch" => drop(black_box(vec![1u8; number() << 20])),
        "reserve" => drop(black_box(vec![0u8; number() << 20])),
        "reserve-twice" => drop(black_box([(); 2].map(|()| vec![0u8; number() << 20]))),
        "thread" => {
            let (thread, mib) = (std::thread::Builder::new().stack_size(1 << 30), number());
            let reserve = move || drop(black_box(vec![0u8; mib << 20]));
            thread.spawn(reserve).unwrap().join().unwrap();
        }
        "variables" => std::env::vars().for_each(|(name, value)| println!("{name}={value}")),
        "grow" => loop {
            black_box(vec![1u8; 1 << 20]).leak();
        },
        "flood" => loop {
            let _ = io::stdout().write_all(&[b'x'; 1 << 16]);
        },
        "chatter" => eprint!("{}", "debugging\n".repeat(number())),
        "recurse" => drop(black_box(recurse(number()))),
        #[cfg(unix)]
        "spawn" | "spawn-and-wait" => {
            let near = Command::new("sleep").arg("600").spawn().unwrap();
            let far = Command::new("sleep").arg("600").process_group(0).spawn().unwrap();
            let ids = format!("{} {} {}\n", std::process::id(), near.id(), far.id());
            std::fs::write(rest.trim(), ids).unwrap();
            if order == "spawn-and-wait" {
                std::thread::sleep(Duration::from_secs(600));
            }
        }
        _ => panic!("unknown order {order:?}"),
    }
    println!("ok");
}
