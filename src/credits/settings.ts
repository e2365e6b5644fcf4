import type { Actor } from "../audit/actor.js";
import { auditStep, changesBetween } from "../audit/entry.js";
import type { Ids } from "../base/ids.js";
import { invalid } from "../base/refusal.js";
import type { Directory } from "../directory/directory.js";
import { detailsOf, type Tenant } from "../directory/tenant.js";
import { withReported } from "../documents/rules/transition.js";
import { distinctAddresses } from "../mail/message.js";
import { putCreditSettings, readCreditSettings } from "../store/credits.js";
import type { Database } from "../store/database.js";
import { untilNoConflict } from "../store/sql.js";
import type { CreditEvent } from "./rules.js";

export interface CreditSettings {
  thresholds: number[];
  warning_emails: boolean;
  recipients: string[];
}

/** Any change to the settings raises the tenant's version, so checking that checks both. */
export interface Account {
  readonly tenant: Tenant;
  readonly settings: CreditSettings;
}

interface Parts {
  database: Database;
  directory: Directory;
}

const DEFAULTS: CreditSettings = { thresholds: [50, 90], warning_emails: true, recipients: [] };

export async function readAccount({ database, directory }: Parts, id: string): Promise<Account> {
  const tenant = await directory.require(id);
  const stored = await readCreditSettings(database, tenant.ref);
  return { tenant, settings: stored === undefined ? DEFAULTS : JSON.parse(stored) };
}

/** A setting that is left out keeps its value. */
export async function changeSettings(
  parts: Parts & { ids: Ids },
  tenantId: string,
  given: Partial<CreditSettings>,
  actor: Actor,
): Promise<Account> {
  if (given.thresholds?.some((percent, index, all) => percent <= (all[index - 1] ?? 0))) {
    throw invalid("thresholds must increase, with none given twice, such as [50, 90].").about(
      "thresholds",
    );
  }
  const tidied = { ...given, recipients: given.recipients && distinctAddresses(given.recipients) };
  return untilNoConflict(async () => {
    const { tenant, settings: before } = await readAccount(parts, tenantId);
    const settings = withReported(before, tidied);
    const text = JSON.stringify(settings);
    if (text !== JSON.stringify(before)) {
      const entry = auditStep(parts.ids, {
        actor,
        tenant: tenant.ref,
        action: "credit_settings.updated",
        targetId: tenant.id,
        changes: changesBetween(before, settings),
      });
      await parts.directory.change(tenant, [putCreditSettings(tenant.ref, text), entry]);
    }
    return { tenant, settings };
  });
}

export function recipientsOf({ tenant, settings }: Account, type: CreditEvent["type"]): string[] {
  if (type !== "credit.exhausted") return settings.warning_emails ? settings.recipients : [];
  const { contactEmail } = detailsOf(tenant);
  return distinctAddresses([...settings.recipients, ...(contactEmail ? [contactEmail] : [])]);
}
