//! `mazebot serve`, under a bounded load.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use crate::harness::{Server, run};

fn connect(server: &Server) -> TcpStream {
    let client = TcpStream::connect(&server.address).unwrap();
    client.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    client
}

/// Reads until the server's words end with `ending`.
fn hear(client: &mut TcpStream, ending: &str) {
    let (mut heard, mut buffer) = (Vec::new(), [0; 4096]);
    while !heard.trim_ascii_end().ends_with(ending.as_bytes()) {
        let count = client.read(&mut buffer).unwrap();
        assert!(count > 0, "closed after: {}", String::from_utf8_lossy(&heard));
        heard.extend(&buffer[..count]);
    }
}

fn enter_maze(server: &Server, size: [&str; 2]) -> TcpStream {
    let mut client = connect(server);
    for (prompt, answer) in ["width:", "height:"].into_iter().zip(size) {
        hear(&mut client, prompt);
        client.write_all(answer.as_bytes()).unwrap();
    }
    client
}

fn all_it_says(mut client: TcpStream) -> String {
    let mut said = String::new();
    client.read_to_string(&mut said).unwrap();
    said
}

#[test]
fn each_server_holds_200_clients_and_turns_the_next_away() {
    for (game, prompt, command) in
        [("maze --rooms 4", "width:", "run"), ("reaper", ":", "reaper run")]
    {
        let mut server = Server::talkative(&format!("{game} --max-clients 201"));
        let seated = |server: &Server| {
            let mut client = connect(server);
            hear(&mut client, prompt);
            client
        };
        let crowd: Vec<_> = (0..200).map(|_| seated(&server)).collect();
        assert_eq!(run(&format!("{command} {}", server.address)).status, 0);
        // The remark on a client comes once its seat is free.
        server.await_remark("");
        let last = seated(&server);
        assert!(all_it_says(connect(&server)).contains("The server is full"));
        drop((crowd, last));
    }
}

#[test]
fn a_client_that_half_closes_gets_its_frames_and_no_more() {
    let server = Server::start("maze");
    let mut client = enter_maze(&server, ["19\n", "14\n"]);
    hear(&mut client, "81 81     |\x1b[0m\n\x1b[0m +----------------+\x1b[0m");
    client.write_all(b"wwa").and_then(|()| client.shutdown(Shutdown::Write)).unwrap();
    assert_eq!(all_it_says(client).matches("\x1b[2J").count(), 3);
}

#[test]
fn each_clients_figures_are_logged() {
    let mut server = Server::talkative("maze --rooms 4");
    let report = run(&format!("run {} --json", server.address)).json();
    let (keys, trips) = (&report["keys"], &report["round_trips"]);
    server.await_remark(&format!("escaped after {keys} keys, {trips} round trips and "));
    let client = enter_maze(&server, ["19\n", "14\n"]);
    client.shutdown(Shutdown::Write).unwrap();
    server.await_remark("stopped after 0 keys, 2 round trips and 0 cells (0.0 MB): it hung up.");

    let mut server = Server::talkative("reaper");
    run(&format!("reaper run {}", server.address));
    server.await_remark("won 50 of 50 rounds.");
}

/// It reads as the published solvers do: up to a prompt or a colon, and by counting lines.
#[test]
fn a_client_of_the_contest_wins_the_reaper() {
    let server = Server::start("reaper");
    let mut client = connect(&server);
    let mut heard = io::BufReader::new(client.try_clone().unwrap()).bytes().map(Result::unwrap);
    let mut until = |ending: &str| {
        let mut text = String::new();
        while !text.ends_with(ending) {
            text.push(heard.next().expect(&text).into());
        }
        text
    };
    until(" [+] Type 'start' for try to runaway:");
    writeln!(client, "start").unwrap();
    for round in 1..=50 {
        let heading = until(":");
        assert!(heading.lines().nth(2).unwrap().ends_with(&format!("Challenge {round}:")));
        let question = until(":");
        let text = question.strip_suffix("\n\nThe answer is:").unwrap();
        let puzzle = mazebot::reaper::parse(text).next().unwrap().unwrap();
        let answer = mazebot::reaper::Solver::default().solve(&puzzle).unwrap();
        writeln!(client, "{answer}").unwrap();
    }
    assert_eq!(until(":\n").lines().nth(2), Some(" [+] Nice, the flag is:"));
    assert!(until("\n").starts_with("MAZEBOT{"));
}

#[test]
fn a_client_that_stalls_is_dropped() {
    let server = Server::start("maze --idle-timeout 0.3");
    assert!(all_it_says(connect(&server)).ends_with("width: "));
}

/// A client that sends keys without end and reads nothing, until a write fails.
fn flood(server: &Server) -> std::thread::JoinHandle<io::ErrorKind> {
    let mut flooder = enter_maze(server, ["211\n", "57\n"]);
    flooder.set_write_timeout(Some(Duration::from_secs(60))).unwrap();
    std::thread::spawn(move || io::copy(&mut io::repeat(b'a'), &mut flooder).unwrap_err().kind())
}

#[test]
fn a_client_that_floods_and_never_reads_harms_no_other() {
    let server = Server::start("maze --rooms 4");
    flood(&server);
    assert_eq!(run(&format!("run {}", server.address)).status, 0);
}

#[test]
fn a_client_that_floods_and_never_reads_is_dropped() {
    let server = Server::start("maze --rooms 4 --idle-timeout 3");
    let ending = flood(&server).join().unwrap();
    assert!([io::ErrorKind::ConnectionReset, io::ErrorKind::BrokenPipe].contains(&ending));
}

#[test]
fn each_game_is_recorded_under_a_name_that_is_free() {
    let desk = crate::harness::Desk::new();
    desk.write("game-0001.cast.zst", "mine");
    let folder = desk.path("");
    let mut server = Server::talkative(&format!("maze --rooms 4 --record {}", folder.display()));
    let run = desk.json(&format!("run {}", server.address));
    server.await_remark("game-0002.cast.zst");
    let replay = desk.json("replay game-0002.cast.zst");
    assert_eq!((&replay["keys"], &replay["flag"]), (&run["keys"], &run["flag"]));
    assert_eq!(desk.text("game-0001.cast.zst"), "mine");
}
