import { hostname, userInfo } from "node:os";

export const ACTOR_TYPES = ["key", "session", "command", "system"] as const;

/** Who makes a change. Stored as JSON text. */
export interface Actor {
  readonly type: (typeof ACTOR_TYPES)[number];
  readonly role?: string;
  /** The stored key that was used, or that made the session. */
  readonly keyId?: string | null;
  /** Who it is where there is no stored key, whose own name would say. */
  readonly name?: string;
  /** Tells sessions apart, and signs in to none. */
  readonly sessionId?: string;
  readonly address?: string;
}

export const SYSTEM: Actor = { type: "system" };

/** A container may run under a user id that has no name. */
function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}

/** Whoever runs a command on the data itself. */
export function commandUser(): Actor {
  return { type: "command", name: `${userName()}@${hostname()}` };
}
