import type { DocumentState, DocumentStatus } from "./document.js";

export interface Counts {
  readonly processing: number;
  readonly results: number;
  readonly rejected: number;
}

interface RunCounts extends Counts {
  readonly run: number;
  /** The documents that were ever in this run, also those that have gone on to a later one. */
  readonly joined: number;
}

/** A task's documents, counted by their run, so that no report has to read its siblings. */
export type Tally = readonly RunCounts[];

export type Counted = Pick<DocumentState, "run" | "status">;

const COUNTER: Record<DocumentStatus, keyof Counts> = {
  processing: "processing",
  captured: "results",
  approved: "results",
  rejected: "rejected",
};

function add(tally: Tally, run: number, counter: keyof Counts | "joined", amount: number): Tally {
  const counts = countsOf(tally, run);
  return [
    ...tally.filter((it) => it !== counts),
    { ...counts, [counter]: counts[counter] + amount },
  ];
}

export function countsOf(tally: Tally, run: number): RunCounts {
  const counts = tally.find((it) => it.run === run);
  return counts ?? { run, joined: 0, processing: 0, results: 0, rejected: 0 };
}

/** `before` is absent for a document that is new to the task. */
export function recount(tally: Tally, before: Counted | undefined, after: Counted): Tally {
  if (before?.run === after.run && COUNTER[before.status] === COUNTER[after.status]) return tally;
  const without = before ? add(tally, before.run, COUNTER[before.status], -1) : tally;
  const joined = before?.run === after.run ? without : add(without, after.run, "joined", 1);
  return add(joined, after.run, COUNTER[after.status], 1);
}

export function fromRun(tally: Tally, run: number): Tally {
  return tally.filter((it) => it.run >= run);
}

export function totalOf(tally: Tally): Counts {
  const sum = (counter: keyof Counts): number => tally.reduce((all, it) => all + it[counter], 0);
  return { processing: sum("processing"), results: sum("results"), rejected: sum("rejected") };
}
