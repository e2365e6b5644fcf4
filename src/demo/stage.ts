import { setTimeout as sleep } from "node:timers/promises";
import { DemoReceiver } from "./receiver.js";

/** What every scene of the demo works with: the server's API, and receivers on loopback. */
export class Stage {
  readonly #receivers: DemoReceiver[] = [];

  constructor(
    readonly url: string,
    readonly operatorKey: string,
    readonly signal: AbortSignal,
  ) {}

  heading(text: string): void {
    console.log(`\n${text}`);
  }

  say(text: string): void {
    console.log(`  ${text}`);
  }

  /** Says that something happened, if it did. If not, the demo fails. */
  confirm(hasHappened: boolean, text: string): void {
    if (!hasHappened) throw new Error(`This did not happen: ${text}`);
    this.say(`✓ ${text}`);
  }

  /** Calls the API as the operator. A string or Blob is sent as it is, and anything else as JSON. */
  async call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
    const type = body instanceof Blob ? body.type : "application/json";
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${this.operatorKey}`, "content-type": type },
      body: typeof body === "string" || body instanceof Blob ? body : JSON.stringify(body),
      signal: this.signal,
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} got ${response.status} ${text}`);
    return text ? JSON.parse(text) : (undefined as Answer);
  }

  /** Starts a receiver, and gives the tenant an endpoint that leads to it. */
  async addReceiver(tenant: string, profile: string, settings: object = {}): Promise<DemoReceiver> {
    const receiver = new DemoReceiver(profile, this.signal);
    this.#receivers.push(receiver);
    const endpoint = { url: await receiver.listen(), profile, ...settings };
    const path = `/tenants/${tenant}/endpoints`;
    receiver.secret = (await this.call<{ secret: string }>("POST", path, endpoint)).secret;
    return receiver;
  }

  async untilNonePending(tenant: string): Promise<void> {
    const path = `/tenants/${tenant}/deliveries?status=pending&limit=1`;
    while ((await this.call<{ data: unknown[] }>("GET", path)).data.length > 0) {
      await sleep(20, undefined, { signal: this.signal });
    }
  }

  close(): void {
    for (const receiver of this.#receivers) receiver.close();
  }
}
