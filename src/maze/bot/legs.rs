//! Which leg comes next: the way to the exit, the explorer's, or a search for an exit that is not
//! where it should be.

use super::defeat::Defeat;
use crate::conversation::Reason;
use crate::maze::atlas::AtlasExplorer;
use crate::maze::explore::{Explorer, Leg, leg_through_gaps, leg_to_the_unknown, route_over};
use crate::maze::geometry::Cell;
use crate::maze::mapper::Mapper;

/// How far from its place on the map the exit is looked for first, if the pose may have slipped.
const LIKELY_SLIP: i32 = 2;

/// The next leg from `here`. It is just that cell if the player is first to get well inside it.
pub fn next(explorer: &mut AtlasExplorer, here: Cell, mapper: &mut Mapper) -> Result<Leg, Defeat> {
    let leg = match mapper.goes_by_camera() {
        true => by_camera(explorer, here, mapper)?,
        false => to_the_exit(explorer, here, mapper)?,
    };
    let leg = leg.or_else(|| leg_through_gaps(here, mapper.map()));
    leg.ok_or(Defeat::no_route("there is no route to the exit"))
}

/// A leg towards the map's exit, unless no way by steps may lead there.
fn to_the_exit(
    explorer: &mut AtlasExplorer,
    here: Cell,
    mapper: &mut Mapper,
) -> Result<Option<Leg>, Defeat> {
    let map = mapper.map_mut();
    if let Some(cells) = map.route(here, map.exit()) {
        return Ok(Some(Leg { reason: Reason::Exit, ..Leg::along(cells) }));
    }
    let leg = explorer.next_leg(here, map);
    match leg.as_ref().and_then(|leg| leg.fault(here, map)) {
        Some(fault) => Err(Defeat::no_route(&format!("the explorer's route {fault}"))),
        None => Ok(leg),
    }
}

/// By camera, the map's exit is a belief. Once that fails, the bot maps all that it can reach,
/// and then treads every cell, since the game ends on the right one.
fn by_camera(
    explorer: &mut AtlasExplorer,
    here: Cell,
    mapper: &mut Mapper,
) -> Result<Option<Leg>, Defeat> {
    let (map, exit) = (mapper.map(), mapper.map().exit());
    let is_believed = !map.is_wall(exit) && !mapper.has_stood_on(exit);
    let tread = |mapper: &Mapper, is_wanted: &dyn Fn(Cell) -> bool| {
        let is_new = |cell| is_wanted(cell) && !mapper.has_stood_on(cell);
        route_over(here, mapper.map(), is_new).map(Leg::along)
    };
    if is_believed && here == exit {
        return Ok(Some(Leg::along(vec![here])));
    }
    if let Some(start) = mapper.trail().start().filter(|_| !mapper.is_anchored()) {
        explorer.require_start(start);
    }
    let is_at_hand = is_believed && map.route(here, exit).is_some();
    if !is_at_hand
        && !mapper.has_reckoned_exactly()
        && let Some(leg) = tread(mapper, &|cell| cell.chebyshev_distance(exit) <= LIKELY_SLIP)
    {
        return Ok(Some(leg));
    }
    if is_believed && let Some(leg) = to_the_exit(explorer, here, mapper)? {
        return Ok(Some(leg));
    }
    if !mapper.has_reckoned_exactly() && !mapper.has_stood_on(exit) && mapper.reopen_the_way() {
        explorer.restart(here);
        return Ok(Some(Leg::along(vec![here])));
    }
    // A start further east or south puts the exit further west or north on the map.
    Ok(leg_to_the_unknown(here, mapper.map())
        .or_else(|| tread(mapper, &|cell| cell.x <= exit.x && cell.y <= exit.y))
        .or_else(|| tread(mapper, &|_| true)))
}
