import { range, waitUntil } from "../rig/timing.mjs";
import { DATA, lengthOf } from "./workbench.mjs";

const DOCUMENT = { status: "captured", extraction_data: DATA };
const LINK = { target_type: "document", document_id: "main" };
const PDF_UNIT = 100_000;

const taskOf = ({ n }) => ({
  status: "split",
  document_count: n,
  documents: range(n).map((index) => ({ id: `d${index}`, page_start: index + 1, ...DOCUMENT })),
});
const countResults = (w) => lengthOf(w.pages("/tasks/main/results", "documents"));
const cycleOf = (index) => ({ cycle_id: `cycle-${index}`, granted: 100, consumed: 90 });
const pdfOf = ({ n }) => Buffer.alloc(n * PDF_UNIT, "%PDF-1.7\n");

async function addDocument({ http }) {
  await http("PUT", "/documents/main", DOCUMENT);
}

export const DOCUMENT_FEATURES = [
  {
    name: "report documents",
    size: 30,
    via: {
      HTTP: (w) => w.times((index) => w.http("PUT", `/documents/d${index}`, DOCUMENT)),
      client: (w) => w.times((index) => w.client.documents.report(w.tenant, `d${index}`, DOCUMENT)),
    },
  },
  {
    name: "report a whole task, and read it",
    size: 100,
    via: {
      HTTP: (w) => w.http("PUT", "/tasks/main", taskOf(w)).then(() => countResults(w)),
      client: (w) => w.client.tasks.report(w.tenant, "main", taskOf(w)).then(() => countResults(w)),
    },
  },
  {
    name: "page through results",
    size: 300,
    isRead: true,
    async prepare(w) {
      await w.http("PUT", "/tasks/main", taskOf(w));
    },
    via: {
      HTTP: countResults,
      client: (w) => lengthOf(w.client.tasks.results(w.tenant, "main").toArray()),
    },
  },
  {
    name: "delete documents",
    size: 10,
    async prepare(w) {
      await w.times((index) => w.http("PUT", `/documents/d${index}`, DOCUMENT));
    },
    via: {
      HTTP: (w) => w.times((index) => w.http("DELETE", `/documents/d${index}`).then(() => true)),
      client: (w) =>
        w.times((index) => w.client.documents.delete(w.tenant, `d${index}`).then(() => true)),
    },
  },
  {
    name: "a PDF in and out, by 100 KB",
    size: 5,
    prepare: addDocument,
    via: {
      async HTTP(w) {
        const headers = { "content-type": "application/pdf" };
        await w.http("PUT", "/documents/main/pdf", pdfOf(w), { headers });
        const { body } = await w.node.request("GET", `/tenants/${w.tenant}/documents/main.pdf`);
        return (await body.arrayBuffer()).byteLength / PDF_UNIT;
      },
      async client(w) {
        await w.client.documents.uploadPdf(w.tenant, "main", pdfOf(w));
        return (await w.client.documents.downloadPdf(w.tenant, "main")).pdf.length / PDF_UNIT;
      },
    },
  },
  {
    name: "report a link's visits",
    size: 10,
    async prepare(w) {
      await addDocument(w);
      await w.http("PUT", "/links/main", LINK);
    },
    via: {
      HTTP: (w) => w.times(() => w.http("POST", "/links/main/opened", {})),
      client: (w) => w.times(() => w.client.links.opened(w.tenant, "main")),
    },
  },
  {
    name: "report credits",
    size: 10,
    via: {
      HTTP: (w) => w.times((index) => w.http("PUT", "/credits", cycleOf(index))),
      client: (w) => w.times((index) => w.client.credits.report(w.tenant, cycleOf(index))),
    },
  },
  {
    name: "mail credit notices",
    size: 5,
    async prepare(w) {
      await w.http("PUT", "", { contact_email: `${w.tenant}@example.com` });
    },
    via: {
      async HTTP({ n, tenant, times, http, mailbox }) {
        await times((index) => http("PUT", "/credits", { ...cycleOf(index), consumed: 100 }));
        const count = () => mailbox.countFor(`${tenant}@example.com`);
        await waitUntil("the mail", () => count() >= n, { everyMs: 1 });
        return count();
      },
    },
  },
];
