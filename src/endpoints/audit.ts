import { type AuditEntry, type Change, changesBetween } from "../audit/entry.js";
import type { Draft } from "./draft.js";
import { MASK } from "./headers.js";

/** A path can be a secret as much as a query can, as in a chat service's webhook URL. */
function withoutPath(url: unknown): unknown {
  if (typeof url !== "string") return url;
  const { origin, href } = new URL(url);
  return href === `${origin}/` ? origin : `${origin}/…`;
}

function settingsOf({ settings, disabledReason }: Draft): object {
  const { secretSetAt: _setAt, orderRound: _round, ...chosen } = settings;
  return { ...chosen, enabled: disabledReason === null };
}

/** Tells which secrets differ, and nothing of what they are. */
function secretChanges(before: Draft | undefined, after: Draft): Change[] {
  const [old, now] = [before, after].map((draft) => {
    const { secret = null, headers = [] } = draft?.secrets ?? {};
    const named = headers.map(([name, value]) => [`headers.${name.toLowerCase()}`, value]);
    return Object.fromEntries([["secret", secret], ...named]);
  });
  const masked = (value: unknown): string | null => (value === null ? null : MASK);
  return changesBetween(old, now).map((it) => ({
    ...it,
    from: masked(it.from),
    to: masked(it.to),
  }));
}

/** What the audit log says of an endpoint that is made, or changed from `before`. */
export function describeEdit(
  before: Draft | undefined,
  after: Draft,
): Pick<AuditEntry, "action" | "changes"> {
  const settings = changesBetween(before ? settingsOf(before) : {}, settingsOf(after)).map((it) =>
    it.field === "url" ? { ...it, from: withoutPath(it.from), to: withoutPath(it.to) } : it,
  );
  const changes = [...settings, ...secretChanges(before, after)];
  if (!before) return { action: "endpoint.created", changes };
  const fields = changes.map(({ field }) => field).filter((field) => field !== "key_version");
  if (fields.join() !== "secret") return { action: "endpoint.updated", changes };
  return { action: after.secrets.secret === null ? "secret.cleared" : "secret.rotated", changes };
}
