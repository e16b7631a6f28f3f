//! The fewest key presses along a route: a breadth-first search over poses.
//!
//! Poses are exact, but each small box of position and heading keeps only the best one.
//! Cutting corners and backing out of dead ends need no rules: the search finds them.

use std::f32::consts::PI;

use super::corridor::Corridor;
use crate::geometry::{Cell, Key, Pose, Stride};

/// A pose this many cells behind the leading one will not catch up.
const LONGEST_LAG: u32 = 2;
/// Boxes along one step. Twice as many save 1% of the keys, and take four times as long.
const BOXES_PER_STEP: f32 = 1.5;

/// Keys, each with the pose that it should lead to.
pub type Plan = Vec<(Key, Pose)>;

/// How to search.
#[derive(Clone, Copy, Debug)]
pub struct KeySearch {
    pub stride: Stride,
    /// How far to keep from walls, in cells.
    pub clearance: f32,
}

#[derive(Clone, Copy)]
struct Node {
    x: f32,
    y: f32,
    parent: u32,
    /// Indexes the table of headings.
    heading: u32,
    progress: u32,
    key: Key,
}

/// One of the headings that turning can reach.
struct Heading {
    radians: f32,
    forward: (f32, f32),
    /// Opposite headings share a bin, since `s` goes as far as `w`.
    bin: usize,
}

impl KeySearch {
    /// For the original's physics, which leave nothing to chance.
    pub const EXACT: Self = Self { stride: Stride::ORIGINAL, clearance: 0.0 };

    /// The keys from `start` to the corridor's last cell.
    pub fn plan(self, start: Pose, corridor: &Corridor) -> Option<Plan> {
        let mut tree = Tree::rooted_at(start, self, corridor);
        let mut layer = 0..1;
        while !layer.is_empty() {
            let lead = tree.nodes[layer.clone()].iter().map(|node| node.progress).max()?;
            if lead == corridor.length() {
                return Some(tree.plan_to(layer.find(|&node| tree.nodes[node].progress == lead)?));
            }
            for parent in layer.clone() {
                if tree.nodes[parent].progress + LONGEST_LAG >= lead {
                    tree.expand(parent, layer.end);
                }
            }
            layer = layer.end..tree.nodes.len();
        }
        None
    }
}

/// The poses reached so far, in order of how many keys they take.
struct Tree<'a> {
    search: KeySearch,
    corridor: &'a Corridor,
    headings: Vec<Heading>,
    /// Boxes along each side of a cell, and in half a turn.
    resolution: usize,
    bins: usize,
    nodes: Vec<Node>,
    /// The node in each box; 0, the root, stands for none.
    boxes: Vec<u32>,
}

impl<'a> Tree<'a> {
    fn rooted_at(start: Pose, search: KeySearch, corridor: &'a Corridor) -> Self {
        let turn = search.stride.turn;
        let bins = (PI / turn).ceil() as usize;
        let most_presses = (2 * bins + corridor.length() as usize * bins / 4) as i32;
        let heading = |presses: i32| {
            let radians = start.heading + presses as f32 * turn;
            let bin = (radians.rem_euclid(PI) / turn) as usize % bins;
            Heading { radians, forward: Pose { heading: radians, ..start }.forward(), bin }
        };
        let headings = (-most_presses..=most_presses).map(heading).collect();
        let (Pose { x, y, .. }, heading) = (start, most_presses as u32);
        let nodes = vec![Node { x, y, heading, parent: 0, progress: 0, key: Key::Forward }];
        let resolution = (BOXES_PER_STEP / search.stride.step).round() as usize;
        let boxes = vec![0; corridor.cell_count() * resolution.pow(2) * bins];
        Self { search, corridor, headings, resolution, bins, nodes, boxes }
    }

    /// Tries each key on `parent`. The nodes from `next_layer` on take as many keys as its children.
    fn expand(&mut self, parent: usize, next_layer: usize) {
        let from = Node { parent: parent as u32, ..self.nodes[parent] };
        let (east, south) = self.headings[from.heading as usize].forward;
        let step = self.search.stride.step;
        for (key, distance) in [(Key::Forward, step), (Key::Back, -step)] {
            let node =
                Node { x: from.x + east * distance, y: from.y + south * distance, key, ..from };
            if !self.scrapes(&from, &node) {
                self.offer(node, next_layer);
            }
        }
        if (1..self.headings.len() as u32 - 1).contains(&from.heading) {
            self.offer(Node { heading: from.heading - 1, key: Key::Left, ..from }, next_layer);
            self.offer(Node { heading: from.heading + 1, key: Key::Right, ..from }, next_layer);
        }
    }

    /// Keeps `node` if its box is empty, or holds a pose that is as costly and less far along.
    #[inline(always)]
    fn offer(&mut self, mut node: Node, next_layer: usize) {
        let cell = Cell::new(node.x as i32, node.y as i32);
        let Some(place) = self.corridor.place(cell) else { return };
        let resolution = self.resolution;
        let part =
            |value: f32, whole: i32| ((value - whole as f32) * resolution as f32) as u32 as usize;
        let spot =
            (place.index * resolution + part(node.y, cell.y)) * resolution + part(node.x, cell.x);
        let holder = &mut self.boxes[spot * self.bins + self.headings[node.heading as usize].bin];
        node.progress = place.progress;
        if *holder == 0 {
            *holder = self.nodes.len() as u32;
            self.nodes.push(node);
        } else if *holder as usize >= next_layer {
            let rival = &mut self.nodes[*holder as usize];
            if (node.x - rival.x) * place.onward.0 + (node.y - rival.y) * place.onward.1 > 0.0 {
                *rival = node;
            }
        }
    }

    /// Whether a move ends too near a wall, and nearer than it began.
    fn scrapes(&self, from: &Node, to: &Node) -> bool {
        let room = |node| self.corridor.clearance(self.pose(node));
        self.search.clearance > 0.0 && room(to) < self.search.clearance && room(to) < room(from)
    }

    fn pose(&self, node: &Node) -> Pose {
        Pose { x: node.x, y: node.y, heading: self.headings[node.heading as usize].radians }
    }

    fn plan_to(&self, mut node: usize) -> Plan {
        let mut plan = Vec::new();
        while node != 0 {
            plan.push((self.nodes[node].key, self.pose(&self.nodes[node])));
            node = self.nodes[node].parent as usize;
        }
        plan.reverse();
        plan
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Map;

    const EXACT: KeySearch = KeySearch::EXACT;
    const WINDING: &str = "####### #...#E# ###.#.# #...#.# #.###.# #.....# #######";

    fn plan(search: KeySearch, start: Pose, picture: &str) -> Plan {
        let map = Map::from_picture(picture);
        let route = map.route(start.cell(), map.exit()).unwrap();
        let plan = search.plan(start, &Corridor::along(&route, &map)).unwrap();
        let mut pose = start;
        for &(key, planned) in &plan {
            assert_ne!(pose.cell(), map.exit());
            pose = pose.after(key, 0.25, |cell| map.is_wall(cell));
            assert_eq!(pose, planned);
        }
        assert_eq!(pose.cell(), map.exit());
        plan
    }

    #[test]
    fn it_backs_out_instead_of_turning_round() {
        let plan = plan(EXACT, Pose { x: 3.5, ..Pose::START }, "##### #E..# #####");
        assert_eq!(Vec::from_iter(plan.iter().map(|step| step.0)), [Key::Back; 7]);
    }

    #[test]
    fn it_cuts_corners() {
        // Through the middles of its 16 cells, with five turns, the route takes 62 + 30 keys.
        assert!(plan(EXACT, Pose::START, WINDING).len() <= 70);
    }

    #[test]
    fn it_keeps_clear_of_walls_when_asked() {
        let map = Map::from_picture(WINDING);
        for (_, pose) in plan(KeySearch { clearance: 0.2, ..EXACT }, Pose::START, WINDING) {
            let near = |x: f32, y: f32| Cell::new((pose.x + x) as i32, (pose.y + y) as i32);
            assert!(
                [(0.19, 0.0), (-0.19, 0.0), (0.0, 0.19), (0.0, -0.19)]
                    .iter()
                    .all(|&(x, y)| map.is_floor(near(x, y)))
            );
        }
    }
}
