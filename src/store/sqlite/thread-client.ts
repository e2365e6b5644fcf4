import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { Step, StepResult } from "../database.js";
import { storeError } from "./errors.js";
import type { Answer, Reply, Task, ThreadOptions } from "./messages.js";
import { toStatements } from "./statements.js";

// A thread runs the built file, also when this module is loaded from source.
const THREAD_FILE = createRequire(import.meta.url).resolve("#sqlite-thread");

/** A Buffer arrives from another thread as a plain Uint8Array. */
function restoreBuffers(row: Record<string, unknown>): void {
  for (const column in row) {
    const value = row[column];
    if (!(value instanceof Uint8Array)) continue;
    row[column] = Buffer.from(value.buffer, value.byteOffset, value.length);
  }
}

/** A connection in a thread of its own. A crash of the thread is a crash of the process. */
export class ThreadClient {
  readonly #worker: Worker;
  readonly #waiting: ((answer: Answer) => void)[] = [];

  constructor(options: ThreadOptions, onLongLog?: () => void) {
    this.#worker = new Worker(THREAD_FILE, {
      workerData: options,
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    this.#worker.on("message", ({ answers, isLogLong }: Reply) => {
      if (isLogLong) onLongLog?.();
      for (const answer of answers) this.#waiting.shift()?.(answer);
    });
  }

  async run(kind: Task["kind"], steps: readonly Step[] = []): Promise<StepResult[]> {
    const [statements, bytes] = toStatements(steps);
    const isStreamed = steps.some((step) => "text" in step && step.isStreamed);
    const task: Task = { kind, statements, byteCount: bytes.byteLength, isStreamed };
    this.#worker.postMessage(task, [bytes]);
    const answer = await new Promise<Answer>((resolve) => this.#waiting.push(resolve));
    if (!Array.isArray(answer)) throw storeError(answer);
    for (const { rows } of answer) (rows as Record<string, unknown>[]).forEach(restoreBuffers);
    return answer;
  }

  async close(): Promise<void> {
    await this.run("close");
    await this.#worker.terminate();
  }
}
