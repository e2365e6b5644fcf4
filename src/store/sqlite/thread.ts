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
import { execute } from "./execute.js";
import type { Answer, Failure, Reply, Task, ThreadOptions } from "./messages.js";
import { WriteAheadLog } from "./write-ahead-log.js";

const { file, role } = workerData as ThreadOptions;
const port = parentPort as MessagePort;
const connection = new Connection(file, role);
const { sqlite } = connection;
const log = new WriteAheadLog(connection);
const reply = (message: Reply): void => port.postMessage(message);

function runAll({ statements }: Task): StepResult[] {
  return statements.map((statement) => execute(connection, statement));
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

const SCRUB: Task = { kind: "scrub", statements: [], byteCount: 0, isStreamed: false };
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
  for (const { byteCount, isStreamed } of commits) {
    // A stream would otherwise fill the page cache with pages that nobody will read soon.
    if (scavengeAfter(byteCount) && isStreamed) sqlite.pragma("shrink_memory");
  }
});
