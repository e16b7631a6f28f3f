use rand::RngExt;

use crate::conversation::{Conversation, Hangup, Outcome, Phase, Report};
use crate::reaper::Player;
use crate::rng::seeded_rng;

const BANNER: &str = "Rules: a 1 2\n8 8 8 8\nThe answer is: a number\n [+] Type 'start' to run:";
const ROUND: &str = "\n [+] Challenge 1:\n3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A\n\nThe answer is:";

fn whole_game() -> String {
    format!("{BANNER} Go\n3 2 1\n{ROUND} [+] Correct!\n{ROUND}\n [+] Nice, the flag is:\nF{{é}}\n")
}

/// What a player says to these reads, and how it ends when the server then closes.
fn hear<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> (String, Report) {
    let (mut player, mut said) = (Player::default(), Vec::new());
    for read in reads {
        player.receive(read);
        said.extend(player.take_reply());
    }
    player.hang_up(Hangup::Closed);
    assert_eq!(player.phase(), Phase::Over);
    (String::from_utf8(said).unwrap(), player.report())
}

#[test]
fn line_ends_and_unsure_wording_make_no_difference() {
    let game = whole_game();
    for text in [
        game.replace('\n', "\r\n"),
        game.replace('\n', "\r"),
        game.replace(" [+] ", "").replace("Correct!", "Well done"),
        game.replace("is:", "is: "),
        game.replace("flag is:\n", "FLAG IS: "),
        game.trim_end().into(),
        game.replace("Nice, the flag is:\n", "You beat the challenge: "),
        game.replace("Nice, the flag is:\n", "Well done. Take ").replace("}\n", "} and go"),
        game.replace("Nice, the flag is:", "*******\nHurrah!"),
        game.replace("Correct!", "Correct! Flags look like F{...}"),
        game.replace('\n', "\x1b[0m\n\x1b[1;32m").replace(" is", "\x1b]0;a:b\x07 is\x1b[m"),
    ] {
        let (said, report) = hear([text.as_bytes()]);
        assert_eq!((&*said, report.flag.as_deref()), ("start\n3\n3\n", Some("F{é}")), "{text:?}");
        assert_eq!(report.outcome, Some(Outcome::Won));
    }
}

/// How a game of so many `rounds` ends, if each answer but the last gets "Good" and its number.
fn ending(rounds: usize, last_words: &str) -> Report {
    let rounds: Vec<_> = (1..rounds).map(|round| format!("{ROUND} Good {round}\n")).collect();
    hear([format!("{BANNER}{}{ROUND}{last_words}", rounds.concat()).as_bytes()]).1
}

#[test]
fn the_whole_reward_is_kept_and_the_usual_praise_is_no_part_of_it() {
    for (rounds, last_words, flag, reward) in [
        (2, " Good\nThe flag is:\n***\n* F{1} *\n***\n", Some("F{1}"), "***\n* F{1} *\n***"),
        (2, " Good\nThe flag is: \x1b[31mabc\x1b[0m\n", Some("abc"), " abc"),
        (2, " Good\nThe flag is:\nWell done!\nabc\n", None, "Well done!\nabc"),
        (2, " Good 2\nTake F{not_wrong}\nBye\n", Some("F{not_wrong}"), "Take F{not_wrong}\nBye"),
        (50, " Good 50\n\nabc\n", Some("abc"), "abc"),
        (50, "3\n Good 50\nHurrah\nabc\n", None, "Hurrah\nabc"),
        (50, "Hurrah\nF{1}\n", Some("F{1}"), "Hurrah\nF{1}"),
    ] {
        let report = ending(rounds, last_words);
        assert_eq!(report.outcome, Some(Outcome::Won), "{last_words:?}");
        assert_eq!((report.flag.as_deref(), report.reward.as_deref()), (flag, Some(reward)));
    }
}

#[test]
fn last_words_that_prove_no_win_are_none() {
    use Outcome::{Closed, Rejected, Timeout};
    for (rounds, last_words, outcome) in [
        (50, " Good 50\n", Closed),
        (50, " Go", Closed),
        (50, " Good\nHere is your prize:\n", Closed),
        (50, " Good\nHere is your pr", Closed),
        (50, " Nope\n", Closed),
        (50, " Goodbye\nloser\n", Closed),
        (50, "Hurrah\nabc\n", Closed),
        (50, " Wrong! No F{1} for you\n", Rejected),
        (50, " Good\n [-] Whops! Time over...\n", Timeout),
        (7, " Good\nShutting down\n", Closed),
        (7, " Good, F{...} awaits\nChallenge 8:\n3 2 1 1\n", Closed),
        (7, "Nice try", Rejected),
        (1, " [+] Corr", Closed),
        (1, "C'mon, no", Rejected),
        (1, "Incorrect", Rejected),
    ] {
        let report = ending(rounds, last_words);
        assert_eq!((report.outcome, report.reward), (Some(outcome), None), "{last_words:?}");
    }
}

#[test]
fn what_praise_and_a_refusal_have_in_common_is_no_praise() {
    for (common, praise) in [("", ""), ("3\n", "Yes\n"), ("-----\n", "Yes\n"), ("Hm\n", "Yes\n")] {
        let rounds = format!("{ROUND}{common}{praise}").repeat(49);
        let report = hear([format!("{BANNER}{rounds}{ROUND}{common}Nope\n").as_bytes()]).1;
        assert_eq!((report.outcome, report.reward), (Some(Outcome::Closed), None), "{common:?}");
        assert!(report.reason.unwrap().ends_with("Nope`, which shows neither a win nor a refusal"));
    }
}

#[test]
fn a_server_that_stays_open_after_the_flag_is_not_waited_for() {
    for (words, silences) in [("The flag is: F{1}\n", 1), ("Take F{1}\n", 3)] {
        let mut player = Player::default();
        player.receive(format!("{BANNER}{ROUND}{words}").as_bytes());
        for _ in 0..silences {
            assert_eq!(player.phase(), Phase::AwaitingFlag);
            player.quiet();
        }
        assert_eq!((player.phase(), player.report().flag.as_deref()), (Phase::Over, Some("F{1}")));
    }
}

#[test]
fn a_close_at_any_point_is_named_as_such() {
    let game = format!("{BANNER}{ROUND} [+] Correct!\n{ROUND} [+] Correct!\nThe flag is:");
    for cut in 0..game.len() {
        assert_eq!(hear([&game.as_bytes()[..cut]]).1.outcome, Some(Outcome::Closed), "{cut}");
    }
    let report = hear([game.as_bytes()]).1;
    assert_eq!((report.outcome, report.flag), (Some(Outcome::Won), None));
}

#[test]
fn a_lost_game_says_where_and_why() {
    let short = ROUND.replace("2 A\n", "");
    for (text, outcome, reason) in [
        (
            format!("{ROUND} No!\n"),
            Outcome::Rejected,
            "round 1: to the answer 3 the server said `No!`",
        ),
        (format!("{ROUND} No. The answer is:"), Outcome::Rejected, "`No. The answer is:`"),
        (format!("{ROUND} Time over..."), Outcome::Timeout, "`Time over...`"),
        (
            format!("{ROUND}{short}"),
            Outcome::BadScreen,
            "round 2: line 7: the puzzle ends before door",
        ),
        ("\nChallenge 1:\nThe answer is:".into(), Outcome::BadScreen, "no puzzle came"),
        ("\nChallenge 1:\n9999999 0 0 0\n".into(), Outcome::BadScreen, "limit of 1000000"),
        (":".repeat(20_000), Outcome::BadScreen, "limit of 16384 bytes"),
        (ROUND.repeat(100_001), Outcome::BadScreen, "the limit is 100000 rounds"),
    ] {
        let report = hear([BANNER.as_bytes(), text.as_bytes()]).1;
        assert_eq!(report.outcome, Some(outcome), "{reason}");
        assert!(report.reason.as_ref().unwrap().contains(reason), "{report:?}");
    }
}

#[test]
fn only_the_printable_end_of_a_flood_is_kept() {
    let mut player = Player::default();
    player.receive(&b"more\n".repeat(100_000));
    player.receive(b"\x1b[2J\xff\t!\r\n\n");
    assert!(player.last_text().len() < 1100);
    assert!(player.last_text().ends_with("more\n\u{fffd}\\t!"));
}

#[test]
fn splitting_reads_changes_nothing_however_mangled_the_game() {
    let (mut rng, mut wins) = (seeded_rng(1, "split"), 0);
    for _ in 0..3000 {
        let mut bytes = whole_game().replace('\n', "\r\n").into_bytes();
        for _ in 0..rng.random_range(0..4) {
            let at = rng.random_range(0..bytes.len());
            let noise: Vec<u8> = (0..rng.random_range(0..9)).map(|_| rng.random()).collect();
            bytes.splice(at..=at, noise);
        }
        let whole = hear([&bytes[..]]);
        assert_eq!(hear(bytes.chunks(1)), whole);
        assert_eq!(hear(bytes.split_inclusive(|_| rng.random_bool(0.1))), whole);
        wins += usize::from(whole.1.outcome == Some(Outcome::Won));
    }
    assert!((700..2900).contains(&wins), "{wins}");
}
