import { randomBytes, randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { Action } from "../audit/actions.js";
import { type Actor, SYSTEM } from "../audit/actor.js";
import { auditStep, type Change } from "../audit/entry.js";
import { Chore } from "../base/chore.js";
import { SECOND, systemClock } from "../base/clock.js";
import type { Ids } from "../base/ids.js";
import type { Log } from "../base/log.js";
import { invalid, Refusal } from "../base/refusal.js";
import { KeyFile } from "../secrets/key-file.js";
import { followRotation, type KeySources } from "../secrets/master-key.js";
import { fingerprintOf, type Sealer } from "../secrets/sealer.js";
import type { Database, Step } from "../store/database.js";
import {
  beginRotation,
  countSealed,
  endRotation,
  type KeysInUse,
  stillSeals,
} from "../store/master-keys.js";
import {
  announceKeys,
  everyNodeHolds,
  type KeyHolder,
  readKeyHolders,
  withdrawKeys,
} from "../store/postgres/key-holders.js";
import { untilNoConflict } from "../store/sql.js";
import { reseal } from "./reseal.js";

export interface MasterKeyStatus extends KeysInUse {
  source: "file" | "variable";
  /** How many endpoints' secrets still need the retiring key. */
  remaining: number;
  nodes: KeyHolder[];
}

interface Parts {
  database: Database;
  sealer: Sealer;
  ids: Ids;
  log: Log;
}

const GIVE_TO_NODES = "Restart each with WAYBILL_NEW_MASTER_KEY set to it, and then rotate.";

/** Rotation: every node gets the new key, the database names it, and what is older is resealed. */
export class MasterKeys {
  readonly #id = randomUUID();
  readonly #node = `${hostname()} pid ${process.pid}`;
  readonly #file: KeyFile | undefined;
  /** On real time, by which other nodes judge whether this one is alive. */
  readonly #chores: Chore[];

  constructor(
    private readonly parts: Parts,
    private readonly sources: KeySources,
  ) {
    this.#file = sources.masterKey ? undefined : new KeyFile(sources.data);
    this.#chores = [
      { name: "resealing", run: (signal: AbortSignal) => this.#finishRotation(signal) },
      { name: "announcing keys", run: () => this.announce() },
    ].map((chore) => new Chore({ ...chore, everyMs: 10 * SECOND }, systemClock, parts.log));
  }

  /** Call before any secret is used. From then on, no rotation begins that this node cannot follow. */
  async announce(): Promise<void> {
    const { database, sealer } = this.parts;
    if (database.exclusive) return;
    await untilNoConflict(async () => {
      const { sealing } = await followRotation(database, sealer);
      await database.commit([stillSeals(sealing), ...announceKeys(this.#id, this.#asHolder())]);
    });
  }

  wake(): void {
    for (const chore of this.#chores) chore.wake();
  }

  /** If the database is away, the announcement simply runs out. */
  async stop(): Promise<void> {
    const { database } = this.parts;
    await Promise.all(this.#chores.map((chore) => chore.stop()));
    if (!database.exclusive) await database.commit([withdrawKeys(this.#id)]).catch(() => {});
  }

  async status(): Promise<MasterKeyStatus> {
    const { database, sealer } = this.parts;
    const inUse = await followRotation(database, sealer);
    return {
      ...inUse,
      source: this.#file ? "file" : "variable",
      remaining: inUse.retiring === null ? 0 : await countSealed(database, inUse.retiring),
      nodes: await this.#holders(),
    };
  }

  /** Safe to repeat with the same key. */
  async rotate(given: Buffer | undefined, actor: Actor): Promise<void> {
    const { database, sealer } = this.parts;
    const key = given ?? this.sources.newMasterKey ?? this.#generated();
    const to = fingerprintOf(key);
    await untilNoConflict(async () => {
      const { sealing: from, retiring } = await followRotation(database, sealer);
      if (from === to) return;
      if (retiring !== null) {
        const message = "A rotation is under way. Wait until it has ended.";
        throw new Refusal(409, "rotation_under_way", message);
      }
      const checks = await this.#hold(key);
      const entry = this.#entry(actor, "master_key.rotated", to, {
        field: "fingerprint",
        from,
        to,
      });
      await database.commit([...beginRotation(from, to), ...checks, entry]);
    });
    this.wake();
  }

  #generated(): Buffer {
    if (this.#file) return randomBytes(32);
    const remedy = this.parts.database.exclusive
      ? "Give it as key, or to waybill master-key rotate as WAYBILL_NEW_MASTER_KEY."
      : `The nodes need it first. ${GIVE_TO_NODES}`;
    throw invalid(`Make the new key with openssl rand -base64 32. ${remedy}`).about("key");
  }

  /** Makes sure that every node has the key, and gives the steps which check that this still holds. */
  async #hold(key: Buffer): Promise<Step[]> {
    const { database, sealer } = this.parts;
    if (database.exclusive) {
      this.#file?.append(key);
      sealer.add(key);
      return [];
    }
    const fingerprint = fingerprintOf(key);
    const holders = [this.#asHolder(), ...(await this.#holders())];
    const lacking = holders.filter(({ fingerprints }) => !fingerprints.includes(fingerprint));
    if (lacking.length === 0) return [everyNodeHolds(fingerprint)];
    const names = [...new Set(lacking.map(({ node }) => node))].join(", ");
    const message = `These nodes lack the new key: ${names}. ${GIVE_TO_NODES} A node that was killed counts for a minute more.`;
    throw new Refusal(409, "nodes_lack_key", message);
  }

  #finishRotation(signal: AbortSignal): Promise<void> {
    const { database, sealer, log } = this.parts;
    return untilNoConflict(async () => {
      const { sealing, retiring } = await followRotation(database, sealer);
      if (retiring !== null) {
        if (!(await reseal(this.parts, retiring, signal))) return;
        const entry = this.#entry(SYSTEM, "master_key.retired", retiring);
        await database.commit([stillSeals(sealing), endRotation(retiring), entry]);
        log.info({ fingerprint: retiring }, "the old master key is no longer needed");
        await database.scrub();
      }
      this.#file?.retireKeysBefore(sealing);
    });
  }

  #entry(actor: Actor, action: Action, targetId: string, ...changes: Change[]): Step {
    return auditStep(this.parts.ids, { actor, action, targetId, changes });
  }

  #asHolder(): KeyHolder {
    return { node: this.#node, fingerprints: this.parts.sealer.held.join() };
  }

  async #holders(): Promise<KeyHolder[]> {
    const { database } = this.parts;
    return database.exclusive ? [this.#asHolder()] : readKeyHolders(database);
  }
}
