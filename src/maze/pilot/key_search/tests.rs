use super::*;

const WINDING: &str = "####### #...#E# ###.#.# #...#.# #.###.# #.....# #######";
const CUT: Cut = Cut { keys_per_wait: 30.0, lookahead: 8, most_keys: 200 };

fn walk(start: Pose, keys: &[Key], motion: Motion, map: &Map, rng: &mut Rng) -> Vec<Pose> {
    let press = |pose: &mut Pose, &key| {
        *pose = pose.after(key, motion.amount(key, rng), |cell| map.is_wall(cell));
        Some(*pose)
    };
    keys.iter().scan(start, press).collect()
}

/// The keys to the exit, of which the last and no other must reach it.
fn whole_way(stride: Stride, start: Pose, picture: &str) -> Vec<Key> {
    let (map, search) = (Map::from_picture(picture), KeySearch::exact(stride));
    let route = map.route(start.cell(), map.exit()).unwrap();
    let keys = search.whole_way(start, &route, &map).unwrap();
    let poses = walk(start, &keys, search.motion, &map, &mut seeded_rng(0, "test"));
    assert_eq!(poses.iter().position(|pose| pose.cell() == map.exit()), Some(keys.len() - 1));
    keys
}

fn batch(drift: f32, cut: Cut, map: &Map) -> Vec<Key> {
    let motion = Motion { drift, ..Motion::EXACT };
    let search = KeySearch { motion, clearance: 0.25, turn_weight: 1.0, bump_cost: 0.0 };
    let route = map.route(Cell::START, map.exit()).unwrap();
    search.batch(&[Pose::START], &route, map, cut, &mut seeded_rng(0, "test")).unwrap()
}

#[test]
fn it_backs_out_instead_of_turning_round() {
    let keys = whole_way(Stride::ORIGINAL, Pose { x: 3.5, ..Pose::START }, "##### #E..# #####");
    assert_eq!(keys, [Key::Back; 7]);
}

#[test]
fn it_cuts_corners() {
    // Through the middles of its 16 cells, with five turns, the route takes 62 + 30 keys.
    assert!(whole_way(Stride::ORIGINAL, Pose::START, WINDING).len() <= 75);
}

#[test]
fn it_cuts_across_a_hall() {
    let hall = "######## #......# #......# #......# #......# #......# #.....E# ########";
    // Along the walls it is 36 steps and 6 turns.
    let keys = whole_way(Stride::ORIGINAL, Pose::START, hall).len();
    assert!(keys <= 33, "{keys}");
}

#[test]
fn it_arrives_with_any_stride_from_any_corner_of_a_cell() {
    for (step, turn) in [(0.1, 0.1), (0.1, 0.5), (0.4, 0.1), (0.4, 0.5), (0.2, 0.3)] {
        for (x, y, heading) in [(1.01, 1.01, 2.3), (1.99, 1.99, 0.8), (1.01, 1.99, -9.0)] {
            whole_way(Stride { step, turn }, Pose { x, y, heading }, WINDING);
        }
    }
}

#[test]
fn under_drift_a_batch_gets_much_further_than_the_fewest_keys_would() {
    let (map, motion) = (Map::from_picture(WINDING), Motion { drift: 0.1, ..Motion::EXACT });
    let mean_cells_left = |keys: &[Key]| {
        let mut rng = seeded_rng(1, "test");
        let ends = (0..100).map(|_| walk(Pose::START, keys, motion, &map, &mut rng).pop().unwrap());
        ends.map(|end| map.route(end.cell(), map.exit()).unwrap().len() - 1).sum::<usize>() / 100
    };
    let fewest = mean_cells_left(&whole_way(Stride::ORIGINAL, Pose::START, WINDING));
    let wary = mean_cells_left(&batch(0.1, CUT, &map));
    assert!(wary <= 4 && fewest >= 8, "{wary} {fewest}");
}

#[test]
fn batches_shorten_as_key_noise_grows_and_as_waits_get_cheap() {
    let map = Map::from_picture(WINDING);
    let [usual, noisy, hasty] = [(0.05, 30.0), (0.5, 30.0), (0.5, 1.0)]
        .map(|(drift, keys_per_wait)| batch(drift, Cut { keys_per_wait, ..CUT }, &map).len());
    assert!(usual > noisy && noisy > hasty, "{usual} {noisy} {hasty}");
    assert_eq!(batch(0.05, Cut { most_keys: 9, ..CUT }, &map).len(), 9);
}
