import { counted, safeLine, safeLines, widthOf } from "./terminal-text.js";

/** Each heading, and how to get its cell from an item. */
export type Columns<Item> = Record<string, (item: Item) => unknown>;

export interface ListView<Item> {
  columns: Columns<Item>;
  /** What the list holds, in the plural. */
  noun: string;
  toJson?: (item: Item) => string;
}

/** A table is aligned this many rows at a time, so a long one is never held whole. */
const ROWS_AT_ONCE = 500;

function cell(value: unknown): string {
  if (value === null || value === undefined || value === "") return "-";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(cell).join(", ") || "-";
  if (typeof value !== "object") return safeLine(String(value));
  return cell(Object.entries(value).map(([name, member]) => `${name}: ${cell(member)}`));
}

function aligned(rows: string[][], widths: number[] = []): string {
  for (const row of rows) {
    for (const [at, text] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(text));
  }
  const pad = (text: string, at: number): string =>
    text + " ".repeat((widths[at] ?? 0) - widthOf(text));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** Results go to standard output, and remarks to standard error. No text can steer a terminal. */
export class Output {
  constructor(readonly isJson: boolean) {
    // A write's own callback reports a closed pipe.
    for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  }

  text(text: string): Promise<void> {
    return this.#write(`${safeLines(text)}\n`);
  }

  /** A pipe gets it byte for byte. */
  exact(text: string, ending = "\n"): Promise<void> {
    return process.stdout.isTTY ? this.text(text) : this.#write(text + ending);
  }

  note(text: string): void {
    process.stderr.write(`${safeLines(text)}\n`);
  }

  /** The value for a script, or the words for a person. */
  result(value: object, words: string): Promise<void> {
    return this.isJson ? this.exact(JSON.stringify(value)) : this.text(words);
  }

  /** One member to a line, so a member that the API gains is shown with no change here. */
  record(value: object): Promise<void> {
    const rows = Object.entries(value).map(([name, member]) => [cell(name), cell(member)]);
    return this.result(value, aligned(rows));
  }

  async list<Item>(
    items: AsyncIterable<Item> | Iterable<Item>,
    { columns, noun, toJson = JSON.stringify }: ListView<Item>,
    limit = Number.POSITIVE_INFINITY,
  ): Promise<void> {
    const widths: number[] = [];
    let count = 0;
    let hasMore = false;
    let rows = [Object.keys(columns)];
    for await (const item of items) {
      hasMore = count === limit;
      if (hasMore) break;
      if (this.isJson) await this.exact(`${count === 0 ? "[" : ","}${toJson(item)}`);
      else rows.push(Object.values(columns).map((read) => cell(read(item))));
      count++;
      if (rows.length < ROWS_AT_ONCE) continue;
      await this.text(aligned(rows, widths));
      rows = [];
    }
    if (this.isJson) await this.exact(count === 0 ? "[]" : "]");
    else if (count === 0) this.note(`No ${noun}.`);
    else if (rows.length > 0) await this.text(aligned(rows, widths));
    if (hasMore) this.note(`Showing the first ${counted(count, "row")}. Add --all for the rest.`);
  }

  #write(text: string): Promise<void> {
    return new Promise((resolve, reject) => {
      process.stdout.write(text, (error) => (error ? reject(error) : resolve()));
    });
  }
}
