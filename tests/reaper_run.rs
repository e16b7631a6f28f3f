//! `mazebot reaper run` against the built-in game, and against servers that misbehave.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;
use tempfile::TempDir;

const BANNER: &str = "Type 'start' to run:";
const PUZZLE: &str = "3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A\n";
const WIN: &str = " Correct!\nNice, the flag is:\nF{1}";

struct Run {
    status: i32,
    json: Value,
    stderr: String,
    folder: TempDir,
}

fn mazebot() -> Command {
    Command::new(env!("CARGO_BIN_EXE_mazebot"))
}

fn run(args: &[&str]) -> Run {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("reaper-round-1.txt"), "precious").unwrap();
    let output =
        mazebot().args(["reaper", "run", "--json"]).args(args).current_dir(&folder).output();
    let output = output.unwrap();
    assert!(!output.stdout.contains(&0x1b) && !output.stderr.contains(&0x1b));
    let stderr = String::from_utf8(output.stderr).unwrap();
    let json = serde_json::from_slice(&output.stdout).expect(&stderr);
    Run { status: output.status.code().unwrap(), json, stderr, folder }
}

/// Runs against a server on loopback that does `script` and closes.
fn against(args: &[&str], script: impl FnOnce(&mut TcpStream) -> io::Result<()> + Send) -> Run {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::scope(|scope| {
        scope.spawn(|| script(&mut listener.accept()?.0));
        run(&[&[&*address], args].concat())
    })
}

fn asking(puzzle: &str) -> String {
    format!("{BANNER}\nChallenge 1:\n{puzzle}\nThe answer is:")
}

fn wait_for_hangup(stream: &mut TcpStream) -> io::Result<()> {
    io::copy(stream, &mut io::sink()).map(drop)
}

impl Run {
    #[track_caller]
    fn assert_lost(&self, outcome: &str, words: &str) {
        assert_eq!(
            (self.status, self.json["outcome"].as_str()),
            (1, Some(outcome)),
            "{}",
            self.stderr
        );
        assert!(self.stderr.contains(words), "{}", self.stderr);
    }
}

#[test]
fn the_built_in_game_is_won_and_its_seed_reported() {
    let Run { status, json, stderr, .. } = run(&[]);
    assert_eq!(
        (status, json["outcome"].as_str(), json["rounds"].as_u64()),
        (0, Some("won"), Some(50))
    );
    assert!(stderr.contains(&format!("seed {}", json["seed"])), "{stderr}");
    assert_eq!(run(&["--seed", &json["seed"].to_string()]).json["flag"], json["flag"]);
}

#[test]
fn the_practice_server_hosts_the_same_game() {
    let mut serve = mazebot();
    serve.args(["serve", "reaper", "-q", "--seed=7", "--listen=127.0.0.1:0"]);
    let mut server = serve.stdout(Stdio::piped()).spawn().unwrap();
    let greeting = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let remote = mazebot().args(["reaper", "run", greeting.rsplit(' ').next().unwrap()]).output();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(remote.unwrap().stdout, b"mazebot{outran_the_reaper_with_seed_7}\n");
}

#[test]
fn a_drip_of_bytes_is_won() {
    let won = against(&[], |stream| {
        stream.set_nodelay(true)?;
        (asking(PUZZLE) + WIN + "\n").bytes().try_for_each(|byte| {
            thread::sleep(Duration::from_millis(1));
            stream.write_all(&[byte])
        })
    });
    assert_eq!((won.status, won.json["flag"].as_str()), (0, Some("F{1}")));
}

#[test]
fn a_flag_just_before_a_reset_is_kept() {
    let won = against(&[], |stream| {
        stream.write_all(asking(PUZZLE).as_bytes())?;
        // Closing with the reply unread resets the connection.
        stream.peek(&mut [0])?;
        stream.write_all(format!("{WIN}\x1b[2J").as_bytes())
    });
    assert_eq!((won.status, won.json["flag"].as_str()), (0, Some("F{1}\x1b[2J")));
}

#[test]
fn a_rejected_answer_shows_the_words_and_saves_the_puzzle_beside_older_ones() {
    let lost = against(&[], |stream| writeln!(stream, "{} \x1b[31mNope", asking(PUZZLE)));
    lost.assert_lost("rejected", r"round 1: to the answer 3 the server said `\u{1b}[31mNope`");
    let saved = |name| fs::read_to_string(lost.folder.path().join(name)).unwrap();
    assert_eq!(saved(lost.json["saved_puzzle"].as_str().unwrap()), PUZZLE);
    assert_eq!(saved("reaper-round-1.txt"), "precious");
}

#[test]
fn a_close_shows_the_last_text() {
    against(&[], |_| Ok(())).assert_lost("closed", "closed the connection");
    let midway = against(&[], |stream| write!(stream, "{BANNER}\nChallenge 1:\n3 2 1 1\n1"));
    midway.assert_lost("closed", "  Challenge 1:\n  3 2 1 1\n  1\n");
}

#[test]
fn silence_times_out() {
    let silent = |stream: &mut TcpStream| wait_for_hangup(stream);
    against(&["--idle-timeout=0.2"], silent).assert_lost("timeout", "silent");
}

#[test]
fn endless_noise_or_an_endless_drip_ends_with_the_run() {
    let noise = Vec::from_iter((0..=u8::MAX).cycle().take(1 << 16));
    for (chunk, pause) in [(&noise[..], 0), (b".", 20)] {
        let lost = against(&["--timeout=0.5"], |stream| {
            loop {
                stream.write_all(chunk)?;
                thread::sleep(Duration::from_millis(pause));
            }
        });
        lost.assert_lost("timeout", "took longer");
        assert!(lost.stderr.len() < 8000);
    }
}

#[test]
fn a_flood_stops_at_a_limit() {
    let round = format!("\nChallenge 1:\n{PUZZLE}The answer is:");
    for (start, chunk, limit) in [
        ("", "x", "16384 bytes"),
        ("\x1b]", "0;", "16384 bytes"),
        (BANNER, &*round, "100000 rounds"),
    ] {
        let lost = against(&[], |stream| {
            stream.write_all(start.as_bytes())?;
            loop {
                stream.write_all(chunk.repeat(1000).as_bytes())?;
            }
        });
        lost.assert_lost("bad-screen", limit);
    }
}

/// Asks a puzzle that takes the BFS 2²⁶ sets of keys, and says no more.
fn ask_too_much(stream: &mut TcpStream) -> io::Result<()> {
    let spokes = (1..=27).map(|room| format!("0 {room}\n"));
    let keys = (1..).zip('a'..='z').map(|(room, key)| format!("{room} {key}\n"));
    let lines =
        String::from_iter(spokes.chain(keys).chain(('A'..='Z').map(|door| format!("27 {door}\n"))));
    stream.write_all(asking(&format!("28 27 26 26\n0 27\n{lines}")).as_bytes())?;
    stream.shutdown(Shutdown::Write)?;
    wait_for_hangup(stream)
}

#[test]
fn a_hard_puzzle_is_cut_short_by_either_limit() {
    against(&["--solver=bfs", "--timeout=0.2"], ask_too_much).assert_lost("timeout", "took longer");
    let lost = against(&["--solver=bfs", "--memory-limit=1"], ask_too_much);
    lost.assert_lost("memory-limit", "reaper-round-1-2.txt");
}
