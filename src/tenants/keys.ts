import { hash, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type Actor, SYSTEM } from "../audit/actor.js";
import { auditStep, changesBetween } from "../audit/entry.js";
import type { Ids } from "../base/ids.js";
import { invalid, notFound, Refusal } from "../base/refusal.js";
import { batchedLookup } from "../store/batched-lookup.js";
import { CacheLease } from "../store/cache-lease.js";
import { Conflict, type Database, type Step } from "../store/database.js";
import { readFact, recordFact } from "../store/installation.js";
import { deleteKey, findKeyHolders, insertKey, type KeyRow, PLATFORM_REF } from "../store/keys.js";
import type { Caller, Role } from "./roles.js";

export const MIN_PLATFORM_KEY_LENGTH = 32;
const MIN_TENANT_KEY_LENGTH = 16;
const MAX_KEY_LENGTH = 512;

export interface KeyRequest {
  role: Role;
  name?: string | null | undefined;
  /** A key that its holder has already. */
  key?: string | undefined;
}

export type NewKey = KeyRow & { key: string };

export const hashOf = (key: string): string => hash("sha256", key);
const keyTaken = (): Refusal =>
  new Refusal(409, "key_exists", "key is already in use. Supply another, or leave it out.");

/** Whether the text can travel in a header, and is long enough not to be guessed. */
export function isUsableKey(key: string, minLength: number): boolean {
  return key.length >= minLength && key.length <= MAX_KEY_LENGTH && /^[!-~]+$/.test(key);
}

function suppliedKey(text: string, tenantRef: number): string {
  const key = text.trim();
  const minLength = tenantRef === PLATFORM_REF ? MIN_PLATFORM_KEY_LENGTH : MIN_TENANT_KEY_LENGTH;
  if (isUsableKey(key, minLength)) return key;
  throw invalid(`key must be ${minLength} to ${MAX_KEY_LENGTH} ASCII characters, with no spaces.`);
}

/** Keys are stored and compared only as hashes, so a look-up's timing tells nothing about one. */
export class Keys {
  readonly #lease: CacheLease;
  readonly #operatorHash: string | undefined;
  readonly #operator: Caller = { role: "operator", tenantId: null, keyId: null };
  readonly #findHolder = batchedLookup((hashes) => findKeyHolders(this.database, hashes));
  #known = Keys.#emptyCache();

  static #emptyCache(): LRUCache<string, { caller: Caller; trustedUntil: number }> {
    return new LRUCache({ max: 10_000 });
  }

  constructor(
    private readonly database: Database,
    private readonly ids: Ids,
    operatorKey?: string,
  ) {
    this.#lease = new CacheLease(database);
    this.#operatorHash = operatorKey && hashOf(operatorKey);
  }

  async identify(key: string): Promise<Caller | undefined> {
    const keyHash = hashOf(key);
    if (keyHash === this.#operatorHash) return this.#operator;
    // If a key is revoked during the read below, its answer goes into a cache that is no longer used.
    const cache = this.#known;
    const entry = cache.get(keyHash);
    if (entry && this.#lease.holds(entry.trustedUntil)) return entry.caller;

    const trustedUntil = this.#lease.begin();
    const holder = await this.#findHolder(keyHash);
    if (!holder) return undefined;
    const caller = { role: holder.role as Role, tenantId: holder.tenantId, keyId: holder.id };
    cache.set(keyHash, { caller, trustedUntil });
    return caller;
  }

  async create(tenantRef: number, request: KeyRequest, actor: Actor): Promise<NewKey> {
    const made = await this.#tryToCreate(tenantRef, request, actor, () => []);
    if (!made) throw keyTaken();
    return made;
  }

  /** Gives an installation's first operator key, once ever. */
  async createFirst(): Promise<string | undefined> {
    if (this.#operatorHash || (await readFact(this.database, "first_key_id"))) return undefined;
    const request = { role: "operator", name: "First key" } as const;
    const made = await this.#tryToCreate(PLATFORM_REF, request, SYSTEM, (id) => [
      recordFact("first_key_id", id),
    ]);
    return made?.key;
  }

  async revoke(tenantRef: number, id: string, actor: Actor): Promise<void> {
    const entry = { actor, tenant: tenantRef, action: "key.revoked", targetId: id } as const;
    try {
      await this.database.commit([auditStep(this.ids, entry), deleteKey(tenantRef, id)]);
    } catch (error) {
      throw error instanceof Conflict ? notFound("key", id) : error;
    } finally {
      this.forgetAll();
    }
    await this.#lease.outlast();
  }

  forgetAll(): void {
    this.#known = Keys.#emptyCache();
  }

  async #tryToCreate(
    tenantRef: number,
    { role, name = null, key: given }: KeyRequest,
    actor: Actor,
    alongside: (id: string) => Step[],
  ): Promise<NewKey | undefined> {
    const key =
      given === undefined
        ? `wb_${randomBytes(32).toString("base64url")}`
        : suppliedKey(given, tenantRef);
    if (hashOf(key) === this.#operatorHash) return undefined;
    const row = { id: this.ids.next(), role, name: JSON.stringify(name) };
    const entry = { actor, tenant: tenantRef, action: "key.created", targetId: row.id } as const;
    try {
      await this.database.commit([
        insertKey(tenantRef, row, hashOf(key)),
        auditStep(this.ids, { ...entry, changes: changesBetween({}, { role, name }) }),
        ...alongside(row.id),
      ]);
      return { ...row, key };
    } catch (error) {
      if (error instanceof Conflict) return undefined;
      throw error;
    }
  }
}
