import type { Profile } from "../profiles/profile.js";
import type { Sealer } from "../secrets/sealer.js";
import type { EndpointRow } from "../store/endpoints.js";
import type { ProfilesByName } from "./profiles.js";
import { Subscription } from "./subscription.js";

export interface EndpointFilters {
  ingest_sources?: ("upload" | "email")[];
  template_group_ids?: string[];
}

/** Stored as JSON text. */
export interface EndpointSettings {
  /** Null for a pull endpoint. */
  url: string | null;
  name: string | null;
  profile: string;
  eventTypes: string[];
  filters: EndpointFilters;
  /** Null leaves it to the profile, as does a null `timeoutSeconds`. */
  retrySchedule: number[] | null;
  timeoutSeconds: number | null;
  maxInFlight: number | null;
  /** Requests a second. */
  rateLimit: number | null;
  ordered: boolean;
  /** How often `ordered` has been switched on. */
  orderRound: number;
  keyVersion: number;
  secretSetAt: number | null;
}

/** Stored as sealed JSON text. */
export interface EndpointSecrets {
  /** Null for unsigned delivery. */
  secret: string | null;
  /** Earlier secrets that still sign, each until its own time. */
  retiring: { secret: string; until: number }[];
  headers: [name: string, value: string][];
}

export function profileNameIn(settings: string): string {
  return (JSON.parse(settings) as EndpointSettings).profile;
}

export function profileNamed(profiles: ProfilesByName, name: string): Profile {
  const profile = profiles.get(name);
  if (!profile) throw new Error(`An endpoint has the unknown profile "${name}".`);
  return profile;
}

export const sealOwner = (tenantRef: number, id: string): string => `endpoint ${tenantRef} ${id}`;

export function sealSecrets(
  sealer: Sealer,
  tenantRef: number,
  id: string,
  secrets: EndpointSecrets,
): string {
  return sealer.seal(JSON.stringify(secrets), sealOwner(tenantRef, id));
}

/** One version of an endpoint. It never changes: an edit makes another. */
export class Endpoint {
  readonly settings: EndpointSettings;
  readonly profile: Profile;
  /** Whether one node sends all its requests, through a gate. */
  readonly isGated: boolean;
  readonly #sealer: Sealer;
  readonly #subscription: Subscription;

  constructor(
    readonly row: EndpointRow,
    profiles: ProfilesByName,
    sealer: Sealer,
  ) {
    this.settings = JSON.parse(row.settings);
    this.profile = profileNamed(profiles, this.settings.profile);
    this.isGated = this.isLimited || this.settings.ordered || row.circuit !== "closed";
    this.#sealer = sealer;
    this.#subscription = new Subscription(this.settings.eventTypes);
  }

  get enabled(): boolean {
    return this.row.disabledReason === null;
  }

  get isPull(): boolean {
    return this.settings.url === null;
  }

  get isLimited(): boolean {
    return this.settings.maxInFlight !== null || this.settings.rateLimit !== null;
  }

  /** Whether its backlog must wait, because it is still being put in order. */
  get isLiningUp(): boolean {
    return this.settings.ordered && this.row.isRealigning === 1;
  }

  get retrySchedule(): readonly number[] {
    return this.settings.retrySchedule ?? this.profile.retrySchedule;
  }

  get timeoutSeconds(): number {
    return this.settings.timeoutSeconds ?? this.profile.timeoutSeconds;
  }

  subscribesTo(type: string): boolean {
    return this.#subscription.includes(type);
  }

  unsealSecrets(): EndpointSecrets {
    const { sealed, tenantRef, id } = this.row;
    return JSON.parse(this.#sealer.open(sealed, sealOwner(tenantRef, id)));
  }
}
