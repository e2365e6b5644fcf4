import { randomUUID } from "node:crypto";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, vi } from "vitest";
import { ROUTE_GROUPS } from "../../src/api/route-table.js";
import { ErrorAnswer } from "../../src/api/schemas/common.js";

const ajv = new Ajv2020({ strict: false, validateFormats: false });
const routes = Object.values(ROUTE_GROUPS)
  .flat()
  // `{id}` would match `{id}.pdf` too, so that comes first.
  .sort((one, other) => Number(other.path.endsWith(".pdf")) - Number(one.path.endsWith(".pdf")))
  .map((route) => ({
    route,
    pattern: new RegExp(`^${route.path.replaceAll(".", "\\.").replace(/\{\w+\}/g, "[^/]+")}$`),
  }));

/** Every answer that any test gets is held to the schema that the OpenAPI document gives for it. */
function expectDocumented(method: string, path: string, status: number, body: unknown) {
  const [bare = ""] = path.split("?");
  const found = routes.find(({ route, pattern }) => route.method === method && pattern.test(bare));
  const schema = status >= 400 ? ErrorAnswer : found?.route.answers[status];
  if (found && status < 400) expect(Object.keys(found.route.answers)).toContain(`${status}`);
  if (schema && body !== undefined && !ajv.validate(schema, body)) {
    throw new Error(`${method} ${path} answered unlike its schema: ${ajv.errorsText()}`);
  }
}

/** Asks again until the check passes: for state that only the API shows. */
export function eventually<Result>(check: () => Result | Promise<Result>) {
  return vi.waitFor(check, { timeout: 60_000, interval: 10 });
}

/** Calls the API over HTTP. A string or Buffer body is sent as it is. */
export class Api {
  constructor(
    public url: string,
    readonly key: string,
  ) {}

  as(key: string) {
    return new Api(this.url, key);
  }

  async call(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const isRaw = body === undefined || typeof body === "string" || Buffer.isBuffer(body);
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: {
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...(body !== undefined && { "content-type": "application/json" }),
        ...headers,
      },
      body: isRaw ? body : JSON.stringify(body),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    const json = isJson ? JSON.parse(text) : undefined;
    expectDocumented(method, path, response.status, json);
    return { status: response.status, headers: response.headers, body: json, text, bytes };
  }

  /** The body of an answer that must be a success. */
  async ok(...call: Parameters<Api["call"]>) {
    const { status, body, text } = await this.call(...call);
    if (status >= 300) throw new Error(`${call[0]} ${call[1]} got ${status} ${text}`);
    return body;
  }

  /** `{status, code, message}` of an answer that must be a refusal. */
  async refused(...call: Parameters<Api["call"]>) {
    const { status, body, text } = await this.call(...call);
    if (status < 400) throw new Error(`${call[0]} ${call[1]} was not refused: ${status} ${text}`);
    return { status, ...body.error };
  }

  /** Every item of a list, through all its pages. */
  async all(path: string) {
    const items = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await this.ok("GET", `${path}${path.includes("?") ? "&" : "?"}cursor=${cursor}`);
      items.push(...page.data);
      cursor = page.next_cursor;
    }
    return items;
  }

  async newTenant(id = `tenant-${randomUUID()}`) {
    await this.ok("PUT", `/tenants/${id}`, {});
    return new TenantApi(this, id);
  }
}

/** The calls that most tests make about one tenant. */
export class TenantApi {
  readonly path: string;

  constructor(
    readonly api: Api,
    readonly id: string,
  ) {
    this.path = `/tenants/${id}`;
  }

  /** The new endpoint, with its own `path` in the API. */
  async addEndpoint(definition: { url: string | null } & Record<string, unknown>) {
    const endpoint = await this.api.ok("POST", `${this.path}/endpoints`, definition);
    return { ...endpoint, path: `${this.path}/endpoints/${endpoint.id}` };
  }

  async newKey(role: string) {
    return this.api.as((await this.api.ok("POST", `${this.path}/keys`, { role })).key);
  }

  publish(data: object = {}, type = "invoice.paid") {
    return this.api.ok("POST", `${this.path}/events`, { type, data });
  }

  async publishMany(count: number, data = (index: number): object => ({ index })) {
    const ids: string[] = [];
    while (ids.length < count) {
      const events = Array.from({ length: Math.min(1000, count - ids.length) }, (_, index) => ({
        tenant: this.id,
        type: "invoice.paid",
        data: data(ids.length + index),
      }));
      for (const { id } of (await this.api.ok("POST", "/events/batch", { events })).data)
        ids.push(id);
    }
    return ids;
  }

  deliveries(filters: Record<string, string> = {}) {
    return this.api.all(
      `${this.path}/deliveries?${new URLSearchParams({ limit: "100", ...filters })}`,
    );
  }

  delivery(id: string) {
    return this.api.ok("GET", `${this.path}/deliveries/${id}`);
  }

  /** The event's newest delivery, in detail, once it matches `expected`. */
  untilDelivery(eventId: string, expected: object) {
    return eventually(async () => {
      const [newest] = await this.deliveries({ event_id: eventId });
      expect(newest).toMatchObject(expected);
      return this.delivery(newest.id);
    });
  }

  untilNonePending() {
    return eventually(async () => {
      const { data } = await this.api.ok("GET", `${this.path}/deliveries?status=pending&limit=1`);
      expect(data).toEqual([]);
    });
  }
}
