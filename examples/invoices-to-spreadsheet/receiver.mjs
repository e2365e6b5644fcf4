import { appendFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import Database from "better-sqlite3";
import { nodeHandler, openInbox, taskDocuments } from "waybill/receiver";

const { WEBHOOK_SECRET: secret, API_ORIGIN: origin, API_KEY: apiKey, PORT = 3000 } = process.env;
if (!secret || !origin || !apiKey) throw new Error("Set WEBHOOK_SECRET, API_ORIGIN and API_KEY.");

const database = new Database("invoices.db");
database.exec("CREATE TABLE IF NOT EXISTS sheet (document_id TEXT PRIMARY KEY, line TEXT)");
const insert = database.prepare("INSERT OR IGNORE INTO sheet VALUES (?, ?)");
const allLines = database.prepare("SELECT line FROM sheet ORDER BY rowid").pluck();
const HEADING = "\ufeffTask,Document,File,Invoice number,Total\r\n";
const FLUSH = { flush: true };
const sheetSize = () => statSync("invoices.csv", { throwIfNoEntry: false })?.size;
let sizeWritten = null;

// The apostrophe keeps a spreadsheet from running text as a formula.
function cell(value) {
  if (typeof value === "number") return value;
  const text = typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);
  return `"${text.replace(/^(?=[\s=+\-@])/, "'").replaceAll('"', '""')}"`;
}

// Safe to repeat: after a restart, a failed write or an edit, the file is made anew from the rows.
async function addRows(event) {
  const rows = [];
  for await (const document of taskDocuments(event, { origin, apiKey })) {
    const { invoice_number, total } = document.extraction_data;
    const cells = [event.payload.data.task.id, document.id, document.file_name, invoice_number];
    rows.push([document.id, `${[...cells, total].map(cell).join()}\r\n`]);
  }
  const isIntact = sheetSize() === sizeWritten;
  sizeWritten = null;
  const added = database.transaction(() => rows.filter((row) => insert.run(row).changes))();
  if (isIntact) appendFileSync("invoices.csv", added.map((row) => row[1]).join(""), FLUSH);
  else {
    writeFileSync("invoices.csv.new", HEADING + allLines.all().join(""), FLUSH);
    renameSync("invoices.csv.new", "invoices.csv");
  }
  sizeWritten = sheetSize();
}

const inbox = await openInbox({
  database,
  endpoint: "invoices",
  async handle(event) {
    const { task, error, test } = event.payload.data;
    if (event.type === "task.completed" && !test) await addRows(event);
    if (event.type === "task.failed") console.error(`Task ${task.id} failed: ${error.message}`);
    console.log(`Handled ${event.type} ${event.id}`);
  },
});

const server = createServer(nodeHandler({ profile: "suparse", secret, onEvent: inbox.accept }));
server.listen(PORT, "127.0.0.1", () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
