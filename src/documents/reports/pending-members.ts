import { setImmediate } from "node:timers/promises";
import type { Database } from "../../store/database.js";
import { type Member, membersQuery, readResultRows } from "../../store/documents/documents.js";
import type { TaskMembers } from "../emit/results.js";
import type { DocumentState } from "../rules/document.js";
import type { TaskState } from "../rules/task.js";
import { decodeDocument, memberOf } from "../stored.js";
import { isStored } from "./shelf.js";
import type { Workspace } from "./workspace.js";

const MEMBERS_PER_READ = 1000;

function inOrder(one: Member, other: Member): number {
  return one.pageOrder - other.pageOrder || (one.id < other.id ? -1 : 1);
}

/** A task's documents as they will be once the workspace is committed. */
export class PendingMembers implements TaskMembers {
  /** Those that are at hand, or nothing for one that is gone. */
  readonly #known = new Map<string, DocumentState | undefined>();
  #all: Promise<Member[]> | undefined;

  constructor(
    private readonly database: Database,
    private readonly workspace: Workspace,
    private readonly tenantRef: number,
    private readonly task: TaskState,
  ) {
    for (const slot of workspace.documents.slots()) {
      if (slot.tenantRef !== tenantRef || slot.state?.taskId !== task.id) continue;
      this.#known.set(slot.id, slot.isGone ? undefined : slot.state);
    }
  }

  all(): Promise<Member[]> {
    this.#all ??= this.#readStored().then((stored) => {
      const atHand = [...this.#known.values()].flatMap((it) => (it ? [memberOf(it)] : []));
      return [...stored.filter(({ id }) => !this.#known.has(id)), ...atHand].sort(inOrder);
    });
    return this.#all;
  }

  async read(members: readonly Member[]): Promise<DocumentState[]> {
    const { database, tenantRef } = this;
    const missing = members.filter(({ id }) => !this.#known.has(id));
    const keys = missing.map(({ id }) => ({ tenantRef, id }));
    for (const row of keys.length > 0 ? await readResultRows(database, keys) : []) {
      const document = decodeDocument(row);
      this.#known.set(document.id, document);
    }
    return members.flatMap(({ id }) => this.#known.get(id) ?? []);
  }

  /** In quick reads, since every report would wait behind a scan that waits behind a search. */
  async #readStored(): Promise<Member[]> {
    const slot = this.workspace.tasks.slot(this.tenantRef, this.task.id);
    const members: Member[] = [];
    while (isStored(slot)) {
      const last = members.at(-1);
      const after = last && ([last.pageOrder, last.id] as const);
      const query = membersQuery(slot, { after, limit: MEMBERS_PER_READ });
      const page = await this.database.read<Member>(query);
      members.push(...page);
      if (page.length < MEMBERS_PER_READ) break;
      await setImmediate();
    }
    return members;
  }
}
