//! Calls a contestant's functions. It drops no result, borrowed argument or object, since
//! dropping a long list would recurse over its nodes.
#![allow(dead_code)]

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::convert::TryFrom;
use std::fmt::Debug;
use std::fs::File;
use std::hash::Hash;
use std::io::{BufReader, Read, Write};
use std::mem::ManuallyDrop;
use std::os::unix::io::FromRawFd;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::rc::Rc;

/// What a solution written for LeetCode may take for granted.
#[allow(unused_imports)]
pub mod imports {
    pub use std::cell::RefCell;
    pub use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
    pub use std::rc::Rc;
}

/// A pointer to a node.
pub trait Link<T> {
    fn new(node: T) -> Self;
    fn node(&self) -> &T;
}

impl<T> Link<T> for Box<T> {
    fn new(node: T) -> Self {
        Box::new(node)
    }
    fn node(&self) -> &T {
        self
    }
}

impl<T> Link<T> for Rc<RefCell<T>> {
    fn new(node: T) -> Self {
        Rc::new(RefCell::new(node))
    }
    fn node(&self) -> &T {
        // SAFETY: none of the contestant's code runs while a result is written.
        unsafe { &*self.as_ptr() }
    }
}

fn link<T, L: Link<T>>(node: Option<T>) -> Option<L> {
    node.map(L::new)
}

pub fn keep<'a, T>(value: T) -> &'a mut T {
    Box::leak(Box::new(value))
}

pub struct Input {
    reader: BufReader<File>,
    /// An integer that its parameter cannot hold, and the type of that.
    misfit: Option<(i64, &'static str)>,
}

impl Input {
    fn word(&mut self) -> i64 {
        let mut bytes = [0; 8];
        self.reader.read_exact(&mut bytes).map_or(-1, |()| i64::from_le_bytes(bytes))
    }

    pub fn decode<T: Decode>(&mut self) -> T {
        T::decode(self)
    }

    pub fn linked<V: Decode, T, L: Link<T>>(&mut self, new: impl Fn(V, Option<L>) -> T) -> Option<T> {
        let vals: Vec<V> = self.decode();
        vals.into_iter().rev().fold(None, |next, val| Some(new(val, link(next))))
    }

    /// Builds from the last node up. Subtrees wait for their parents in the order in which they were made.
    pub fn tree<V: Decode, T, L: Link<T>>(&mut self, new: impl Fn(V, Option<L>, Option<L>) -> T) -> Option<T> {
        let (vals, sides): (Vec<V>, Vec<u8>) = self.decode();
        let mut made = VecDeque::new();
        for (index, (val, sides)) in vals.into_iter().zip(sides).enumerate().rev() {
            let right = if sides & 2 != 0 { made.pop_front() } else { None };
            let left = if sides & 1 != 0 { made.pop_front() } else { None };
            if index == 0 {
                return Some(new(val, left, right));
            }
            made.push_back(L::new(new(val, left, right)));
        }
        None
    }
}

/// A node implements only `decode_option`, and any other type only `decode`.
pub trait Decode: Sized {
    fn decode(input: &mut Input) -> Self {
        Self::decode_option(input).expect("a node")
    }
    fn decode_option(input: &mut Input) -> Option<Self> {
        (input.word() != 0).then(|| input.decode())
    }
}

macro_rules! decode {
    (@one [$($bounds:tt)*] $kind:ty, $input:ident, $body:expr) => {
        impl<$($bounds)*> Decode for $kind {
            fn decode($input: &mut Input) -> Self {
                $body
            }
        }
    };
    ($bounds:tt $($kind:ty),+ => |$input:ident| $body:expr) => { $(decode!(@one $bounds $kind, $input, $body);)+ };
}

decode!([] i64 => |input| input.word());
decode!([] i32, u8 => |input| input.word() as Self);
decode!([] u32, u64, usize => |input| {
    let word = input.word();
    Self::try_from(word).unwrap_or_else(|_| {
        input.misfit = Some((word, std::any::type_name::<Self>()));
        0
    })
});
decode!([] f64 => |input| f64::from_bits(input.word() as u64));
decode!([] bool => |input| input.word() != 0);
decode!([] char => |input| char::from_u32(input.word() as u32).expect("a character"));
decode!([] &str => |input| keep(String::decode(input)).as_str());
decode!([] String => |input| {
    let size = input.word() as usize;
    let mut bytes = vec![0; (size + 7) & !7];
    input.reader.read_exact(&mut bytes).expect("reading the arguments");
    bytes.truncate(size);
    String::from_utf8(bytes).expect("UTF-8")
});
decode!([T: Decode] Option<T> => |input| T::decode_option(input));
decode!([T: Decode] Vec<T>, VecDeque<T> => |input| (0..input.word()).map(|_| T::decode(input)).collect());
decode!([T: Decode + Eq + Hash] HashSet<T> => |input| Vec::decode(input).into_iter().collect());
decode!([T: Decode + Ord] BTreeSet<T> => |input| Vec::decode(input).into_iter().collect());
decode!([K: Decode + Ord + Hash, V: Decode] HashMap<K, V>, BTreeMap<K, V> => |input| Vec::decode(input).into_iter().collect());

impl<T: Decode> Decode for Box<T> {
    fn decode_option(input: &mut Input) -> Option<Self> {
        link(T::decode_option(input))
    }
}

impl<T: Decode> Decode for Rc<RefCell<T>> {
    fn decode_option(input: &mut Input) -> Option<Self> {
        link(T::decode_option(input))
    }
}

pub struct Output {
    file: File,
    bytes: Vec<u8>,
    /// A function's result is sent as it grows. Those of methods wait, since some of them would point to the wrong call.
    first_call: bool,
}

impl Output {
    pub fn put(&mut self, tag: u8, word: i64) {
        if self.bytes.len() > 60_000 && self.first_call {
            self.send();
        }
        let mut item = [tag; 9];
        item[1..].copy_from_slice(&word.to_le_bytes());
        self.bytes.extend_from_slice(&item);
    }

    fn put_text(&mut self, tag: u8, text: &str) {
        self.put(tag, text.len() as i64);
        self.bytes.extend_from_slice(text.as_bytes());
    }

    pub fn encode<T: Encode>(&mut self, value: &T) {
        value.encode(self);
    }

    pub fn result<T: Encode>(&mut self, value: T) {
        self.encode(&*ManuallyDrop::new(value));
    }

    /// A mark moves on after 1, 2, 4... steps, so a walk that goes round a cycle meets it.
    pub fn linked<T, V: Encode, L: Link<T>>(&mut self, head: &T, parts: impl Fn(&T) -> (&V, &Option<L>)) {
        let nodes = || std::iter::successors(Some(head), |node| parts(node).1.as_ref().map(L::node));
        let (mut count, mut mark) = (0_u64, std::ptr::null());
        for node in nodes() {
            if std::ptr::eq(node, mark) {
                return self.put(b'c', 0);
            }
            count += 1;
            if count.is_power_of_two() {
                mark = node;
            }
        }
        self.put(b'l', count as i64);
        nodes().for_each(|node| parts(node).0.encode(self));
    }

    pub fn tree<T, V: Encode, L: Link<T>>(&mut self, root: &T, parts: impl Fn(&T) -> (&V, &Option<L>, &Option<L>)) {
        self.put(b't', 0);
        let mut open = vec![(Some(root), std::ptr::null(), 1_u64)];
        while let Some((mut slot, mut mark, mut depth)) = open.pop() {
            while let Some(node) = slot {
                if std::ptr::eq(node, mark) {
                    return self.put(b'c', 0);
                }
                if depth.is_power_of_two() {
                    mark = node;
                }
                let (val, left, right) = parts(node);
                val.encode(self);
                depth += 1;
                open.push((right.as_ref().map(L::node), mark, depth));
                slot = left.as_ref().map(L::node);
            }
            self.put(b'n', 0);
        }
    }

    pub fn check(&mut self, input: &Input) {
        if let Some((word, kind)) = input.misfit {
            self.refuse(&format!("a {} cannot hold this case's {}", kind, word));
        }
    }

    /// Ends the run at a call that cannot be made. A missing function needs no reason.
    pub fn refuse(&mut self, reason: &str) -> ! {
        self.put_text(b'm', reason);
        self.exit(0)
    }

    fn send(&mut self) {
        self.file.write_all(&self.bytes).expect("writing the results");
        self.bytes.clear();
    }

    fn exit(&mut self, code: i32) -> ! {
        self.send();
        std::process::exit(code)
    }
}

pub trait Encode {
    fn encode(&self, out: &mut Output);
}

macro_rules! encode {
    (@one [$($bounds:tt)*] $kind:ty, $value:ident, $out:ident, $body:expr) => {
        impl<$($bounds)*> Encode for $kind {
            #[inline]
            fn encode(&self, $out: &mut Output) {
                let $value = self;
                $body
            }
        }
    };
    ($bounds:tt $($kind:ty),+ => |$value:ident, $out:ident| $body:expr) => { $(encode!(@one $bounds $kind, $value, $out, $body);)+ };
}

fn encode_all<T: Encode>(items: impl ExactSizeIterator<Item = T>, out: &mut Output) {
    out.put(b'l', items.len() as i64);
    items.for_each(|item| item.encode(out));
}

encode!([] i64 => |n, out| out.put(b'i', *n));
encode!([] i8, i16, i32, u8, u16, u32 => |n, out| i64::from(*n).encode(out));
encode!([] isize, usize, u64, i128, u128 => |n, out| match i64::try_from(*n) {
    Ok(word) => out.put(b'i', word),
    Err(_) => out.put_text(b'x', "an integer beyond 64 bits"),
});
encode!([] f64 => |x, out| out.put(b'f', x.to_bits() as i64));
encode!([] f32 => |x, out| f64::from(*x).encode(out));
encode!([] bool => |b, out| out.put(b'b', i64::from(*b)));
encode!([] char => |c, out| out.put(b'r', *c as i64));
encode!([] String, str => |text, out| out.put_text(b's', text));
encode!([] () => |_unit, out| out.put_text(b'x', "nothing"));
encode!([T: Encode + ?Sized] &T, &mut T, Box<T> => |pointer, out| T::encode(pointer, out));
encode!([T: Encode] Rc<RefCell<T>> => |pointer, out| T::encode(pointer.node(), out));
encode!([T: Encode] Option<T> => |option, out| match option {
    Some(value) => value.encode(out),
    None => out.put(b'n', 0),
});
encode!([T: Encode] [T], Vec<T>, VecDeque<T>, HashSet<T>, BTreeSet<T> => |items, out| encode_all(items.iter(), out));
encode!([T: Encode, const N: usize] [T; N] => |items, out| encode_all(items.iter(), out));
encode!([K: Encode, V: Encode] HashMap<K, V>, BTreeMap<K, V> => |map, out| encode_all(map.iter(), out));

macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        decode!([$first: Decode, $($rest: Decode),+] ($first, $($rest),+) => |input| ($first::decode(input), $($rest::decode(input)),+));
        impl<$first: Encode, $($rest: Encode),+> Encode for ($first, $($rest),+) {
            #[allow(non_snake_case)]
            fn encode(&self, out: &mut Output) {
                let ($first, $($rest),+) = self;
                out.put(b'l', 1 + [$(stringify!($rest)),+].len() as i64);
                $first.encode(out);
                $($rest.encode(out);)+
            }
        }
        tuples!($($rest)+);
    };
}

tuples!(A B C D E F G H I J K L);

/// What a function returned. For a `Result`, its own method `result` hides that of `Unfailing`.
pub struct Returned<T>(pub T);

impl<T, E: Debug> Returned<Result<T, E>> {
    pub fn result(self) -> Result<T, String> {
        self.0.map_err(|error| format!("{:?}", error))
    }
}

pub trait Unfailing<T> {
    fn result(self) -> Result<T, String>;
}

impl<T> Unfailing<T> for Returned<T> {
    fn result(self) -> Result<T, String> {
        Ok(self.0)
    }
}

/// Makes each call. After a panic, whose message has been printed, it exits as a panic does.
pub fn serve(mut call: impl FnMut(i64, &mut Input, &mut Output) -> Result<(), String>) -> ! {
    // SAFETY: the judge opens both, and they are never closed. Unlike stdin(), a File holds no lock that a function could wait for.
    let (calls, file) = unsafe { (File::from_raw_fd(0), File::from_raw_fd(3)) };
    let mut input = Input { reader: BufReader::with_capacity(1 << 16, calls), misfit: None };
    let (mut out, mut code) = (Output { file, bytes: Vec::new(), first_call: true }, 0);
    while let index @ 0..=i64::MAX = input.word() {
        match catch_unwind(AssertUnwindSafe(|| call(index, &mut input, &mut out))) {
            Ok(Ok(())) => out.first_call = false,
            Ok(Err(error)) => out.put_text(b'e', &format!("Err\n{}", error)),
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
                out.put_text(b'e', &format!("panic\n{}", message.unwrap_or("")));
                code = 101;
            }
        }
        if out.first_call {
            break; // A constructor, or a case's only call.
        }
    }
    out.exit(code)
}
