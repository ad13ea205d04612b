//! Calls a contestant's function.
#![allow(dead_code)]

use std::convert::{TryFrom, TryInto};
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::io::FromRawFd;

pub struct Input {
    data: Vec<u8>,
    at: usize,
}

impl Input {
    pub fn read() -> Input {
        let mut data = Vec::new();
        std::io::stdin().read_to_end(&mut data).expect("reading the arguments");
        Input { data, at: 8 }
    }

    pub fn decode<T: Decode>(&mut self) -> T {
        let word = i64::from_le_bytes(self.data[self.at..self.at + 8].try_into().unwrap());
        self.at += 8;
        T::decode(word, self)
    }
}

pub trait Decode {
    fn decode(word: i64, input: &mut Input) -> Self;
}

impl Decode for i32 {
    fn decode(word: i64, _: &mut Input) -> Self {
        word as i32
    }
}

impl Decode for i64 {
    fn decode(word: i64, _: &mut Input) -> Self {
        word
    }
}

impl Decode for f64 {
    fn decode(word: i64, _: &mut Input) -> Self {
        f64::from_bits(word as u64)
    }
}

impl Decode for bool {
    fn decode(word: i64, _: &mut Input) -> Self {
        word != 0
    }
}

impl Decode for String {
    fn decode(word: i64, input: &mut Input) -> Self {
        let start = input.at;
        input.at += (word as usize + 7) & !7;
        String::from_utf8_lossy(&input.data[start..start + word as usize]).into_owned()
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(word: i64, input: &mut Input) -> Self {
        (0..word).map(|_| input.decode()).collect()
    }
}

pub trait Encode {
    fn encode(&self, out: &mut Vec<u8>);
}

fn put(out: &mut Vec<u8>, tag: u8, word: i64) {
    out.push(tag);
    out.extend_from_slice(&word.to_le_bytes());
}

fn put_text(out: &mut Vec<u8>, tag: u8, text: &str) {
    put(out, tag, text.len() as i64);
    out.extend_from_slice(text.as_bytes());
}

macro_rules! encode {
    ($($kind:ty),+ => |$value:ident, $out:ident| $body:expr) => {$(
        impl Encode for $kind {
            fn encode(&self, $out: &mut Vec<u8>) {
                let $value = self;
                $body
            }
        }
    )+};
}

encode!(i64 => |n, out| put(out, b'i', *n));
encode!(i8, i16, i32, u8, u16, u32 => |n, out| i64::from(*n).encode(out));
encode!(isize, usize, u64, i128, u128 => |n, out| match i64::try_from(*n) {
    Ok(word) => put(out, b'i', word),
    Err(_) => put_text(out, b'x', "an integer beyond 64 bits"),
});
encode!(f64 => |x, out| put(out, b'f', x.to_bits() as i64));
encode!(f32 => |x, out| f64::from(*x).encode(out));
encode!(bool => |b, out| put(out, b'b', i64::from(*b)));
encode!(String, &str => |text, out| put_text(out, b's', text));
encode!(() => |_unit, out| put_text(out, b'x', "nothing"));

impl<T> Encode for Option<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        put_text(out, b'x', "an Option");
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        put(out, b'l', self.len() as i64);
        self.iter().for_each(|item| item.encode(out));
    }
}

pub fn finish<T: Encode>(result: T) {
    let mut out = Vec::new();
    result.encode(&mut out);
    // SAFETY: the judge opens descriptor 3 for the result, and nothing else owns it.
    let mut file = unsafe { File::from_raw_fd(3) };
    file.write_all(&out).expect("writing the result");
}
