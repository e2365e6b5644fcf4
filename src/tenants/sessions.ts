import { randomBytes } from "node:crypto";
import { type Clock, HOUR, MINUTE } from "../base/clock.js";
import { Refusal } from "../base/refusal.js";
import { batchedLookup } from "../store/batched-lookup.js";
import {
  deleteSomeExpiredTokens,
  deleteToken,
  findTokenHolders,
  type Grant,
  insertToken,
  redeemLink,
  type TokenKind,
} from "../store/console-tokens.js";
import { Conflict, type Database } from "../store/database.js";
import { PLATFORM_REF } from "../store/keys.js";
import { hashOf } from "./keys.js";
import type { Caller, Role } from "./roles.js";

export const LINK_MINUTES = 10;
const LIFETIME_MS: Record<TokenKind, number> = { link: LINK_MINUTES * MINUTE, session: 12 * HOUR };
const PREFIX: Record<TokenKind, string> = { link: "wbl_", session: "wbs_" };

export interface Token {
  readonly token: string;
  readonly expiresAt: number;
}

export type Session = Token & Pick<Caller, "role" | "tenantId">;

/** Whose view a token opens. */
export interface Scope {
  readonly tenantRef: number;
  readonly role: Role;
}

export const OPERATOR_SCOPE: Scope = { tenantRef: PLATFORM_REF, role: "operator" };

/** The fragment is never sent to a server, so no proxy or log sees the token. */
export function consoleUrl(baseUrl: string, { token }: Token): string {
  const reachable = baseUrl.replace(/^http:\/\/(0\.0\.0\.0|\[::\])(?=:)/, "http://localhost");
  return `${reachable}/console/#token=${token}`;
}

/**
 * The console's links and sessions. They are stored as hashes and never cached, so one that has
 * ended is refused at once on every node.
 */
export class Sessions {
  readonly #operatorHash: string | null;
  readonly #findHolder = batchedLookup((hashes) =>
    findTokenHolders(this.database, hashes, this.clock.now()),
  );

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    operatorKey?: string,
  ) {
    this.#operatorHash = operatorKey ? hashOf(operatorKey) : null;
  }

  /** Without a `maker`, it is made by whoever holds the data, and depends on no key. */
  async issue(kind: TokenKind, scope: Scope, maker?: Caller): Promise<Token> {
    if (maker?.session) {
      const message = "A console session cannot make links or sessions. Use an API key.";
      throw new Refusal(403, "forbidden", message);
    }
    const grant: Grant = {
      ...scope,
      keyId: maker?.keyId ?? null,
      operatorHash: maker?.keyId === null ? this.#operatorHash : null,
    };
    const made = this.#newToken(kind);
    await this.database.commit([
      deleteSomeExpiredTokens(this.clock.now()),
      insertToken(kind, hashOf(made.token), grant, made.expiresAt),
    ]);
    return made;
  }

  /** Nothing if the link is unknown, used or expired. */
  async redeem(linkToken: string): Promise<Session | undefined> {
    const link = await this.#holderOf("link", linkToken);
    if (!link) return undefined;
    const made = this.#newToken("session");
    const session = { hash: hashOf(made.token), expiresAt: made.expiresAt };
    try {
      await this.database.commit([redeemLink(hashOf(linkToken), session, this.clock.now())]);
    } catch (error) {
      if (error instanceof Conflict) return undefined;
      throw error;
    }
    return { ...made, role: link.role, tenantId: link.tenantId };
  }

  identify(token: string): Promise<Caller | undefined> {
    return this.#holderOf("session", token);
  }

  async end({ session }: Caller): Promise<void> {
    if (!session) {
      const message = "This is an API key, not a session. To revoke it, use DELETE .../keys/{id}.";
      throw new Refusal(409, "not_a_session", message);
    }
    await this.database.commit([deleteToken(session.hash)]);
  }

  #newToken(kind: TokenKind): Token {
    const token = PREFIX[kind] + randomBytes(32).toString("base64url");
    return { token, expiresAt: this.clock.now() + LIFETIME_MS[kind] };
  }

  async #holderOf(kind: TokenKind, token: string): Promise<Caller | undefined> {
    if (!token.startsWith(PREFIX[kind])) return undefined;
    const hash = hashOf(token);
    const holder = await this.#findHolder(hash);
    if (holder?.kind !== kind) return undefined;
    const { role, tenantId, keyId, operatorHash, expiresAt } = holder;
    if (operatorHash !== null && operatorHash !== this.#operatorHash) return undefined;
    const isFromData = keyId === null && operatorHash === null;
    return { role: role as Role, tenantId, keyId, session: { hash, expiresAt, isFromData } };
  }
}
