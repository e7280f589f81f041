//! Keeps the start and the end of a script's output. The error or the total is usually at the end.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use skills_core::text::{head, tail};

/// It reads all the output, so that the writer never blocks.
pub(crate) struct Capture {
    chunks: Receiver<Vec<u8>>,
    max_bytes: usize,
    start: Vec<u8>,
    end: VecDeque<u8>,
    dropped_bytes: usize,
}

impl Capture {
    pub fn start(pipe: PipeReader, max_bytes: usize) -> Self {
        let (sender, chunks) = mpsc::sync_channel(1);
        thread::spawn(move || forward(pipe, &sender));
        Self { chunks, max_bytes, start: Vec::new(), end: VecDeque::new(), dropped_bytes: 0 }
    }

    /// Returns whether the pipe is still open.
    pub fn read_for(&mut self, time: Duration) -> bool {
        let deadline = Instant::now() + time;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.chunks.recv_timeout(left) {
                Ok(chunk) => self.keep(&chunk),
                Err(error) => return error == RecvTimeoutError::Timeout,
            }
        }
        true
    }

    fn keep(&mut self, chunk: &[u8]) {
        let room_at_start = self.max_bytes / 2 - self.start.len();
        let (first, rest) = chunk.split_at(chunk.len().min(room_at_start));
        self.start.extend(first);
        self.end.extend(rest);
        let excess = (self.start.len() + self.end.len()).saturating_sub(self.max_bytes);
        self.end.drain(..excess);
        self.dropped_bytes = self.dropped_bytes.saturating_add(excess);
    }

    /// The output in at most `room` bytes, and a note where some is left out.
    pub fn text(&self, room: usize) -> String {
        let room = room.min(self.max_bytes);
        let kept: Vec<u8> = self.start.iter().chain(&self.end).copied().collect();
        // A replacement character is longer than the byte that it stands for.
        let text = String::from_utf8_lossy(&kept);
        if self.dropped_bytes == 0 && text.len() <= room {
            return if text.trim().is_empty() { "(no output)".into() } else { text.into() };
        }
        let start = head(&text, room / 2);
        let end = tail(&text[start.len()..], room / 2);
        let left_out = self.dropped_bytes.saturating_add(text.len() - start.len() - end.len());
        format!("{start}\n[{left_out} bytes of output were left out here]\n{end}")
    }
}

/// Sends on what comes through `pipe`, until it is closed or nobody listens.
fn forward(mut pipe: PipeReader, sender: &SyncSender<Vec<u8>>) {
    let mut buffer = [0; 16 * 1024];
    loop {
        let length = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(_) | Ok(0) => return,
            Ok(length) => length,
        };
        if sender.send(buffer[..length].to_vec()).is_err() {
            return;
        }
    }
}
