import { randomUUID } from "node:crypto";
import { Batcher } from "../base/batcher.js";
import type { Clock } from "../base/clock.js";
import type { Owners, Tenure } from "../delivery/gates/owners.js";
import type { Membership } from "../delivery/membership.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Database, Step } from "../store/database.js";
import { endOwnership, readOwners, takeOwnership } from "../store/postgres/owners.js";
import { UNCLAIMED } from "../store/queue.js";

interface Request {
  readonly endpoint: Endpoint;
  resolve(tenure: Tenure | undefined): void;
}

/** An endpoint belongs to the first node that has work for it, until that node is done or gone. */
export class SharedOwners implements Owners {
  readonly #requests = new Batcher<Request>(async (requests) => {
    const tenures = await this.#acquireAll(requests).catch(() => undefined);
    for (const request of requests) request.resolve(tenures?.get(request));
  });
  // After a release that fails, this node takes the endpoint again when it next has work.
  readonly #releases = new Batcher<Step>(async (steps) => {
    await this.database.commit(steps).catch(() => {});
  });

  constructor(
    private readonly database: Database,
    private readonly membership: Membership,
    private readonly clock: Clock,
    readonly hint: () => void,
  ) {}

  acquire(endpoint: Endpoint): Promise<Tenure | undefined> {
    return new Promise((resolve) => this.#requests.add({ endpoint, resolve }));
  }

  async #acquireAll(requests: Request[]): Promise<Map<Request, Tenure>> {
    const { claim } = this.membership;
    const refOf = ({ endpoint }: Request): number => endpoint.row.ref;
    const rows = await readOwners(this.database, requests.map(refOf));
    const owners = new Map(rows.map((row) => [row.endpointRef, row]));
    const free = requests
      .map((request) => ({ request, before: owners.get(refOf(request)), token: randomUUID() }))
      .filter(({ before }) => !before?.isAlive || before.claim === claim)
      .sort((a, b) => refOf(a.request) - refOf(b.request));
    const results = await this.database.commit(
      free.map(({ request, before, token }) => {
        const isCapped = request.endpoint.settings.maxInFlight !== null;
        return takeOwnership({ endpointRef: refOf(request), claim, token }, before, isCapped);
      }),
    );

    const tenures = new Map<Request, Tenure>();
    for (const [index, { request, before, token }] of free.entries()) {
      if (!results[index]?.count) continue;
      tenures.set(request, {
        claim,
        busyUntil: before ? this.clock.now() : null,
        followsSilence: before !== undefined && !before.isAlive && before.claim !== UNCLAIMED,
        release: () => this.#releases.add(endOwnership(refOf(request), token)),
      });
    }
    return tenures;
  }
}
