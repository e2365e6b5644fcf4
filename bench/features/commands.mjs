import { join } from "node:path";
import { WAYBILL } from "../rig/node.mjs";
import { launch, makeFolder, scoped } from "../rig/processes.mjs";
import { range } from "../rig/timing.mjs";
import { addEndpoint, DATA, withHistory, withPullBacklog } from "./workbench.mjs";

/** A command that does one thing, so that ten times the size is ten runs of it. */
function oneOff(name, argsOf, { prepare, delivers } = {}) {
  async function runAll(w) {
    for (const index of range(w.n)) await w.run(...argsOf(w, index));
    return delivers ? w.delivered() : w.n;
  }
  return { name, size: 1, prepare, via: { "command line": runAll } };
}

const SENDING = { prepare: addEndpoint, delivers: true };

export const COMMAND_FEATURES = [
  oneOff("publish", () => ["publish", "paid", "--data", JSON.stringify(DATA)], SENDING),
  oneOff("send tests", () => ["endpoints", "test", "main"], SENDING),
  oneOff("trigger", () => ["trigger", "task.completed", "--endpoint", "main"], SENDING),
  oneOff("create tenants", (w, index) => ["tenants", "create", `${w.tenant}-${index}`]),
  oneOff("create keys", () => ["keys", "create", "--role", "admin"]),
  oneOff("create endpoints", (w) => ["endpoints", "create", w.url]),
  oneOff("inspect deliveries", (w, index) => ["deliveries", "get", w.deliveries[index].id], {
    prepare: withHistory,
  }),
  {
    name: "listen and forward",
    size: 50,
    prepare: withPullBacklog,
    via: {
      "command line": (w) =>
        scoped(() => {
          const args = [WAYBILL, "listen", "--endpoint", "main", "--forward-to", w.url];
          launch(process.execPath, args, { log: join(makeFolder(), "output.log"), env: w.env });
          return w.delivered();
        }),
    },
  },
];
