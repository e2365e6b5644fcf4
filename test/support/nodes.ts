import { randomBytes } from "node:crypto";
import { OPERATOR_KEY, serve } from "./executable.js";
import { type ServiceOptions, startService } from "./service.js";

const masterKey = randomBytes(32);

const MASTER_KEY_VARIABLE = { WAYBILL_MASTER_KEY: masterKey.toString("base64") };

/** A node in this process. All nodes have the same keys. */
export function startNode(databaseUrl: string, options: ServiceOptions = {}) {
  return startService({ databaseUrl, masterKey, operatorKey: OPERATOR_KEY, ...options });
}

/** A node as a process of its own, which a test can kill or freeze. */
export function serveNode(databaseUrl: string, ...flags: string[]) {
  return serve(["--database-url", databaseUrl, ...flags], MASTER_KEY_VARIABLE);
}
