import type { Database, Lookup, Step } from "./database.js";
import { PLATFORM_REF } from "./keys.js";
import { required, sql } from "./sql.js";

export type TokenKind = "link" | "session";

/** What a link or session allows, and on whose authority. */
export interface Grant {
  tenantRef: number;
  role: string;
  /** The stored key that made it. */
  keyId: string | null;
  /** The hash of `WAYBILL_OPERATOR_KEY`, if that made it. With neither, the data's owner did. */
  operatorHash: string | null;
}

export interface TokenHolder extends Pick<Grant, "role" | "keyId" | "operatorHash"> {
  hash: string;
  kind: TokenKind;
  tenantId: string | null;
  expiresAt: number;
}

const BY_HASH: Lookup<"hash" | "now"> = {
  arguments: { hash: "text", now: "integer" },
  text: `
    SELECT c.hash, c.kind, c.role, c.key_id AS "keyId", c.operator_hash AS "operatorHash",
      c.expires_at AS "expiresAt", t.id AS "tenantId"
    FROM waybill.console_tokens c
    LEFT JOIN waybill.tenants t ON t.ref = c.tenant_ref AND t.erased_at IS NULL
    WHERE c.hash = @hash AND c.expires_at > @now
      AND (c.tenant_ref = ${PLATFORM_REF} OR t.ref IS NOT NULL)
      AND (c.key_id IS NULL OR EXISTS (SELECT 1 FROM waybill.api_keys k WHERE k.id = c.key_id))`,
};

/** Finds nothing once a token's tenant, or the stored key that made it, is gone. */
export function findTokenHolders(
  database: Database,
  hashes: string[],
  now: number,
): Promise<TokenHolder[]> {
  return database.readEach(
    BY_HASH,
    hashes.map((hash) => ({ hash, now })),
  );
}

export function insertToken(kind: TokenKind, hash: string, grant: Grant, expiresAt: number): Step {
  const { tenantRef, role, keyId, operatorHash } = grant;
  return sql`
    INSERT INTO waybill.console_tokens
      (hash, kind, tenant_ref, role, key_id, operator_hash, expires_at)
    VALUES (${hash}, ${kind}, ${tenantRef}, ${role}, ${keyId}, ${operatorHash}, ${expiresAt})`;
}

/** The link's row becomes the session's, so of all who try it, one succeeds and the rest conflict. */
export function redeemLink(
  linkHash: string,
  session: { hash: string; expiresAt: number },
  now: number,
): Step {
  return required(sql`
    UPDATE waybill.console_tokens
    SET hash = ${session.hash}, kind = 'session', expires_at = ${session.expiresAt}
    WHERE hash = ${linkHash} AND kind = 'link' AND expires_at > ${now}`);
}

export function deleteToken(hash: string): Step {
  return sql`DELETE FROM waybill.console_tokens WHERE hash = ${hash}`;
}

/** Goes with each new token, and removes more than that adds. */
export function deleteSomeExpiredTokens(now: number): Step {
  return sql`
    DELETE FROM waybill.console_tokens WHERE hash IN
      (SELECT hash FROM waybill.console_tokens WHERE expires_at <= ${now} LIMIT 100)`;
}
