// Which agent to make room on: the one with the fewest victims, and then the newest.
import type { FairAgent } from "./agents.js";
import type { Grant } from "./containers.js";

export interface Room {
  readonly agent: FairAgent;
  /** Newest first. */
  readonly victims: readonly Grant[];
}

/** Negative if `a` is the better. */
export function compareRooms(a: Room, b: Room): number {
  return a.victims.length - b.victims.length || (b.victims.at(-1)?.serial ?? 0) - (a.victims.at(-1)?.serial ?? 0);
}

/** The room for one demand on each agent, at its cheapest: as first hoped, or as when it was last tried. */
export class Rooms {
  /** The best is last. */
  private readonly rooms: Room[];

  constructor(rooms: Room[]) {
    this.rooms = rooms.sort(compareRooms).reverse();
  }

  add(room: Room | undefined): void {
    if (room === undefined) return;
    let low = 0;
    for (let high = this.rooms.length; low < high;) {
      const middle = (low + high) >> 1;
      if (compareRooms(this.rooms[middle]!, room) < 0) high = middle;
      else low = middle + 1;
    }
    this.rooms.splice(low, 0, room);
  }

  /** Each is tried before it is chosen, and goes back among the others if it turns out dearer. */
  takeBest(tryAgent: (agent: FairAgent) => Room | undefined): Room | undefined {
    for (let earlier = this.rooms.pop(); earlier !== undefined; earlier = this.rooms.pop()) {
      const room = tryAgent(earlier.agent);
      if (room !== undefined && compareRooms(room, earlier) <= 0) return room;
      this.add(room);
    }
    return undefined;
  }
}
