//! Holds the built-in game, the senses and the mapper against the original server's own output.

use std::fs;
use std::path::PathBuf;

use crate::maze::geometry::Motion;
use crate::maze::map::{Map, Terrain};
use crate::maze::sim::{Layout, MazeGame};
use crate::testing::{answers, frames};

struct Capture {
    name: String,
    layout: Layout,
    /// What the original was sent, read by read, and what it said.
    reads: [Vec<u8>; 3],
    output: Vec<u8>,
}

fn captures() -> Vec<Capture> {
    let otw = PathBuf::from(std::env::var_os("MAZEBOT_REFERENCE").unwrap()).join("otw");
    let paths = fs::read_dir(otw.join("captures")).unwrap().map(|entry| entry.unwrap().path());
    let capture = |keys: PathBuf| {
        let name = keys.file_stem().unwrap().to_str().unwrap().to_owned();
        let [_, map, width, height] = name.split(['-', 'x']).collect::<Vec<_>>()[..] else {
            panic!("{name} is not NAME-MAP-WxH")
        };
        let map = fs::read_to_string(otw.join(format!("maps/{map}.map"))).unwrap();
        let output = fs::File::open(keys.with_extension("out.zst")).unwrap();
        Capture {
            layout: map.parse().unwrap(),
            reads: [width.into(), height.into(), fs::read(&keys).unwrap()],
            output: zstd::decode_all(output).unwrap(),
            name,
        }
    };
    let keyed = paths.filter(|path| path.extension().is_some_and(|ending| ending == "keys"));
    let captures: Vec<_> = keyed.map(capture).collect();
    assert!(captures.len() >= 7);
    captures
}

#[test]
#[ignore = "needs MAZEBOT_REFERENCE"]
fn the_built_in_game_draws_what_the_original_drew() {
    for Capture { name, layout, reads, output } in captures() {
        let ours = frames(&answers(&mut MazeGame::new(layout, Motion::EXACT, 0), &reads));
        let theirs = frames(&output);
        assert_eq!(ours.len(), theirs.len(), "{name}");
        let (mut same, mut all) = (0, 0);
        for (index, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
            let (top, left) = ours.camera.size.gps_corner();
            for (at @ (row, column), pixel) in ours.camera.pixels.indexed_iter() {
                let matches = *pixel == theirs.camera.pixels[at];
                assert!(matches || row < top || column < left, "{name}, frame {index}, {at:?}");
                (same, all) = (same + u32::from(matches), all + 1);
            }
        }
        let share = f64::from(same) / f64::from(all);
        println!("{name}: {:.4}% of cells match", 100.0 * share);
        assert!(share >= 0.998, "{name}");
    }
}

#[test]
#[ignore = "needs MAZEBOT_REFERENCE"]
fn every_frame_is_read_and_contradicts_no_cell_of_the_true_map() {
    for Capture { name, layout, reads, output } in captures() {
        let frames = frames(&output);
        assert_eq!(frames.len(), reads[2].len() + usize::from(!name.starts_with("win")), "{name}");
        let mut map = Map::default();
        for frame in frames {
            let gps = frame.gps.as_ref().unwrap();
            assert!(!map.contradicts(gps), "{name}");
            map.merge(gps);
        }
        for cell in map.grid().cells().filter(|&cell| map.terrain(cell) != Terrain::Unknown) {
            assert_eq!(map.is_wall(cell), layout.is_wall(cell), "{name}, {cell}");
        }
        assert!(map.cells_known() > 30 && map.exit() == layout.exit(), "{name}");
    }
}
