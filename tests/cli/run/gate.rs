//! Hosts that ask something before their game begins.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::thread;

use crate::harness::{Desk, Ended, Server, finish, with_mock};

const PASSWORD: &str = "open sesame";

/// Runs `words` against a host that asks for a key and a password, echoes both, and then relays to
/// `server`. Also returns what is left of `stdin`.
fn through_a_gate(desk: &Desk, words: &str, server: &Server, stdin: &str) -> (Ended, String) {
    let host = |client: &mut TcpStream| {
        let mut answers = BufReader::new(client.try_clone()?);
        for (question, right) in [("\x1b[1mPress ENTER\x1b[0m ", ""), ("Password: ", PASSWORD)] {
            let mut answer = String::new();
            client.write_all(question.as_bytes())?;
            answers.read_line(&mut answer)?;
            client.write_all(answer.as_bytes())?;
            if answer != format!("{right}\n") {
                return client.write_all(b"Go away.\n");
            }
        }
        let mut game = TcpStream::connect(&server.address)?;
        let mut to_game = game.try_clone()?;
        thread::spawn(move || io::copy(&mut answers, &mut to_game));
        io::copy(&mut game, client)?;
        client.shutdown(std::net::Shutdown::Write)
    };
    with_mock(host, |address| with_stdin(desk, &format!("{words} {address}"), stdin))
}

fn with_stdin(desk: &Desk, words: &str, stdin: &str) -> (Ended, String) {
    desk.write("stdin", stdin);
    let (mut file, mut left) = (File::open(desk.path("stdin")).unwrap(), String::new());
    let ended = finish(desk.command(words).stdin(file.try_clone().unwrap()));
    file.read_to_string(&mut left).unwrap();
    (ended, left)
}

#[test]
fn each_question_is_shown_and_gets_a_line_that_no_recording_or_log_keeps() {
    for (game, command) in [("maze --rooms 3", "run"), ("reaper", "reaper run")] {
        let (desk, server) = (Desk::new(), Server::start(game));
        let words = format!("{command} -vvv --record run.cast");
        let (run, left) = through_a_gate(&desk, &words, &server, "\r\nopen sesame\r\nmine\n");
        assert!(run.stdout.starts_with("MAZEBOT{"), "{}", run.stderr);
        assert!(run.stderr.contains("Press ENTER") && run.stderr.contains("Password:"));
        assert!(!run.stderr.contains("sesame") && !desk.text("run.cast").contains("sesame"));
        assert_eq!(left, "mine\n");
        assert_eq!(desk.run("replay run.cast --verify").stdout, run.stdout);
    }
}

#[test]
fn a_refusal_is_shown_without_the_answer() {
    let (desk, server) = (Desk::new(), Server::start("maze"));
    let (run, _) = through_a_gate(&desk, "run --record run.cast", &server, "\nopen barley");
    run.assert_failed(1, "Go away.");
    assert!(!run.stderr.contains("barley") && !desk.text("run.cast").contains("barley"));
}

#[test]
fn a_game_that_starts_by_itself_leaves_stdin_alone() {
    let (desk, server) = (Desk::new(), Server::start("maze --rooms 3"));
    let (run, left) = with_stdin(&desk, &format!("run {}", server.address), "next host\n");
    assert_eq!((run.status, &*left), (0, "next host\n"));
}
