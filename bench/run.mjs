// Runs the cases, and exits with 0 if every target is met, 1 if one is missed, and 2 on an error.
import { Command, InvalidArgumentError, Option } from "commander";
import { CASES } from "./cases.mjs";
import { fillBacklog, fillHistory } from "./rig/filled.mjs";
import { scoped } from "./rig/processes.mjs";
import { startReceiver } from "./rig/receiver.mjs";
import { number, printRow, rowsOf } from "./rig/table.mjs";

const STORES = ["sqlite", "postgres"];
const tally = { met: 0, MISSED: 0, FAILED: 0 };

function positive(text) {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}

const command = new Command("npm run bench --")
  .argument("[case...]", "cases, or groups such as yardstick; all by default")
  .addOption(new Option("--store <store>", "one database; both by default").choices(STORES))
  .option("--scale <factor>", "multiplies every size and duration", positive, 1)
  .option("--rounds <count>", "rounds in a comparison; 3, and 5 in the yardstick", positive)
  .option("--seconds <seconds>", "the length of a round", positive, 1)
  .option("--soak-minutes <minutes>", "the length of the soak", positive, 10)
  .option("--skip <case...>", "leaves these out", [])
  .option("--list", "lists the cases")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const flags = command.opts();

function named(name) {
  const found = CASES.filter((it) => it.name === name || it.group === name);
  if (found.length === 0) command.error(`There is no case "${name}". See --list.`);
  return found;
}

/** An error fails this step alone. Gives whether it went well. */
async function attempt(name, store, action) {
  const startedAt = performance.now();
  try {
    await action();
    console.error(`  (${name} took ${number((performance.now() - startedAt) / 1000)} s)`);
    return true;
  } catch (error) {
    await rowsOf(name, store, tally).fail("", error);
    return false;
  }
}

async function runEach(cases, context) {
  for (const { name, run } of cases) {
    const rows = rowsOf(name, context.store, tally);
    const withReceiver = async () =>
      run({ ...context, ...rows, receiver: context.receiver ?? (await startReceiver()) });
    await attempt(name, context.store, () => scoped(withReceiver));
  }
}

async function runOnFilled(cases, context) {
  const [history, backlog] = ["history", "backlog"].map((stage) =>
    cases.filter(({ needs }) => needs === stage),
  );
  if (history.length + backlog.length === 0) return;
  const shared = { ...context };
  const isFilled = await attempt("fill history", context.store, async () => {
    shared.receiver = await startReceiver();
    shared.filled = await fillHistory(shared);
  });
  if (!isFilled) return;
  await runEach(history, shared);
  if (backlog.length === 0) return;
  if (await attempt("fill backlog", context.store, () => fillBacklog(shared))) {
    await runEach(backlog, shared);
  }
}

if (flags.list) {
  for (const { name, group = "", about } of CASES) {
    console.log(`${name.padEnd(17)} ${group.padEnd(10)} ${about}`);
  }
  process.exit(0);
}

const wanted = command.args.length > 0 ? command.args.flatMap(named) : CASES;
const skipped = flags.skip.flatMap(named);
const stores = flags.store ? [flags.store] : STORES;
const chosen = CASES.filter((it) => wanted.includes(it) && !skipped.includes(it)).filter(
  ({ needs }) => needs !== "postgres" || stores.includes("postgres"),
);
if (chosen.length === 0) command.error("None of these cases runs with these flags.");

const settings = {
  scale: flags.scale,
  scaled: (size, least = 1) => Math.max(least, Math.round(size * flags.scale)),
  seconds: flags.seconds * flags.scale,
  rounds: Math.ceil(flags.rounds ?? 3),
  yardstickRounds: Math.ceil(flags.rounds ?? 5),
  warmUps: flags.scale < 1 ? 1 : 3,
  soakMinutes: flags.soakMinutes * flags.scale,
};

printRow("case", "store", "what", "figure", "target", "");
const storeless = chosen.filter(({ needs }) => needs === "no store");
await runEach(storeless, { ...settings, store: "" });
for (const store of stores) {
  const fresh = chosen.filter(({ needs }) => needs === undefined || needs === store);
  await runEach(fresh, { ...settings, store });
  await scoped(() => runOnFilled(chosen, { ...settings, store }));
}
const caveat = flags.scale === 1 ? "" : `, at a scale of ${flags.scale}`;
console.log(`${tally.met} met, ${tally.MISSED} missed, ${tally.FAILED} failed${caveat}`);
process.exit(tally.FAILED > 0 ? 2 : Math.min(tally.MISSED, 1));
