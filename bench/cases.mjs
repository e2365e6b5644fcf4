import { drain, retries } from "./cases/backlog.mjs";
import { bodies } from "./cases/bodies.mjs";
import { commandLine } from "./cases/command-line.mjs";
import { consoleRoutes } from "./cases/console.mjs";
import { largeTask, pdf, reports } from "./cases/documents.mjs";
import { features } from "./cases/features.mjs";
import { memory, soak, start } from "./cases/footprint.mjs";
import { hanging, pending } from "./cases/isolation.mjs";
import { maintenance } from "./cases/maintenance.mjs";
import { openTransaction, outbox, split } from "./cases/postgres.mjs";
import { verifying } from "./cases/verify.mjs";
import { history, profiles, slow, tenants } from "./cases/width.mjs";
import { YARDSTICK } from "./cases/yardstick.mjs";

/**
 * A case is `{ name, group?, about, needs?, run(context) }`. `needs` is "no store", "postgres", or a
 * stage of the shared installation: "history" or "backlog". The console's adds to it, so it is last.
 */
export const CASES = [
  ...[commandLine, verifying, ...YARDSTICK],
  ...[hanging, slow, tenants, profiles, drain, retries, bodies],
  ...[reports, largeTask, pdf, features, maintenance, openTransaction, outbox, split, soak],
  ...[start, history, pending, memory, consoleRoutes],
];
