import { SECOND } from "../../base/clock.js";

/** On a terminal, one line that is redrawn. In a log, a line a second. */
export class Progress {
  #shownAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly total: number) {}

  show(done: number): void {
    const { isTTY } = process.stderr;
    if (!isTTY && done < this.total && performance.now() - this.#shownAt < SECOND) return;
    this.#shownAt = performance.now();
    const percent = Math.floor((100 * done) / this.total);
    const text = `${done.toLocaleString("en")} of ${this.total.toLocaleString("en")} sent (${percent}%)`;
    process.stderr.write(isTTY ? `\r${text}` : `${text}\n`);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }
}
