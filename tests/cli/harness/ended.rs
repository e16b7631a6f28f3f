//! How a command ended.

use std::process::Output;

use serde_json::Value;

/// Making one checks that nothing was printed that a terminal would act on.
pub struct Ended {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    pub fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
        let is_control = |c: char| c.is_control() && c != '\n';
        assert!(!stdout.contains(is_control) && !stderr.contains(is_control), "{stderr:?}");
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&output.status) {
            // As a shell reports it.
            return Self { status: 128 + signal, stdout, stderr };
        }
        Self { status: output.status.code().expect(&stderr), stdout, stderr }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    #[track_caller]
    pub fn assert_failed(&self, status: i32, words: &str) {
        assert!(self.status == status && self.stderr.contains(words), "{}", self.stderr);
    }

    #[track_caller]
    pub fn assert_lost(&self, outcome: &str, words: &str) {
        self.assert_failed(1, words);
        assert_eq!(self.json()["outcome"], outcome, "{}", self.stderr);
    }
}
