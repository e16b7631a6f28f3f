//! Servers on loopback that misbehave. Each run must end in a win or a named outcome.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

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

fn frame(x: usize) -> String {
    let mut rows = vec![String::new(); 12];
    rows[5] = format!("{:>8}", '>');
    (rows[10], rows[11]) = (format!("pos: {x:02} 01"), "end: 81 81".to_owned());
    let rows = String::from_iter(rows.iter().map(|row| format!(" | {row:<14} |\n")));
    format!("\x1b[2J +----------------+\n{rows} +----------------+\n")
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
fn silence_is_a_timeout() {
    against("--idle-timeout 0.2", saying("")).assert_lost("timeout", "silent for 200ms");
    let run = against("--idle-timeout 0.5", saying(&(HANDSHAKE.to_owned() + &frame(1))));
    run.assert_lost("timeout", "pos: 01 01");
}

#[test]
fn a_drip_of_bytes_does_not_outlast_the_timeout() {
    let drip = |client: &mut TcpStream| loop {
        client.write_all(b".")?;
        thread::sleep(Duration::from_millis(20));
    };
    against("--timeout 0.4", drip).assert_lost("timeout", "took longer than 400ms");
}

#[test]
fn another_kind_of_server_is_a_bad_screen_and_is_quoted_harmlessly() {
    let run =
        against("--idle-timeout 0.5", saying("\x1b]0;title\x07\x1b[31m220 mail\u{9b} ready\r\n"));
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
    let jumps = String::from_iter([10, 30, 50, 70].map(frame));
    against("", flooding(HANDSHAKE, jumps.as_bytes())).assert_lost("bad-screen", "pos: ");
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
    let run = against("", saying(&format!("{HANDSHAKE}{}{WIN}", frame(1))));
    assert_eq!((run.status, &run.json()["outcome"]), (0, &"won".into()));
    assert!(run.json()["flag"].is_null() && run.stderr.contains("no flag"));
}
