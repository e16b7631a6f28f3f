//! Bad usage, `--help` and completions.

use crate::harness::{Desk, run};

#[test]
fn bad_usage_is_status_2() {
    for (args, words) in [
        ("run localhost", "no server address"),
        ("run 127.0.0.1:99999", "no server address"),
        ("run --size 18x14", "from 19x14 to 211x57"),
        ("run --drift 2", "from 0 to 0.5"),
        ("run --timeout 0", "positive number"),
        ("run --timeout 1e19", "up to a billion"),
        ("run 127.0.0.1:1 --family halls", "cannot be used with a server"),
        ("serve maze --listen nonsense", "expected host:port"),
    ] {
        run(args).assert_failed(2, words);
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let script = run("completions bash").stdout;
    let commands =
        "run,play,replay,tune,bench,reaper run,reaper solve,reaper bench,serve maze,serve reaper";
    for command in commands.split(',') {
        let help = run(&format!("{command} --help")).stdout;
        let examples = help.split_once("Example").expect(command).1;
        assert!(examples.contains(&format!("mazebot {command}")), "{command}");
        assert!(script.contains(command.rsplit(' ').next().unwrap()), "{command}");
    }
}

#[test]
fn a_dash_is_not_taken_for_an_output_s_name() {
    let desk = Desk::new();
    for flag in ["run --png", "run --record", "reaper run --record", "tune --out", "tune --journal"]
    {
        desk.fails(&format!("{flag} -"), 2, "-: an output must be a file");
    }
}

#[test]
fn the_short_help_of_run_fits_one_screen_and_leaves_the_faults_to_the_long_one() {
    let [short, long] = ["run -h", "run --help"].map(|words| run(words).stdout);
    assert!(short.lines().count() < 24 && short.lines().all(|line| line.len() <= 80), "{short}");
    assert!(short.find("Examples").unwrap() < short.find("Usage").unwrap());
    assert!(!short.contains("--lose-keys") && long.contains("--lose-keys"));
}
