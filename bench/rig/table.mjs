import { isInterrupted } from "./processes.mjs";

export const number = (value) =>
  value.toLocaleString("en", {
    maximumFractionDigits: value >= 100 ? 0 : value >= 10 ? 1 : 2,
  });

export function printRow(name, store, what, figure, target, verdict, detail = "") {
  const left = `${name.padEnd(16)} ${store.padEnd(8)} ${what.padEnd(50)}`;
  const right = `${figure.padStart(11)}  ${target.padEnd(11)} ${verdict.padEnd(6)}`;
  console.log(`${left} ${right} ${detail}`.trimEnd());
}

/** The ways in which one case prints its figures. It counts the verdicts in `tally`. */
export function rowsOf(name, store, tally) {
  const judged = (sign, holds) => (what, value, target, unit, detail) => {
    if (!Number.isFinite(value)) throw new Error(`${what}: nothing was measured.`);
    const verdict = holds(value, target) ? "met" : "MISSED";
    tally[verdict]++;
    const [figure, bound] = [number(value) + unit, `${sign} ${number(target)}${unit}`];
    printRow(name, store, what, figure, bound, verdict, detail);
  };
  return {
    async fail(what, error) {
      // An interruption causes errors while it cleans up, and then ends the process.
      if (isInterrupted()) await new Promise(() => {});
      tally.FAILED++;
      printRow(name, store, what, "", "", "FAILED", error.stack);
    },
    atLeast: judged("≥", (value, target) => value >= target),
    atMost: judged("≤", (value, target) => value <= target),
    note: (what, value, unit, detail) =>
      printRow(name, store, what, number(value) + unit, "", "", detail),
  };
}

export const against = (ours, theirs, unit) => `${number(ours)} against ${number(theirs)}${unit}`;
