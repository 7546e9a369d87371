//! `--input -`: actions from stdin, performed as they come.

use std::io::{self, BufRead, BufReader};
use std::mem;

use encoding_rs::Encoding;
use renderloop::host::{Program, ReadError};
use renderloop::peers::parse_live_line;
use renderloop::process::Blocking;
use renderloop::renderer::Remote;

use crate::arguments::is_damaged;
use crate::failure::say;

/// Returns at the end of stdin. A typing mistake costs only its own line.
pub fn perform(remote: &Remote) {
    let mut number = 0;
    let read = for_each_line(BufReader::new(Blocking(io::stdin())), |line, damaged| {
        number += 1;
        if let Some(encoding) = damaged {
            return say(format_args!("input line {number} is not valid {}", encoding.name()));
        }
        match parse_live_line(line, number) {
            Ok(step) => step.into_iter().for_each(|step| remote.perform(step)),
            Err(error) => say(format_args!("input {error}")),
        }
    });
    read.unwrap_or_else(say);
    remote.end_input();
}

/// Takes the same encodings and line ends as a file may have. A damaged line comes with the encoding that it breaks.
fn for_each_line(
    mut input: impl BufRead,
    mut each: impl FnMut(&str, Option<&'static Encoding>),
) -> Result<(), ReadError> {
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let (mut line, mut previous, mut is_malformed) = (String::new(), '\n', false);
    loop {
        let unreadable = |cause| ReadError::Unreadable { name: "stdin".into(), cause };
        let bytes = input.fill_buf().map_err(unreadable)?;
        let is_end = bytes.is_empty();
        let mut text =
            String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let (_, read, had_errors) = decoder.decode_to_string(bytes, &mut text, is_end);
        input.consume(read);
        is_malformed |= had_errors;
        let mut each =
            |line: &str| each(line, (is_malformed && is_damaged(line)).then(|| decoder.encoding()));
        for character in text.chars() {
            match (mem::replace(&mut previous, character), character) {
                ('\r', '\n') => {}
                (_, '\r' | '\n') => each(&mem::take(&mut line)),
                _ => line.push(character),
            }
        }
        if line.len() as u64 > Program::MAX_BYTES {
            return Err(ReadError::TooLarge("a line of input".into()));
        }
        if is_end {
            each(&line);
            return Ok(());
        }
    }
}
