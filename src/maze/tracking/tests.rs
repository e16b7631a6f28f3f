use crate::conversation::{Conversation, Game};
use crate::maze::bot::{Bot, Settings};
use crate::maze::geometry::{Motion, Stride};
use crate::maze::sim::{Family, MazeGame};

/// Lets the classic bot play, and returns the motion that was learned and the mean error in pose.
fn watch(motion: Motion) -> (Motion, f32) {
    let mut game = MazeGame::new(Family::Backtracker.generate(15, 1), motion, 1);
    let mut bot = Bot::new(Settings { size: Settings::default().size, ..Settings::classic() });
    bot.mapper.chart.tracker.needs_pose = true;
    let (mut errors, mut output) = (Vec::new(), Vec::new());
    game.greet(&mut output);
    bot.receive(&output);
    while !game.is_over() {
        let reply = bot.take_reply();
        let mut input = &reply[..];
        assert!(!input.is_empty());
        while !input.is_empty() && !game.is_over() {
            output.clear();
            game.answer(&mut input, &mut output);
            bot.receive(&output);
            if !game.is_over() {
                errors.push(bot.mapper().tracker().pose().gap(game.pose()));
            }
        }
    }
    (bot.mapper().tracker().motion(), errors.iter().sum::<f32>() / errors.len() as f32)
}

#[test]
fn exact_physics_are_tracked_exactly() {
    let (found, error) = watch(Motion::EXACT);
    assert!(found == Motion::EXACT && error < 1e-6, "{error} {found:?}");
}

#[test]
fn lost_keys_leave_the_reckoning_exact() {
    let (found, error) = watch(Motion { lost_keys: 0.1, ..Motion::EXACT });
    assert_eq!((found.stride, found.drift), (Stride::ORIGINAL, 0.0));
    assert!((found.lost_keys - 0.1).abs() < 0.03 && error < 0.02, "{error} {found:?}");
}

#[test]
fn another_stride_is_learned_and_then_reckoned_with_exactly() {
    for (step, turn) in [(0.2, 0.3), (0.35, 0.2), (0.125, 0.35)] {
        let motion = Motion { stride: Stride { step, turn }, ..Motion::EXACT };
        let (found, error) = watch(motion);
        assert!(found == motion && error < 0.01, "{error} {found:?}");
    }
}

#[test]
fn another_stride_is_estimated_through_drift() {
    let (found, error) =
        watch(Motion { stride: Stride { step: 0.35, turn: 0.2 }, drift: 0.1, ..Motion::EXACT });
    let off = (found.stride.step / 0.35 - 1.0).abs().max((found.stride.turn / 0.2 - 1.0).abs());
    assert!(off < 0.03 && error < 0.08, "{error} {found:?}");
}

#[test]
fn drift_is_not_taken_for_lost_keys() {
    for drift in [0.3, 0.1] {
        let (found, error) = watch(Motion { drift, ..Motion::EXACT });
        assert!((found.drift - drift).abs() < 0.07, "{found:?}");
        assert!(found.lost_keys < 0.04 && error < 0.08, "{error} {found:?}");
    }
}
