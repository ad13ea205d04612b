use std::hint::black_box;

fn deep(n: u32) -> u32 {
    let frame = black_box([1u8; 100]);
    if n == 0 { 0 } else { deep(n - 1) + black_box(&frame)[0] as u32 }
}

fn filled(size: usize) -> Vec<u8> {
    black_box(vec![1; size])
}

fn main() {
    let lines: Vec<String> = std::io::stdin().lines().map(Result::unwrap).collect();
    let mut what = lines[0].clone();
    match lines[0].as_str() {
        "accents" => what = format!("{} {} {:.1}", lines[1], lines[1].chars().count(), 2.0 * lines[2].parse::<f64>().unwrap()),
        "file" => what = std::fs::read_to_string("input.txt").unwrap()[..4].to_string(),
        "deep" => assert_eq!(deep(200000), 200000),
        "garbage" => (0..300).for_each(|_| drop(filled(1 << 20))),
        "fits" => drop(filled(72 << 20)),
        "creep" => drop((0..140).map(|_| filled(1 << 20)).collect::<Vec<_>>()),
        "huge" => drop(filled(1 << 40)),
        "throw" => panic!("boom"),
        "flood" => loop { println!("{}", " ".repeat(999)) },
        "bulk" => drop((print!("{}", " ".repeat(2000000)), eprint!("{}", " ".repeat(9000000)))),
        "idle" => std::thread::sleep(std::time::Duration::from_secs(600)),
        _ => (),
    }
    println!("{what}");
    std::process::exit((what == "exit") as i32);
}
