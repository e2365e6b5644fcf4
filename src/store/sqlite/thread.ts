// Runs in a worker thread, so that writing, flushing and long scans never hold up the event loop.
import {
  type MessagePort,
  parentPort,
  receiveMessageOnPort,
  workerData,
} from "node:worker_threads";
import { scavengeAfter } from "../../base/garbage.js";
import type { StepResult } from "../database.js";
import { Connection } from "./connection.js";
import {
  type Answer,
  CONFLICT,
  type Failure,
  type Reply,
  type Statement,
  type Task,
  type ThreadOptions,
} from "./messages.js";
import { WriteAheadLog } from "./write-ahead-log.js";

const { file, readonly } = workerData as ThreadOptions;
const port = parentPort as MessagePort;
const connection = new Connection(file, readonly);
const { sqlite } = connection;
const log = new WriteAheadLog(connection);
const reply = (message: Reply): void => port.postMessage(message);

function conflict(): Failure {
  return { code: CONFLICT, message: "A row has changed since it was read." };
}

function runOnce({ text, values, onMiss }: Statement): StepResult {
  const prepared = connection.prepare(text);
  const rows = prepared.reader ? prepared.all(values) : [];
  const count = prepared.reader ? rows.length : prepared.run(values).changes;
  if (count === 0 && onMiss === "conflict") throw conflict();
  return { count, rows, missed: [] };
}

function runForEachRow({ text, values, onMiss }: Statement, width: number): StepResult {
  const prepared = connection.prepare(text);
  const isCheck = prepared.reader;
  const missed: number[] = [];
  let count = 0;
  for (let start = 0; start < values.length; start += width) {
    const row = values.slice(start, start + width);
    const hits = isCheck
      ? Number(prepared.get(...row) !== undefined)
      : prepared.run(...row).changes;
    count += hits;
    if (hits === 0 && onMiss === "conflict") throw conflict();
    if (hits === 0 && onMiss === "report") missed.push(start / width);
  }
  return { count, rows: [], missed };
}

function runAll({ statements }: Task): StepResult[] {
  return statements.map((statement) =>
    statement.width ? runForEachRow(statement, statement.width) : runOnce(statement),
  );
}

function describe(error: unknown): Failure {
  const { code = "ERROR", message } = error as Failure;
  return { code, message };
}

const commitTogether = sqlite.transaction((tasks: Task[]) => tasks.map(runAll)).immediate;

/** Commits share one flush. If one fails, each is tried alone, so that it fails no other. */
function commit(tasks: Task[]): Answer[] {
  try {
    return commitTogether(tasks);
  } catch (error) {
    return tasks.length === 1 ? [describe(error)] : tasks.flatMap((task) => commit([task]));
  }
}

const SCRUB: Task = { kind: "scrub", statements: [], streamedBytes: 0 };
const SCRUB_AGAIN_MS = 1000;
let nextScrub: NodeJS.Timeout | undefined;

function emptyTheLog(): void {
  clearTimeout(nextScrub);
  nextScrub = setTimeout(perform, SCRUB_AGAIN_MS, SCRUB);
  if (log.empty()) clearTimeout(nextScrub);
}

function perform(task: Task): Answer {
  try {
    if (task.kind === "checkpoint") log.checkpoint();
    if (task.kind === "scrub") emptyTheLog();
    if (task.kind === "close") sqlite.close();
    return runAll(task);
  } catch (error) {
    return describe(error);
  }
}

port.on("message", (first: Task) => {
  const commits: Task[] = [];
  let task: Task | undefined = first;
  for (; task?.kind === "commit"; task = receiveMessageOnPort(port)?.message) commits.push(task);
  if (commits.length > 0) reply({ answers: commit(commits), isLogLong: log.isLong });
  if (task) reply({ answers: [perform(task)] });
  // A stream would otherwise fill the page cache with pages that nobody will read soon.
  for (const { streamedBytes } of commits)
    if (scavengeAfter(streamedBytes)) sqlite.pragma("shrink_memory");
});
