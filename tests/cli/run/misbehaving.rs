//! Servers on loopback that misbehave. Each run must end in a win or a named outcome.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use crate::harness::{Ended, Server, run, with_mock};

const HANDSHAKE: &str = "width: height: ";
const WIN: &str = "You saved Christmas, here is your reward:\n";

/// Runs against a server that does `script` and closes.
fn against(flags: &str, script: impl FnOnce(&mut TcpStream) -> io::Result<()> + Send) -> Ended {
    with_mock(script, |address| run(&format!("run {address} --json {flags}")))
}

/// Runs against a real game whose output goes through `relay`.
fn relayed(
    server: &Server,
    relay: impl FnOnce(&mut TcpStream, &mut TcpStream) -> io::Result<()> + Send,
) -> Ended {
    against("--size 19x14", |client| {
        let mut game = TcpStream::connect(&server.address)?;
        let (mut keys, mut to_game) = (client.try_clone()?, game.try_clone()?);
        client.set_nodelay(true)?;
        thread::spawn(move || io::copy(&mut keys, &mut to_game));
        relay(&mut game, client)?;
        client.shutdown(std::net::Shutdown::Write)
    })
}

fn saying(words: &str) -> impl FnOnce(&mut TcpStream) -> io::Result<()> + Send {
    move |client| {
        client.write_all(words.as_bytes())?;
        io::copy(client, &mut io::sink()).map(drop)
    }
}

fn flooding(first: &str, again: &[u8]) -> impl FnOnce(&mut TcpStream) -> io::Result<()> + Send {
    move |client| {
        client.write_all(first.as_bytes())?;
        let many = again.repeat(1 + 4096 / again.len());
        loop {
            client.write_all(&many)?;
        }
    }
}

pub fn frame(x: usize) -> String {
    let mut rows = vec![String::new(); 12];
    rows[5] = format!("{:>8}", '>');
    (rows[10], rows[11]) = (format!("pos: {x:02} 01"), "end: 81 81".to_owned());
    let rows = rows.iter().map(|row| format!(" | {row:<14} |\n")).collect::<String>();
    format!("\x1b[2J +----------------+\n{rows} +----------------+\n")
}

/// A whole game up to its reward, whatever the keys.
pub fn won_at_once() -> String {
    format!("{HANDSHAKE}{}{WIN}", frame(1))
}

#[test]
fn a_refused_connection_is_closed() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    run(&format!("run {address} --json")).assert_lost("closed", "cannot connect to");
}

#[test]
fn closing_at_any_point_is_closed() {
    let server = Server::start("maze --rooms 4 --seed 1");
    for bytes in [0, 1, 100, 500, 600, 700, 1000, 1111, 5000, 9999] {
        let run =
            relayed(&server, |game, client| io::copy(&mut game.take(bytes), client).map(drop));
        run.assert_lost("closed", "the server closed the connection");
        assert!(bytes < 100 || run.stderr.contains("The last screen"), "{}", run.stderr);
    }
}

#[test]
fn one_byte_a_read_is_won() {
    let run = relayed(&Server::start("maze --rooms 3 --seed 1"), |game, client| {
        io::BufReader::new(game).bytes().try_for_each(|byte| client.write_all(&[byte?]))
    });
    assert_eq!((run.status, &run.json()["outcome"]), (0, &"won".into()));
}

#[test]
fn silence_is_a_timeout_and_utter_silence_may_be_tls() {
    let run = against("--idle-timeout 0.2", saying(""));
    run.assert_lost("timeout", "silent for 200ms");
    assert!(run.stderr.contains("--exec \"openssl s_client -quiet -connect 127.0.0.1:"));
    let run = against("--idle-timeout 3", saying(&(HANDSHAKE.to_owned() + &frame(1))));
    run.assert_lost("timeout", "pos: 01 01");
    assert!(!run.stderr.contains("TLS"));
}

#[test]
fn a_server_that_never_falls_silent_does_not_outlast_the_timeout() {
    let answers_each_key = |client: &mut TcpStream| {
        client.write_all((HANDSHAKE.to_owned() + &frame(1)).as_bytes())?;
        let keys = io::BufReader::new(client.try_clone()?);
        keys.bytes().try_for_each(|key| client.write_all(&[key?]))
    };
    against("--timeout 1.2", answers_each_key).assert_lost("timeout", "took longer than 1.2s");
}

#[test]
fn another_kind_of_server_is_a_bad_screen_and_is_quoted_harmlessly() {
    let greeting = "\x1b]0;title\x07\x1b[31m220 mail\u{9b} ready\r\n";
    let run = against("", |client| client.write_all(greeting.as_bytes()));
    run.assert_lost("bad-screen", "220 mail ready");
}

#[test]
fn endless_nonsense_is_a_bad_screen() {
    let noise = Vec::from_iter((0..9999_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8));
    for (first, again) in [
        ("", &noise[..]),
        (HANDSHAKE, b"x"),
        (HANDSHAKE, b"\n"),
        ("\x1b]0;", b"x"),
        ("\x1b[", b"1;"),
        (HANDSHAKE, b"\x1b[65535;65535Hx\x1b[65535A"),
        (HANDSHAKE, b"\x1b[2J"),
        (HANDSHAKE, b"\x1b[2J\n"),
    ] {
        against("", flooding(first, again)).assert_lost("bad-screen", "");
    }
}

#[test]
fn a_flood_of_frames_is_a_bad_screen() {
    let run = against("", flooding(HANDSHAKE, frame(1).as_bytes()));
    run.assert_lost("bad-screen", "the keys get the player nowhere");
}

#[test]
fn a_gps_box_that_keeps_jumping_is_a_bad_screen() {
    let jumps = [10, 30, 50, 70].map(frame).concat();
    against("", flooding(HANDSHAKE, jumps.as_bytes()))
        .assert_lost("bad-screen", "contradicting itself");
}

#[test]
fn a_flag_just_before_a_reset_is_kept() {
    let run = against("", |client| {
        client.write_all((HANDSHAKE.to_owned() + &frame(1)).as_bytes())?;
        // Closing with the bot's keys unread resets the connection.
        client.peek(&mut [0])?;
        client.write_all(format!("{WIN}F{{\x1b[5mok}}").as_bytes())
    });
    assert_eq!((run.status, &run.json()["flag"]), (0, &"F{ok}".into()));
}

#[test]
fn a_win_with_no_flag_ends_well() {
    let run = against("--idle-timeout 3", saying(&won_at_once()));
    assert_eq!((run.status, &run.json()["outcome"]), (0, &"won".into()));
    assert!(run.json()["flag"].is_null() && run.stderr.contains("no flag"));
}

#[test]
fn the_whole_reward_is_kept_and_stdout_gets_its_flag_or_else_all_of_it() {
    for (reward, stdout) in [
        ("*****\nWell done!\nIt is F{x}.\nBye", "F{x}\n"),
        ("Well done!\nThe word is swordfish", "Well done!\nThe word is swordfish\n"),
    ] {
        let game = format!("{}\x1b[32m{}\x1b[0m\r\n", won_at_once(), reward.replace('\n', "\r\n"));
        let play = |client: &mut TcpStream| {
            client.write_all(game.as_bytes())?;
            client.shutdown(std::net::Shutdown::Write)?;
            io::copy(client, &mut io::sink()).map(drop)
        };
        assert_eq!(against("", play).json()["reward"], reward);
        assert_eq!(with_mock(play, |address| run(&format!("run {address}"))).stdout, stdout);
    }
}
