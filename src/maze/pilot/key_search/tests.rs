use super::*;

const WINDING: &str = "####### #...#E# ###.#.# #...#.# #.###.# #.....# #######";

fn walk(start: Pose, keys: &[Key], motion: Motion, map: &Map, rng: &mut Rng) -> Vec<Pose> {
    let press = |pose: &mut Pose, &key| {
        *pose = pose.after(key, motion.amount(key, rng), |cell| map.is_wall(cell));
        Some(*pose)
    };
    keys.iter().scan(start, press).collect()
}

/// The keys to the exit, of which the last and no other must reach it.
fn keys_out(stride: Stride, start: Pose, picture: &str) -> Vec<Key> {
    let (map, motion) = (Map::from_picture(picture), Motion { stride, ..Motion::EXACT });
    let route = map.route(start.cell(), map.exit()).unwrap();
    let keys = whole_way(start, stride, &route, &map).unwrap();
    let poses = walk(start, &keys, motion, &map, &mut seeded_rng(0, "test"));
    assert_eq!(poses.iter().position(|pose| pose.cell() == map.exit()), Some(keys.len() - 1));
    keys
}

fn batch(drift: f32, keys_per_wait: f32, most_keys: usize, map: &Map) -> Vec<Key> {
    let motion = Motion { drift, ..Motion::EXACT };
    let costs = Costs { stride: motion.stride, clearance: 0.25, turn_weight: 1.0, bump_cost: 0.0 };
    let search = KeySearch { motion, costs, keys_per_wait, lookahead: 8, most_keys };
    let route = map.route(Cell::START, map.exit()).unwrap();
    search.batch(&[Pose::START], &route, map, &mut seeded_rng(0, "test")).unwrap()
}

#[test]
fn it_backs_out_instead_of_turning_round() {
    let keys = keys_out(Stride::ORIGINAL, Pose { x: 3.5, ..Pose::START }, "##### #E..# #####");
    assert_eq!(keys, [Key::Back; 7]);
}

#[test]
fn it_cuts_corners() {
    // Through the middles of its 16 cells, with five turns, the route takes 62 + 30 keys.
    assert!(keys_out(Stride::ORIGINAL, Pose::START, WINDING).len() <= 75);
}

#[test]
fn it_cuts_across_a_hall() {
    let hall = "######## #......# #......# #......# #......# #......# #.....E# ########";
    // Along the walls it is 36 steps and 6 turns.
    let keys = keys_out(Stride::ORIGINAL, Pose::START, hall).len();
    assert!(keys <= 33, "{keys}");
}

#[test]
fn it_arrives_with_any_stride_from_any_corner_of_a_cell() {
    for (step, turn) in [(0.1, 0.1), (0.1, 0.5), (0.4, 0.1), (0.4, 0.5), (0.2, 0.3)] {
        for (x, y, heading) in [(1.01, 1.01, 2.3), (1.99, 1.99, 0.8), (1.01, 1.99, -9.0)] {
            keys_out(Stride { step, turn }, Pose { x, y, heading }, WINDING);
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
    let fewest = mean_cells_left(&keys_out(Stride::ORIGINAL, Pose::START, WINDING));
    let wary = mean_cells_left(&batch(0.1, 30.0, 200, &map));
    assert!(wary <= 4 && fewest >= 8, "{wary} {fewest}");
}

#[test]
fn batches_shorten_as_key_noise_grows_and_as_waits_get_cheap() {
    let map = Map::from_picture(WINDING);
    let [usual, noisy, hasty] = [(0.05, 30.0), (0.5, 30.0), (0.5, 1.0)]
        .map(|(drift, keys_per_wait)| batch(drift, keys_per_wait, 200, &map).len());
    assert!(usual > noisy && noisy > hasty, "{usual} {noisy} {hasty}");
    assert_eq!(batch(0.05, 30.0, 9, &map).len(), 9);
}

/// A passage that runs east off the map, in a maze whose exit is far away.
fn at_the_edge() -> (Map, Vec<Cell>, Pose) {
    let mut rows = vec!["?".repeat(41); 41];
    for (y, known) in [(20, "#####"), (21, "#...."), (22, "#####")] {
        rows[y].replace_range(16..21, known);
    }
    rows[39].replace_range(39..40, "E");
    let route: Vec<_> = (17..=20).map(|x| Cell::new(x, 21)).collect();
    (Map::from_picture(&rows.join(" ")), route, Pose { x: 20.1, y: 21.5, heading: 0.0 })
}

#[test]
fn guessed_passages_keep_to_the_rooms_and_the_map_and_go_every_way() {
    let ((map, route, _), mut rng) = (at_the_edge(), seeded_rng(0, "test"));
    let mut first_doors = std::collections::HashSet::new();
    for _ in 0..50 {
        let cells = guess_passage(&route, &map, &mut rng);
        assert!(cells.starts_with(&route));
        assert!(cells.array_windows().all(|[from, to]| from.direction_to(*to).is_some()));
        assert!(cells.iter().all(|&cell| !map.is_wall(cell) && (cell.x | cell.y) % 2 == 1));
        assert!((1..cells.len()).all(|index| !cells[..index].contains(&cells[index])));
        first_doors.insert(cells[route.len() + 1]);
    }
    assert_eq!(first_doors.len(), 3);
}

#[test]
fn blind_keys_grow_with_the_price_and_get_along_passages_that_they_never_met() {
    let ((map, route, start), mut rng) = (at_the_edge(), seeded_rng(0, "test"));
    let mut blind = |price, most_pushes| {
        blind_keys((start, Stride::ORIGINAL), &route, &map, price, most_pushes, &mut rng).unwrap()
    };
    let (cheap, dear) = (blind(60.0, 20), blind(2000.0, 20));
    assert!(cheap.len() < dear.len() / 2, "{} {}", cheap.len(), dear.len());
    assert_eq!(blind(2000.0, 2).iter().filter(|key| !key.is_turn()).count(), 16);

    let cells_gained = |_| {
        let cells = guess_passage(&route, &map, &mut rng);
        let press = |pose: Pose, &key| pose.after(key, 0.25, |cell| !cells.contains(&cell));
        let end = dear.iter().fold(start, press).cell();
        cells.iter().position(|&cell| cell == end).unwrap() as i32 - (route.len() as i32 - 1)
    };
    let mean = (0..100).map(cells_gained).sum::<i32>() / 100;
    assert!(mean >= 5, "{mean}");
}
