//! Navigation for arena fights.

use super::prelude::*;

/// `[WaypointSystem]`. The real scene has version 6 and no waypoints; the rest rests on zzdocs,
/// zzio and zanzarah-tools.
#[record]
pub struct WaypointSystem {
    /// 5 or 6 in the game's scenes.
    #[variants(1, 2, 3, 4, 5, 6)]
    version: u32,
    /// Always 0.
    #[computed(0)]
    #[one_of(0)]
    zero: u32,
    /// In the real scene it looks like uninitialised memory.
    #[when(version >= 5)]
    unknown: Option<[u32; 6]>,
    #[count]
    waypoint_count: u32,
    /// The points.
    #[len(waypoint_count)]
    #[with(version)]
    waypoints: Vec<Waypoint>,
    /// In file order.
    #[when(version >= 2)]
    groups: Vec<WaypointGroup>,
    /// For each waypoint, the ids of those that it sees.
    #[when(version >= 3)]
    #[len(waypoint_count)]
    visible: Vec<Vec<u32>>,
    /// Always 0xFFFF.
    #[computed(0xFFFF)]
    #[one_of(0xFFFF)]
    end: u32,
}

/// A point that a fairy can go to.
#[record(arg = version)]
pub struct Waypoint {
    /// A key, not a position.
    #[key]
    id: u32,
    /// Its group's id. zanzarah-js alone reads it only from version 5.
    #[when(version >= 4)]
    group: Option<u32>,
    /// Y is up.
    position: Vec3,
    /// The ids of those that can be walked to.
    walkable: Vec<u32>,
    /// The ids of those that can be jumped to.
    jumpable: Vec<u32>,
}

/// A group of waypoints.
#[record]
pub struct WaypointGroup {
    /// A key, not a position.
    #[key]
    id: u32,
    /// The ids of compatible groups.
    compatible: Vec<u32>,
}
