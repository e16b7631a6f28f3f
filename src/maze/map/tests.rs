use super::*;

/// Maps as pictures: `#` wall, `.` floor, `x` virtual wall, `?` unknown, `E` the exit.
impl Map {
    pub(crate) fn from_picture(picture: &str) -> Self {
        picture.parse().unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_looks_like(&self, picture: &str) {
        let glyph = |cell| match self.terrain(cell) {
            _ if cell == self.exit => 'E',
            Terrain::Floor if self.is_sealed(cell) => 'x',
            Terrain::Floor => '.',
            Terrain::Wall => '#',
            Terrain::Unknown => '?',
        };
        let row =
            |y| (0..self.terrain.width() - 1).map(|x| glyph(Cell { x, y })).collect::<String>();
        let drawn = (0..self.terrain.height() - 1).map(row).collect::<Vec<_>>().join("\n");
        let expected = picture.split_whitespace().collect::<Vec<_>>().join("\n");
        assert!(drawn == expected, "the map is\n{drawn}\ninstead of\n{expected}");
    }
}

const FORKS: &str = "
    #########
    #.......?
    #.#.###.#
    #.#...#E#
    #?#######";

#[test]
fn a_dead_end_is_filled_up_to_its_junction() {
    let mut map = Map::from_picture(FORKS);
    map.fill_dead_ends(Cell::START);
    map.assert_looks_like(
        "#########
         #.......?
         #.#x###.#
         #.#xxx#E#
         #?#######",
    );
}

#[test]
fn from_inside_only_the_part_ahead_is_filled_and_the_rest_on_leaving() {
    let mut map = Map::from_picture(FORKS);
    map.fill_dead_ends(Cell::START);
    map.fill_dead_ends(Cell::new(3, 3));
    map.assert_looks_like(
        "#########
         #.......?
         #.#.###.#
         #.#.xx#E#
         #?#######",
    );
    map.fill_dead_ends(Cell::new(3, 1));
    assert!(map.is_sealed(Cell::new(3, 3)) && map.is_sealed(Cell::new(3, 2)));
}

#[test]
fn a_route_goes_round_walls_and_unknown_cells() {
    let map = Map::from_picture(
        "#####
         #.?E#
         #.#.#
         #...#
         #####",
    );
    let route = map.route(Cell::START, map.exit()).unwrap();
    let expected = [(1, 1), (1, 2), (1, 3), (2, 3), (3, 3), (3, 2), (3, 1)];
    assert_eq!(route, expected.map(|(x, y)| Cell::new(x, y)));
}

#[test]
fn the_fewest_moves_cut_corners_and_cross_unknown_cells() {
    let map = Map::from_picture("##### #.#E# #.#.# #.?.# #####");
    assert_eq!([9, 3].map(|most| map.fewest_moves_to_the_exit(Cell::START, most)), [4, 3]);
}

#[test]
fn there_is_no_route_across_a_diagonal() {
    let map = Map::from_picture("#### #.## ##E# ####");
    assert_eq!(map.route(Cell::START, map.exit()), None);
}
