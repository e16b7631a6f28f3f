//! What a server meant by the words between an answer and closing the connection.
//!
//! Nobody wrote down how the original refused an answer, so any words count as a refusal unless
//! they are known to mean something else. This only names a lost game; it never decides a move.

use super::report::Outcome;

pub fn outcome_of_closing_after(words: &str) -> Outcome {
    let words = words.to_ascii_lowercase();
    let first = words.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    let first = first.unwrap_or_default();
    // The close may cut a word short.
    let begins = |known: &str| first == known || known.starts_with(first) && words.ends_with(first);
    if words.contains("time over") {
        Outcome::Timeout
    } else if begins("correct") || begins("challenge") {
        Outcome::Closed
    } else {
        Outcome::Rejected
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unknown_words_are_a_refusal() {
        for words in ["", " \n", " [+", " [+] Corr", " [+] Correct!\n\n [+] Nice", "\nChallenge 8"]
        {
            assert_eq!(outcome_of_closing_after(words), Outcome::Closed, "{words:?}");
        }
        for words in [" [-] Wrong!\n", "Incorrect", "Nice try", "C'mon, no"] {
            assert_eq!(outcome_of_closing_after(words), Outcome::Rejected, "{words:?}");
        }
        assert_eq!(outcome_of_closing_after(" [-] Whops! Time over...\n"), Outcome::Timeout);
    }
}
