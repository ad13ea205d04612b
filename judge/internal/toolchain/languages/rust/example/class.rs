pub struct Counter {
    sum: i32,
}

impl Counter {
    pub fn new(start: i32) -> Self {
        Self { sum: start }
    }

    pub fn add(&mut self, n: i32) {
        self.sum += n;
    }

    pub fn total(&self) -> i32 {
        self.sum
    }
}
