export interface Reply {
  readonly status: number;
  readonly body: string;
}

export interface DemoEndpoint {
  readonly id: string;
  readonly settings: object;
  readonly usualMs: number;
  /** How its server answers at a time. Null means that it drops the connection. */
  reply(hoursAgo: number): Reply | null;
}

export interface Customer {
  readonly id: string;
  readonly name: string;
  readonly uploadsPerHour: number;
  /** The share of its credits that its history uses up. */
  readonly creditsUsed: number;
  readonly endpoints: readonly DemoEndpoint[];
}

const OK: Reply = { status: 200, body: '{"received":true}' };
const CRASH: Reply = { status: 500, body: '{"error":"Lock wait timeout exceeded"}' };
const NO_UPSTREAM: Reply = { status: 503, body: "no healthy upstream" };
const WRONG_SECRET: Reply = { status: 401, body: '{"error":"Signature does not match"}' };
const GONE: Reply = { status: 410, body: "This hook has been turned off." };

const failingAtTimes = (share: number) => (): Reply => (Math.random() < share ? CRASH : OK);

function endpoint(
  id: string,
  name: string,
  settings: object,
  usualMs: number,
  reply: DemoEndpoint["reply"] = () => OK,
): DemoEndpoint {
  return { id, settings: { name, ...settings }, usualMs, reply };
}

const EVERYTHING = { event_types: ["*"] };
const SUPARSE = { profile: "suparse" };

export const CUSTOMERS: readonly Customer[] = [
  {
    id: "acme",
    name: "Acme Logistics",
    uploadsPerHour: 6,
    creditsUsed: 0.78,
    endpoints: [
      endpoint("sheets", "Spreadsheet export", { event_types: ["task.completed"] }, 30, (ago) =>
        ago < 30 ? GONE : OK,
      ),
      endpoint(
        "mailroom",
        "Emailed invoices",
        { ...SUPARSE, filters: { ingest_sources: ["email"] } },
        25,
      ),
      endpoint("ledger", "Accounting sync", { event_types: ["task.*"] }, 40, (ago) =>
        ago < 3 ? WRONG_SECRET : OK,
      ),
      endpoint(
        "archive",
        "Document archive",
        { profile: "plainterms", event_types: ["document.*"] },
        50,
        (ago) => (ago < 15 && ago > 13 ? NO_UPSTREAM : OK),
      ),
      endpoint(
        "erp",
        "Production ERP",
        { ...EVERYTHING, headers: { "X-Environment": "production" } },
        20,
        failingAtTimes(0.01),
      ),
    ],
  },
  {
    id: "mueller",
    name: "Müller & Söhne GmbH",
    uploadsPerHour: 2,
    creditsUsed: 0.93,
    endpoints: [
      endpoint("books", "Buchhaltung", SUPARSE, 35, (ago) => (ago < 6 ? null : OK)),
      endpoint("alerts", "Credit alerts", { event_types: ["credit.*"] }, 15),
    ],
  },
  {
    id: "harbour",
    name: "Harbour Insurance",
    uploadsPerHour: 2,
    creditsUsed: 0.31,
    endpoints: [
      endpoint("claims", "Claims intake", { profile: "pdfscribe" }, 45, failingAtTimes(0.1)),
    ],
  },
  { id: "juniper", name: "Juniper Dental", uploadsPerHour: 0, creditsUsed: 0, endpoints: [] },
];
