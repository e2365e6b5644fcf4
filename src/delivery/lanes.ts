import { Lane, type Share } from "./lane.js";

/** Bounds open requests and memory together: a delivery takes a unit, and one more per 32 KiB. */
const TOTAL_UNITS = 4096;
const UNIT_BYTES = 32 * 1024;
/** Out of reach of endpoints that hang. */
const RESERVED_UNITS = TOTAL_UNITS / 4;

const unitsFor = (size: number): number => 1 + Math.floor(size / UNIT_BYTES);

/**
 * What must stay free once the lane has taken `units`. Its first delivery may pass its tenant's
 * share, but not so far that one large event to many endpoints leaves other tenants nothing.
 */
function leftForOthers(lane: Lane, units: number): number {
  if (lane.held > 0) return lane.share.units + lane.units;
  return units === 1 ? 0 : Math.min(lane.share.units, RESERVED_UNITS);
}

/**
 * The lanes that have work, and the capacity that they share. A tenant may hold no more than is
 * still free, and a lane no more than is left to its tenant. So the busy even out, among tenants
 * and then among a tenant's endpoints, and there is always room for a newcomer.
 */
export class Lanes {
  readonly #byEndpoint = new Map<number, Lane>();
  readonly #shares = new Map<number, Share>();
  #free = TOTAL_UNITS;

  get freeUnits(): number {
    return this.#free;
  }

  all(): Iterable<Lane> {
    return this.#byEndpoint.values();
  }

  get(tenantId: string, tenantRef: number, endpointRef: number): Lane {
    let lane = this.#byEndpoint.get(endpointRef);
    if (!lane) {
      const share = this.#shares.get(tenantRef) ?? { units: 0, lanes: 0 };
      this.#shares.set(tenantRef, share);
      share.lanes++;
      lane = new Lane(tenantId, tenantRef, endpointRef, share);
      this.#byEndpoint.set(endpointRef, lane);
    }
    return lane;
  }

  drop(lane: Lane): void {
    this.#byEndpoint.delete(lane.endpointRef);
    if (--lane.share.lanes === 0) this.#shares.delete(lane.tenantRef);
  }

  /** At most how many more deliveries the lane may take now. */
  roomFor(lane: Lane): number {
    const fairRoom = Math.floor((this.#usableBy(lane) - lane.share.units - lane.units) / 2);
    const firstSlot = lane.held === 0 && this.#usableBy(lane) > 0 ? 1 : 0;
    return Math.min(lane.room, Math.max(fairRoom, firstSlot));
  }

  /** Takes capacity for one delivery, if the lane may have it. */
  admit(lane: Lane, size: number): boolean {
    const units = unitsFor(size);
    if (lane.room <= 0 || units > this.#usableBy(lane) - leftForOthers(lane, units)) return false;
    this.#account(lane, 1, units);
    return true;
  }

  release(lane: Lane, size: number): void {
    this.#account(lane, -1, -unitsFor(size));
  }

  #usableBy(lane: Lane): number {
    return lane.isStalled ? this.#free - RESERVED_UNITS : this.#free;
  }

  #account(lane: Lane, deliveries: number, units: number): void {
    lane.held += deliveries;
    lane.units += units;
    lane.share.units += units;
    this.#free -= units;
  }
}
