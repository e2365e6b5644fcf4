import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/console.js";
import { path } from "../address.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";

export type ConsoleLinkInput = Static<typeof schemas.ConsoleLinkInput>;
export type ConsoleLink = Static<typeof schemas.ConsoleLinkAnswer>;
export type ConsoleSession = Static<typeof schemas.SessionAnswer>;
export type Caller = Static<typeof schemas.CallerAnswer>;
export type Branding = Static<typeof schemas.BrandingAnswer>;

export class ConsoleAccess extends Resource {
  async createLink(
    tenant: string,
    body: ConsoleLinkInput,
    options?: CallOptions,
  ): Promise<ConsoleLink> {
    return this.transport.json(
      { method: "POST", path: path`/tenants/${tenant}/console-links`, body, repeatable: true },
      options,
    );
  }

  async createOperatorLink(options?: CallOptions): Promise<ConsoleLink> {
    return this.transport.json(
      { method: "POST", path: "/console-links", repeatable: true },
      options,
    );
  }

  /** Takes a link's token or a key. The client needs no key of its own for this. */
  async createSession(token: string, options?: CallOptions): Promise<ConsoleSession> {
    return this.transport.json(
      { method: "POST", path: "/console-sessions", body: { token } },
      options,
    );
  }

  /** Ends the session whose token is this client's key. */
  async endSession(options?: CallOptions): Promise<void> {
    return this.transport.json({ method: "DELETE", path: "/console-sessions/current" }, options);
  }

  /** The role and tenant of this client's key. */
  async me(options?: CallOptions): Promise<Caller> {
    return this.transport.json({ method: "GET", path: "/me" }, options);
  }

  async branding(options?: CallOptions): Promise<Branding> {
    return this.transport.json({ method: "GET", path: "/branding" }, options);
  }
}
