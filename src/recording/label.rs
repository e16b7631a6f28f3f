//! Markers as the labels that a recording holds.

use serde_json::from_value;

use crate::conversation::Marker;

const PLAIN: [(Marker, &str); 7] = [
    (Marker::Quiet, "quiet"),
    (Marker::Holding, "holding"),
    (Marker::Busy, "busy"),
    (Marker::CameraOnly, "camera only"),
    (Marker::NewMap, "new map"),
    (Marker::Reopened, "reopened"),
    (Marker::Won, "won"),
];

pub fn of(marker: &Marker) -> String {
    match marker {
        Marker::Reason(reason) if reason.is_recovery() => format!("recovery: {reason}"),
        Marker::Reason(reason) => format!("reason: {reason}"),
        Marker::Atlas(entry) => format!("atlas: {entry}"),
        Marker::Price(keys) => format!("price: {keys}"),
        Marker::Blind(keys) => format!("blind: {keys}"),
        Marker::Round(number) => format!("round {number}"),
        Marker::Defeat(words) => format!("defeat: {words}"),
        Marker::Outcome(outcome) => format!("outcome: {outcome}"),
        _ => PLAIN.iter().filter(|(plain, _)| plain == marker).map(|(_, label)| *label).collect(),
    }
}

/// Returns `None` for a label that is not ours, such as a chapter mark of asciinema's.
pub fn parse(label: &str) -> Option<Marker> {
    match label.split_once(' ').unwrap_or_default() {
        ("reason:" | "recovery:", name) => from_value(name.into()).ok().map(Marker::Reason),
        ("outcome:", name) => from_value(name.into()).ok().map(Marker::Outcome),
        ("atlas:", entry) => Some(Marker::Atlas(entry.to_owned())),
        ("price:", keys) => keys.parse().ok().map(Marker::Price),
        ("blind:", keys) => keys.parse().ok().map(Marker::Blind),
        ("round", number) => number.parse().ok().map(Marker::Round),
        ("defeat:", words) => Some(Marker::Defeat(words.to_owned())),
        _ => PLAIN.into_iter().find(|(_, plain)| *plain == label).map(|(marker, _)| marker),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conversation::Reason;

    #[test]
    fn every_kind_of_marker_is_read_as_it_was_written() {
        let with_values = [
            Marker::Reason(Reason::Explore),
            Marker::Reason(Reason::VeryDrunk),
            Marker::Atlas("a b\n###".into()),
            Marker::Price(1700),
            Marker::Blind(40),
            Marker::Round(3),
            Marker::Defeat("it hung up".into()),
        ];
        for marker in PLAIN.map(|(marker, _)| marker).into_iter().chain(with_values) {
            assert_eq!(parse(&of(&marker)), Some(marker));
        }
    }

    #[test]
    fn an_old_spelling_is_read_and_a_foreign_label_is_not() {
        assert_eq!(parse("recovery: very drunk"), Some(Marker::Reason(Reason::VeryDrunk)));
        assert_eq!(parse("round the corner"), None);
    }
}
