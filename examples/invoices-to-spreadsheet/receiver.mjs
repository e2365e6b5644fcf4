import { renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import Database from "better-sqlite3";
import { nodeHandler, openInbox, taskDocuments } from "waybill/receiver";

const { WEBHOOK_SECRET: secret, API_ORIGIN: origin, API_KEY: apiKey, PORT = 3000 } = process.env;
if (!secret || !origin || !apiKey) throw new Error("Set WEBHOOK_SECRET, API_ORIGIN and API_KEY.");

const database = new Database("invoices.db");
database.exec("CREATE TABLE IF NOT EXISTS sheet (document_id TEXT PRIMARY KEY, line TEXT)");
const insert = database.prepare("INSERT OR IGNORE INTO sheet VALUES (?, ?)");
const allLines = database.prepare("SELECT line FROM sheet ORDER BY rowid").pluck();

// The apostrophe keeps a spreadsheet from running text as a formula.
function cell(value) {
  if (typeof value === "number") return value;
  const text = typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);
  return `"${text.replace(/^(?=[\s=+\-@])/, "'").replaceAll('"', '""')}"`;
}

// Every step is safe to repeat, because the inbox runs this again after a crash.
async function addRows(event) {
  const rows = [];
  for await (const document of taskDocuments(event, { origin, apiKey })) {
    const { invoice_number, total } = document.extraction_data;
    const cells = [event.payload.data.task.id, document.id, document.file_name, invoice_number];
    rows.push([document.id, [...cells, total].map(cell).join()]);
  }
  database.transaction(() => rows.map((row) => insert.run(row)))();
  const lines = ["\ufeffTask,Document,File,Invoice number,Total", ...allLines.all(), ""];
  writeFileSync("invoices.csv.new", lines.join("\r\n"), { flush: true });
  renameSync("invoices.csv.new", "invoices.csv");
}

const inbox = await openInbox({
  database,
  endpoint: "invoices",
  async handle(event) {
    const { task, error } = event.payload.data;
    if (event.type === "task.completed") await addRows(event);
    if (event.type === "task.failed") console.error(`Task ${task.id} failed: ${error.message}`);
    console.log(`Handled ${event.type} ${event.id}`);
  },
});

const server = createServer(nodeHandler({ profile: "suparse", secret, onEvent: inbox.accept }));
server.listen(PORT, "127.0.0.1", () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
