import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { COMMAND_FEATURES } from "../features/commands.mjs";
import { DOCUMENT_FEATURES } from "../features/documents.mjs";
import { EVENT_FEATURES } from "../features/events.mjs";
import { KIT_FEATURES } from "../features/kit.mjs";
import { SETTING_FEATURES } from "../features/settings.mjs";
import { openWorkbench } from "../features/workbench.mjs";
import { startFresh } from "../rig/installation.mjs";
import { startMailbox } from "../rig/mailbox.mjs";
import { scoped } from "../rig/processes.mjs";
import { number } from "../rig/table.mjs";
import { alternate, millisecondsOf } from "../rig/timing.mjs";

/** For ten times the size: in step with it, and room for noise. */
export const MOST_GROWTH = 15;
const OWN_PROFILE = fileURLToPath(new URL("../../examples/profiles/github.json", import.meta.url));

/**
 * A feature is `{ name, size, prepare?, isRead?, via }`. Each member of `via` does `n` units of work
 * through one interface, on a new tenant, and gives how many it saw done. Reads share their tenant.
 */
const FEATURES = [
  ...EVENT_FEATURES,
  ...SETTING_FEATURES,
  ...DOCUMENT_FEATURES,
  ...COMMAND_FEATURES,
  ...KIT_FEATURES,
];

async function timeFeature(context, { node, mailbox }, { name, size, prepare, isRead, via }) {
  const usual = context.scaled(size);
  const shared = new Map();
  async function workbenchFor(n) {
    if (shared.has(n)) return shared.get(n);
    const workbench = await openWorkbench(node, context.receiver, n);
    const prepared = { ...workbench, mailbox, ...(await prepare?.(workbench)) };
    if (isRead) shared.set(n, prepared);
    return prepared;
  }

  for (const [route, work] of Object.entries(via)) {
    if (route === "SQL" && context.store !== "postgres") continue;
    const measureAt = (n) => async () => {
      const workbench = await workbenchFor(n);
      const check = async () => assert.equal(await work(workbench), n, `${name}, ${route}`);
      const ms = await millisecondsOf(check);
      await workbench.audit();
      return { ms };
    };
    const measures = [usual, 10 * usual].map(measureAt);
    await measures[0]();
    // Most of a command's time is its start, which is steady.
    const rounds = route === "command line" ? 1 : context.rounds;
    const [small, large] = await alternate(measures, { rounds, warmUps: 0 });
    const detail = `${number(usual)} in ${number(small.ms)} ms, ten times that in ${number(large.ms)} ms`;
    context.atMost(`${name}: ${route}`, large.ms / small.ms, MOST_GROWTH, "×", detail);
  }
}

export const features = {
  name: "features",
  about: "Each feature through each interface, at a usual size and at ten times that",
  async run(context) {
    const mailbox = await startMailbox();
    const node = await startFresh(context, { flags: [...mailbox.flags, "--profile", OWN_PROFILE] });
    for (const feature of FEATURES) {
      await scoped(() => timeFeature(context, { node, mailbox }, feature)).catch(async (error) => {
        await context.fail(feature.name, error);
        await context.receiver.takeLog();
      });
    }
  },
};
