import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../base/clock.js";
import { Refusal } from "../base/refusal.js";
import type { Config } from "../config.js";
import type { Address } from "../egress/addresses.js";
import type { Caller } from "../tenants/roles.js";
import { Buckets } from "./buckets.js";
import { DEFAULT_KEY_RATE_LIMIT, DEFAULT_SIGN_IN_LIMIT } from "./defaults.js";

const BURST_SECONDS = 10;
/** Above one, so that a key which has run wild leaves room for the key that revokes it. */
const KEYS_WORTH_PER_TENANT = 2;
/** A refusal is held this long, so that a loop which ignores it cannot spin. */
const HOLD_MS = 100;
const MAX_HELD = 2000;

/** One IPv6 customer has a whole /64. */
function networkOf(address: Address): string {
  return address.toByteArray().slice(0, 8).join();
}

/** Keeps one customer from slowing the rest. Each node counts its own requests. A limit of 0 is off. */
export class RequestLimits {
  readonly #keyRate: number;
  readonly #signInLimit: number;
  readonly #keys: Buckets;
  readonly #tenants: Buckets;
  readonly #addresses: Buckets;
  #held = 0;

  constructor(clock: Clock, config: Pick<Config, "keyRateLimit" | "failedSignInLimit">) {
    this.#keyRate = config.keyRateLimit ?? DEFAULT_KEY_RATE_LIMIT;
    this.#signInLimit = config.failedSignInLimit ?? DEFAULT_SIGN_IN_LIMIT;
    const tenantRate = KEYS_WORTH_PER_TENANT * this.#keyRate;
    this.#keys = new Buckets(clock, this.#keyRate, BURST_SECONDS * this.#keyRate);
    this.#tenants = new Buckets(clock, tenantRate, BURST_SECONDS * tenantRate);
    this.#addresses = new Buckets(clock, this.#signInLimit / 60, this.#signInLimit);
  }

  /** Counts a tenant's request. A session counts as the key that made it. */
  async admit({ tenantId, keyId }: Caller): Promise<void> {
    if (tenantId === null || this.#keyRate === 0) return;
    const keyWait = this.#keys.take(`${tenantId} ${keyId}`);
    const wait = keyWait || this.#tenants.take(tenantId);
    if (wait === 0) return;
    const limit = keyWait
      ? `This key may make ${this.#keyRate}`
      : `This tenant's keys together may make ${KEYS_WORTH_PER_TENANT * this.#keyRate}`;
    const message = `${limit} requests a second. Nothing was done: wait for Retry-After, and try again.`;
    throw await this.#afterHolding(new Refusal(429, "rate_limited", message, wait));
  }

  /**
   * Counts a wrong key or token, and gives the refusal for it. A key is judged before its address,
   * so a good one is never locked out by others who share that address.
   */
  async refuseSignIn(address: Address, refusal: Refusal): Promise<Refusal> {
    const wait = this.#signInLimit && this.#addresses.take(networkOf(address));
    if (wait === 0) return refusal;
    const message = `${refusal.message} Too many sign-ins from this address have failed.`;
    return this.#afterHolding(new Refusal(429, "too_many_failed_sign_ins", message, wait));
  }

  async #afterHolding(refusal: Refusal): Promise<Refusal> {
    if (this.#held === MAX_HELD) return refusal;
    this.#held++;
    await sleep(HOLD_MS);
    this.#held--;
    return refusal;
  }
}
