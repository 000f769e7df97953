//! Carries messages between the editor and the server.

use std::io::{self, BufRead, BufReader, Write};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use lsp_server::Message;

use crate::server::Server;

/// Models are checked once the editor has been silent for this long.
const PAUSE: Duration = Duration::from_millis(40);
/// Room for the deepest model that the compiler takes, on any system.
const STACK_BYTES: usize = 64 << 20;

/// Serves the editor on standard input and output, until it leaves.
pub fn serve_stdio() -> io::Result<()> {
    let server = thread::Builder::new().stack_size(STACK_BYTES);
    let server = server.spawn(|| serve(BufReader::new(io::stdin()), io::stdout().lock()))?;
    server.join().unwrap_or_else(|_| Err(io::Error::other("the server has failed")))
}

pub fn serve(input: impl BufRead + Send + 'static, mut output: impl Write) -> io::Result<()> {
    let (sender, messages) = channel();
    thread::Builder::new().spawn(move || listen(input, &sender))?;
    let mut server = Server::default();
    loop {
        let message = match server.is_stale() {
            true => messages.recv_timeout(PAUSE),
            false => messages.recv().map_err(RecvTimeoutError::from),
        };
        let replies = match message {
            Ok(Message::Notification(note)) if note.method == "exit" => {
                let unasked = || io::Error::other("the editor sent `exit` before `shutdown`");
                return server.is_shut_down().then_some(()).ok_or_else(unasked);
            }
            Ok(message) => server.take(message),
            Err(RecvTimeoutError::Timeout) => server.publish(),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        replies.iter().try_for_each(|reply| reply.write(&mut output))?;
    }
}

/// A message that cannot be read is passed over. Each change brings a file's whole text, so the next one mends that.
fn listen(mut input: impl BufRead, sender: &Sender<Message>) {
    loop {
        match Message::read(&mut input) {
            Ok(Some(message)) => {
                if sender.send(message).is_err() {
                    return;
                }
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                _ = writeln!(io::stderr(), "warning: a message was passed over: {error}");
            }
            Ok(None) | Err(_) => return,
        }
    }
}
