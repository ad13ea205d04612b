use std::{env, fs, process};

fn main() {
    let args: Vec<String> = env::args().skip(1).collect();
    if args.len() != 1 {
        println!("usage: sum FILE");
        process::exit(2);
    }
    let text = fs::read_to_string(&args[0]).unwrap();
    let sum: i64 = text.lines().map(|line| line.parse::<i64>().unwrap()).sum();
    fs::write("sum.txt", format!("{sum}\n")).unwrap();
}
