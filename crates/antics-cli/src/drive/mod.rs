//! `antics drive`: a host in any language, over JSON lines. Each line that comes in gets one line back.

mod json;
mod past;
mod reply;
mod request;
mod session;

use std::io::{self, BufRead, BufWriter, Read, Write};

use self::request::Request;
use self::session::Session;
use crate::arguments::Drive;
use crate::console::{self, Failure, Pipe, cause};

const LONGEST_LINE: usize = 16 << 20;

pub fn drive(arguments: &Drive) -> Result<(), Failure> {
    let mut session = Session::new(arguments)?;
    let served = serve(&mut session);
    served.and(session.finish())
}

fn serve(session: &mut Session) -> Result<(), Failure> {
    let (mut input, mut output) = (io::stdin().lock(), BufWriter::new(Pipe(io::stdout().lock())));
    let unreadable = |error| Failure::File(format!("cannot read standard input: {}", cause(&error)));
    let mut line = Vec::new();
    while !console::is_pipe_closed() && read_line(&mut input, &mut line).map_err(unreadable)? {
        let request = if line.len() > LONGEST_LINE {
            Err(format!("a request has at most {} MiB", LONGEST_LINE >> 20))
        } else {
            json::object(&line).and_then(Request::new)
        };
        session
            .answer(request, &mut output)
            .and_then(|()| output.flush())
            .map_err(|error| Failure::writing("to standard output", &error))?;
    }
    Ok(())
}

/// Gives whether there was a line. Of one that is too long, only enough is kept to tell that.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let length = input.take(LONGEST_LINE as u64 + 1).read_until(b'\n', line)?;
    if line.pop_if(|last| *last == b'\n').is_none() && length > LONGEST_LINE {
        input.skip_until(b'\n')?;
    }
    Ok(length > 0)
}
