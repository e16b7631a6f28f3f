//! `mazebot reaper run` against the built-in game, and against servers that misbehave.

use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};

use crate::harness::{Desk, Ended, Server, run, with_mock};

const BANNER: &str = "Type 'start' to run:";
const PUZZLE: &str = "3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A\n";
const WIN: &str = " Correct!\nNice, the flag is:\nF{1}";

/// Runs against a server that does `script` and closes.
fn against(flags: &str, script: impl FnOnce(&mut TcpStream) -> io::Result<()> + Send) -> Ended {
    with_mock(script, |address| Desk::new().run(&format!("reaper run {address} --json {flags}")))
}

fn asking(puzzle: &str) -> String {
    format!("{BANNER}\nChallenge 1:\n{puzzle}\nThe answer is:")
}

fn wait_for_hangup(stream: &mut TcpStream) -> io::Result<()> {
    io::copy(stream, &mut io::sink()).map(drop)
}

#[test]
fn the_built_in_game_is_won_and_its_seed_reported() {
    let won = run("reaper run --json");
    let (json, seed) = (won.json(), won.json()["seed"].to_string());
    assert_eq!((won.status, &json["outcome"], &json["rounds"]), (0, &"won".into(), &50.into()));
    assert!(won.stderr.contains(&format!("seed {seed}")), "{}", won.stderr);
    assert_eq!(run(&format!("reaper run --json --seed {seed}")).json()["flag"], json["flag"]);
}

#[test]
fn the_practice_server_hosts_the_same_game() {
    let server = Server::start("reaper --seed 7");
    let flag = run(&format!("reaper run {}", server.address)).stdout;
    assert_eq!(flag, "MAZEBOT{outran_the_reaper_with_seed_7}\n");
}

#[test]
fn a_drip_of_bytes_is_won() {
    let won = against("", |stream| {
        stream.set_nodelay(true)?;
        (asking(PUZZLE) + WIN + "\n").bytes().try_for_each(|byte| stream.write_all(&[byte]))?;
        stream.shutdown(Shutdown::Write)?;
        wait_for_hangup(stream)
    });
    assert_eq!((won.status, won.json()["flag"].as_str()), (0, Some("F{1}")));
}

#[test]
fn a_flag_just_before_a_reset_is_kept() {
    let won = against("", |stream| {
        stream.write_all(asking(PUZZLE).as_bytes())?;
        // Closing with the reply unread resets the connection.
        stream.peek(&mut [0])?;
        stream.write_all(format!("{WIN}\x1b[2J").as_bytes())
    });
    assert_eq!((won.status, won.json()["flag"].as_str()), (0, Some("F{1}")));
}

#[test]
fn the_reward_is_the_same_live_and_in_a_replay_however_the_win_is_worded() {
    let colourful = asking(PUZZLE).replace('\n', "\x1b[0m\r\n\x1b[32m");
    for (words, flag, reward) in [
        ("Bravo, you live: \x1b[1mF{1}\x1b[0m!\r\n", Some("F{1}"), "Bravo, you live: F{1}!"),
        ("The flag is:\n****\nF{1}\n****\n", Some("F{1}"), "****\nF{1}\n****"),
        ("The flag is:\nWell done!\nabc\n", None, "Well done!\nabc"),
    ] {
        let desk = Desk::new();
        let script = |stream: &mut TcpStream| {
            write!(stream, "{colourful}\n{words}")?;
            stream.shutdown(Shutdown::Write)?;
            wait_for_hangup(stream)
        };
        let live = with_mock(script, |to| desk.json(&format!("reaper run {to} --record won.cast")));
        for json in [live, desk.json("replay won.cast --verify")] {
            assert_eq!((json["flag"].as_str(), json["reward"].as_str()), (flag, Some(reward)));
            assert!(json["outcome"] == "won" && json["reason"].is_null(), "{json}");
        }
        let live = with_mock(script, |to| desk.run(&format!("reaper run {to}")));
        for ended in [live, desk.run("replay won.cast")] {
            assert_eq!(ended.stdout, format!("{}\n", flag.unwrap_or(reward)));
        }
    }
}

#[test]
fn a_rejected_answer_shows_the_words_and_saves_the_puzzle_beside_older_ones() {
    let desk = Desk::new();
    desk.write("reaper-round-1.txt", "precious");
    let lost = with_mock(
        |stream| writeln!(stream, "{} \x1b[31mNope", asking(PUZZLE)),
        |address| desk.run(&format!("reaper run {address} --json")),
    );
    lost.assert_lost("rejected", "round 1: to the answer 3 the server said `Nope`");
    assert_eq!(desk.text(lost.json()["saved_puzzle"].as_str().unwrap()), PUZZLE);
    assert_eq!(desk.text("reaper-round-1.txt"), "precious");
}

#[test]
fn unknown_words_after_the_last_answer_are_no_flag() {
    let rounds = format!(" Yes\nChallenge 2:\n{PUZZLE}The answer is:").repeat(49);
    let lost = against("", |stream| {
        writeln!(stream, "{}{rounds} Nope", asking(PUZZLE))?;
        stream.shutdown(Shutdown::Write)?;
        wait_for_hangup(stream)
    });
    lost.assert_lost("closed", "round 50: to the answer 3 the server said `Nope`, which shows");
    assert!(lost.json()["flag"].is_null() && lost.json()["reward"].is_null());
}

#[test]
fn replaying_a_lost_game_shows_its_last_round() {
    let desk = Desk::new();
    with_mock(
        |stream| writeln!(stream, "{} Nope", asking(PUZZLE)),
        |address| desk.run(&format!("reaper run {address} --record lost.cast")),
    );
    let shown = format!("Round 1 asked:\n{PUZZLE}The right answer is 3: 1 0[a] 1 2[A]\n");
    let stderr = desk.run("replay lost.cast").stderr;
    assert!(stderr.starts_with(&shown), "{stderr}");
}

#[test]
fn a_close_shows_the_last_text() {
    against("", |_| Ok(())).assert_lost("closed", "closed the connection");
    let midway = against("", |stream| write!(stream, "{BANNER}\nChallenge 1:\n3 2 1 1\n1"));
    midway.assert_lost("closed", "  Challenge 1:\n  3 2 1 1\n  1\n");
}

#[test]
fn silence_times_out() {
    against("--idle-timeout=0.2", wait_for_hangup).assert_lost("timeout", "silent");
}

#[test]
fn endless_noise_or_an_endless_drip_ends_with_the_run() {
    let noise: Vec<_> = (0..=u8::MAX).cycle().take(1 << 16).collect();
    for chunk in [&noise[..], b".\n"] {
        let lost = against("--timeout=0.5", |stream| {
            loop {
                stream.write_all(chunk)?;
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
        let lost = against("", |stream| {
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
    let doors = ('A'..='Z').map(|door| format!("27 {door}\n"));
    let lines: String = spokes.chain(keys).chain(doors).collect();
    stream.write_all(asking(&format!("28 27 26 26\n0 27\n{lines}")).as_bytes())?;
    stream.shutdown(Shutdown::Write)?;
    wait_for_hangup(stream)
}

#[test]
fn a_hard_puzzle_is_cut_short_by_either_limit() {
    against("--solver=bfs --timeout=0.2", ask_too_much).assert_lost("timeout", "took longer");
    let lost = against("--solver=bfs --memory-limit=1", ask_too_much);
    lost.assert_lost("memory-limit", "reaper-round-1.txt");
    assert_eq!(lost.json()["rounds"], 0);
}
