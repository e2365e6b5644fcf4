import type { Waiter } from "../base/batcher.js";
import type { Clock } from "../base/clock.js";
import type { Ids } from "../base/ids.js";
import type { Catalogue } from "../catalogue/own/catalogue.js";
import type { OwnTypes } from "../catalogue/own/own-type.js";
import type { Directory } from "../directory/directory.js";
import type { EventDraft } from "../events/draft.js";
import type { Intake } from "../events/intake.js";
import type { Mailer } from "../mail/mailer.js";
import { type CycleRow, readCycles, saveCycle } from "../store/credits.js";
import type { Database, Step } from "../store/database.js";
import { untilNoConflict } from "../store/sql.js";
import { checkVersions } from "../store/tenants.js";
import { noticeOf } from "./notices.js";
import { type CreditEvent, type CreditReport, reportCredits } from "./rules.js";
import { type Account, readAccount } from "./settings.js";

const REPORTS_PER_COMMIT = 128;

export interface CreditsParts {
  database: Database;
  directory: Directory;
  catalogue: Catalogue;
  intake: Intake;
  mailer: Mailer;
  clock: Clock;
  ids: Ids;
}

export interface ReportedCredits {
  cycle: CycleRow;
  applied: boolean;
  events: { id: string; type: string }[];
}

type Call = Waiter<{ report: CreditReport; isSilent: boolean }, ReportedCredits>;

/** What one commit makes of a tenant's reports, taken in order. */
interface Plan {
  readonly account: Account;
  readonly ownTypes: OwnTypes;
  readonly cycles: Map<string, CycleRow>;
  readonly changed: Map<string, CycleRow>;
  readonly events: EventDraft[];
  readonly mail: Step[];
}

/**
 * A tenant's reports all change one row. Those that wait on this node therefore share a commit
 * instead of racing, and only another node can cause a conflict.
 */
export class Credits {
  readonly #waiting = new Map<string, Call[]>();
  readonly #running = new Set<Promise<void>>();

  constructor(private readonly parts: CreditsParts) {}

  /** Resolves once the balance, its events and their mail are flushed to disk. */
  report(tenantId: string, report: CreditReport, isSilent = false): Promise<ReportedCredits> {
    return new Promise((resolve, reject) => {
      const call = { input: { report, isSilent }, resolve, reject };
      if (this.#waiting.get(tenantId)?.push(call)) return;
      const running = this.#drain(tenantId, [call]).then(() => void this.#running.delete(running));
      this.#running.add(running);
    });
  }

  async idle(): Promise<void> {
    await Promise.all(this.#running);
  }

  async #drain(tenantId: string, waiting: Call[]): Promise<void> {
    this.#waiting.set(tenantId, waiting);
    while (waiting.length > 0) {
      const calls = waiting.splice(0, REPORTS_PER_COMMIT);
      try {
        await untilNoConflict(() => this.#store(tenantId, calls));
      } catch (error) {
        for (const { reject } of calls) reject(error);
      }
    }
    this.#waiting.delete(tenantId);
  }

  async #store(tenantId: string, calls: Call[]): Promise<void> {
    const { database, intake, mailer, catalogue } = this.parts;
    const ownTypes = await catalogue.current();
    const account = await readAccount(this.parts, tenantId);
    const { tenant } = account;
    const cycleIds = new Set(calls.map(({ input }) => input.report.cycle_id));
    const rows = await readCycles(database, tenant.ref, [...cycleIds]);
    const cycles = new Map(rows.map((row) => [row.cycle_id, row]));
    const plan: Plan = { account, ownTypes, cycles, changed: new Map(), events: [], mail: [] };
    const answers = calls.map((call) => ({ call, answer: this.#apply(plan, call.input) }));

    if (plan.changed.size > 0) {
      const saves = Array.from(plan.changed.values(), (cycle) => saveCycle(tenant.ref, cycle));
      const steps = [checkVersions([tenant]), ...saves, ...plan.mail];
      await intake.submit({ events: plan.events, steps });
    }
    if (plan.mail.length > 0) mailer.wake();
    for (const { call, answer } of answers) call.resolve(answer);
  }

  #apply(plan: Plan, { report, isSilent }: Call["input"]): ReportedCredits {
    const { clock, ids } = this.parts;
    const before = plan.cycles.get(report.cycle_id);
    const { thresholds } = plan.account.settings;
    const { state, applied, events } = reportCredits(before, report, thresholds);
    const isSameBalance = before?.granted === state.granted && before.consumed === state.consumed;
    if (isSameBalance && events.length === 0) return { cycle: before, applied, events: [] };

    const { place = ids.next(), version = 0 } = before ?? {};
    const cycle = { ...state, place, version, updatedAt: clock.now() };
    plan.cycles.set(cycle.cycle_id, cycle);
    plan.changed.set(cycle.cycle_id, cycle);
    return { cycle, applied, events: isSilent ? [] : events.flatMap((it) => this.#emit(plan, it)) };
  }

  /** The mail is about the balance, so it goes even if the platform has taken the event's name. */
  #emit({ account, ownTypes, events, mail }: Plan, event: CreditEvent): ReportedCredits["events"] {
    const { type, data } = event;
    mail.push(...this.parts.mailer.queue(account.tenant.ref, noticeOf(account, event)));
    if (ownTypes.has(type)) return [];
    const id = this.parts.ids.next();
    events.push({
      id,
      tenantId: account.tenant.id,
      type,
      origin: "reported",
      resourceId: data.cycle_id,
      idempotencyKey: null,
      data: Buffer.from(JSON.stringify(data)),
    });
    return [{ id, type }];
  }
}
