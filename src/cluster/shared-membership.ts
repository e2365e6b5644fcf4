import type { Log } from "../base/log.js";
import type { Membership } from "../delivery/membership.js";
import type { Database } from "../store/database.js";
import { addNode, beat, type NodeRow, removeNodes } from "../store/postgres/nodes.js";
import type { Share } from "../store/postgres/outbox.js";
import { leaveOwnerships } from "../store/postgres/owners.js";

/** A node stops starting attempts well before any other may take it for dead. */
const LEASE_BEATS = 5;
const DEAD_AFTER_BEATS = 8;
/** A node that has been silent this long loses its share of the outbox, which is harmless. */
const ABSENT_AFTER_BEATS = 3;

type Peer = NodeRow & { silentBeats: number };

/**
 * A lease that a heartbeat renews. Each node counts how many of its own beats another has missed,
 * so neither a wrong clock nor an outage that all of them share makes anybody look dead.
 */
export class SharedMembership implements Membership {
  claim = 0;
  #leaseEndsAt = 0;
  #needsNewClaim = true;
  #peers = new Map<number, Peer>();
  /** How many deliveries are in memory under each number that this node still renews. */
  readonly #held = new Map<number, number>();

  constructor(
    private readonly database: Database,
    private readonly beatMs: number,
    private readonly log: Log,
  ) {}

  /** This node's part of the work that is dealt out among the living. */
  get share(): Share | undefined {
    const present = [...this.#peers.values()].filter(
      ({ isRetired, silentBeats }) => !isRetired && silentBeats < ABSENT_AFTER_BEATS,
    );
    const index = present.findIndex(({ claim }) => claim === this.claim);
    return index < 0 ? undefined : { index, count: present.length };
  }

  holdsLease(): boolean {
    return !this.#needsNewClaim && performance.now() < this.#leaseEndsAt;
  }

  count(claim: number, change: number): void {
    const held = this.#held.get(claim);
    if (held !== undefined) this.#held.set(claim, held + change);
  }

  /**
   * Such a commit may even land after its claims were handed back, so the number is retired as
   * well. Once nothing is in memory under it, it is given up, which frees the rest.
   */
  doubt(claim: number): void {
    if (claim === this.claim) this.#needsNewClaim = true;
  }

  /** Call every `beatMs`, never twice at once. */
  async beat(): Promise<void> {
    if (this.#needsNewClaim) await this.#takeNewClaim();
    const retired = [...this.#held.keys()].filter((claim) => claim !== this.claim);
    const dead = [...this.#peers.values()].filter((peer) => peer.silentBeats >= DEAD_AFTER_BEATS);
    const startedAt = performance.now();
    this.#observe(await beat(this.database, this.claim, retired, dead));
    for (const { claim } of dead) {
      if (!this.#peers.has(claim))
        this.log.warn({ claim }, "a node is gone, and its work is freed");
    }
    if (!this.#peers.has(this.claim)) {
      this.log.warn({ claim: this.claim }, "this node was taken for dead, and joins again");
      this.#leaseEndsAt = 0;
      this.#needsNewClaim = true;
      return this.beat();
    }
    this.#leaseEndsAt = startedAt + LEASE_BEATS * this.beatMs;
    await this.#giveUp(retired.filter((claim) => this.#held.get(claim) === 0));
  }

  leave(): Promise<void> {
    this.#leaseEndsAt = 0;
    return this.#giveUp([...this.#held.keys()]);
  }

  async #takeNewClaim(): Promise<void> {
    this.claim = await addNode(this.database);
    this.#needsNewClaim = false;
    this.#held.set(this.claim, 0);
  }

  async #giveUp(claims: number[]): Promise<void> {
    if (claims.length === 0) return;
    await this.database.commit([leaveOwnerships(claims), removeNodes(claims)]);
    for (const claim of claims) this.#held.delete(claim);
  }

  #observe(rows: readonly NodeRow[]): void {
    const observed = rows.map((row): [number, Peer] => {
      const before = this.#peers.get(row.claim);
      const silentBeats = before?.beats === row.beats ? before.silentBeats + 1 : 0;
      return [row.claim, { ...row, silentBeats }];
    });
    this.#peers = new Map(observed);
  }
}
