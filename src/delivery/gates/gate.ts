import { type Clock, SECOND, type Timer } from "../../base/clock.js";
import type { Endpoint } from "../../directory/endpoint.js";
import { AT_ONCE, type PendingDelivery } from "../../store/queue.js";
import type { Lane } from "../lane.js";
import type { Tenure } from "./owners.js";
import { FULL, Pace } from "./pace.js";
import { Probes } from "./probes.js";

/** Two, so that one request which hangs does not hold the recovery up. */
const FIRST_WINDOW = 2;
const UNLIMITED = Number.POSITIVE_INFINITY;

/** What an endpoint's limits and circuit let through its lane, on the node that owns it. */
export class Gate {
  tenure: Tenure | undefined;
  /** Whether it has asked for the tenure since the last survey. */
  hasAsked = false;
  isAsking = false;
  /** Whether its last read met deliveries that had to be parked. */
  isParking = false;
  /** Present while the circuit is open. */
  probes: Probes | undefined;
  #pace: Pace | undefined;
  #window = UNLIMITED;
  #notBefore = 0;
  #timer: Timer | undefined;

  constructor(
    readonly lane: Lane,
    public endpoint: Endpoint,
    public tenantVersion: number,
    private readonly clock: Clock,
    private readonly wake: () => void,
  ) {
    this.update(endpoint, tenantVersion);
  }

  update(endpoint: Endpoint, tenantVersion: number): void {
    const { settings, row } = endpoint;
    this.endpoint = endpoint;
    this.tenantVersion = tenantVersion;
    this.cancelTimer();
    if (settings.rateLimit === null) this.#pace = undefined;
    else if (this.#pace) this.#pace.rate = settings.rateLimit;
    else this.#pace = new Pace(settings.rateLimit, FULL);

    this.probes =
      row.circuit === "open" ? (this.probes ?? new Probes(row.circuitSince)) : undefined;
    if (row.circuit !== "recovering") this.#window = UNLIMITED;
    else if (this.#window === UNLIMITED) this.#window = FIRST_WINDOW;
  }

  takeOver(tenure: Tenure): void {
    const { settings, timeoutSeconds } = this.endpoint;
    this.tenure = tenure;
    if (tenure.busyUntil === null) return;
    if (this.#pace) this.#pace = new Pace(this.#pace.rate, { tokens: 0, at: tenure.busyUntil });
    if (tenure.followsSilence && settings.maxInFlight !== null) {
      this.#notBefore = tenure.busyUntil + timeoutSeconds * SECOND;
    }
  }

  /** How many more of the backlog it may hold: what it has slots for, and will soon send. */
  get room(): number {
    const { lane, endpoint } = this;
    if (this.probes || endpoint.isLiningUp) return 0;
    const ahead = Math.min(this.#slots, Math.ceil((this.#pace?.rate ?? UNLIMITED) / 2));
    return Math.min(lane.inFlight + ahead - lane.held, lane.room);
  }

  get wantsProbe(): boolean {
    if (this.lane.held > 0 || this.lane.dueAt === AT_ONCE || this.endpoint.isLiningUp) return false;
    return this.probes?.isDue(this.clock.now()) ?? false;
  }

  get wantsToClaim(): boolean {
    const [now, { dueAt }] = [this.clock.now(), this.lane];
    if (now < this.#notBefore) return false;
    return dueAt === AT_ONCE || this.wantsProbe || (dueAt <= now && this.room > 0);
  }

  /** Whether forgetting it would lose nothing. */
  get isIdle(): boolean {
    const now = this.clock.now();
    if (this.isAsking) return false;
    const isRested = now >= this.#notBefore && (this.#pace?.isRested(now) ?? true);
    return isRested && (this.probes?.foundNothing ?? true);
  }

  /** If only the pace is in the way, the lane is woken once it no longer is. */
  mayStart(): boolean {
    if (this.lane.inFlight >= this.#slots || this.#timer) return false;
    const waitMs = this.#pace?.waitMs(this.clock.now()) ?? 0;
    if (waitMs > 0 && waitMs !== UNLIMITED) {
      this.#timer = this.clock.after(waitMs, () => {
        this.#timer = undefined;
        this.wake();
      });
    }
    return waitMs === 0;
  }

  /** Gives what to call when the request is written, and again when the attempt ends. */
  start(delivery: PendingDelivery): () => void {
    if (delivery.dueAt !== AT_ONCE) this.probes?.start(delivery, this.clock.now());
    let pace = this.#pace;
    pace?.start();
    return () => {
      if (pace) process.nextTick(this.wake);
      pace?.spend(this.clock.now());
      pace = undefined;
    };
  }

  /** Each success widens a recovering endpoint's window by one, which doubles it in a round trip. */
  learn(outcome: string): void {
    if (outcome === "succeeded") this.#window++;
  }

  cancelTimer(): void {
    this.#timer?.cancel();
    this.#timer = undefined;
  }

  get #slots(): number {
    return Math.min(this.endpoint.settings.maxInFlight ?? UNLIMITED, this.#window);
  }
}
