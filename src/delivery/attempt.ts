import { type Clock, SECOND } from "../base/clock.js";
import type { Log } from "../base/log.js";
import { VERSION } from "../base/version.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Destination } from "../egress/destination.js";
import type { Failure } from "../egress/failure.js";
import type { SendResult } from "../egress/outcome.js";
import type { Sender } from "../egress/sender.js";
import type { Meters } from "../metrics/meters.js";
import { signingKey } from "../profiles/secret.js";
import { managesHeader, prepareKey, type SigningKey, signedHeaders } from "../profiles/sign.js";
import type { PendingDelivery } from "../store/queue.js";
import type { AttemptResult } from "../store/results.js";
import type { Job } from "./lane.js";
import { keptResponse } from "./redact.js";
import { type NextStep, nextStep } from "./retry.js";

/** What sending to one version of an endpoint needs, worked out once. */
interface Target {
  /** Known from the first request that is sent. */
  destination: Destination | undefined;
  headers: string[];
  currentKeys: SigningKey[];
  retiringKeys: { key: SigningKey; until: number }[];
  confidential: string[];
}

export type Ending = AttemptResult & NextStep;

export interface AttemptParts {
  egress: Sender;
  clock: Clock;
  log: Log;
  meters: Meters;
  random(): number;
  urls: {
    /** Why the endpoint must not be sent this body, if it holds a link that it cannot reach. */
    deadLinkIn(
      body: Buffer,
      type: string,
      tenantId: string,
      endpoint: Endpoint,
    ): Failure | undefined;
  };
}

export interface StartedAttempt {
  endpoint: Endpoint;
  delivery: PendingDelivery;
  startedAt: number;
  /** By default, now. */
  endedAt?: number;
  /** The delivery fails with it, whatever is left of the schedule. */
  isLast?: boolean;
}

/** The one send path: first attempts, retries, tests and redeliveries all go through it. */
export class Attempts {
  readonly #targets = new WeakMap<Endpoint, Target>();

  constructor(private readonly parts: AttemptParts) {}

  /** Calls `done` once, and never before it returns. */
  make(
    job: Job,
    tenantId: string,
    endpoint: Endpoint,
    done: (ending: Ending) => void,
    onSent?: () => void,
  ): void {
    const { egress, clock, urls } = this.parts;
    const { delivery, body } = job;
    const { url } = endpoint.settings;
    if (url === null) throw new Error("A pull endpoint's requests are fetched, not sent.");
    const target = this.#targetOf(endpoint);
    target.destination ??= egress.destination(url, tenantId, endpoint.profile.urlRules);
    const started = { endpoint, delivery, startedAt: clock.now() };
    const request = {
      destination:
        urls.deadLinkIn(body, delivery.eventType, tenantId, endpoint) ?? target.destination,
      headers: this.sign(tenantId, endpoint, delivery, body, started.startedAt),
      body,
      timeoutMs: endpoint.timeoutSeconds * SECOND,
      onSent,
    };
    egress.send(request, (result) => {
      const ending = this.conclude(started, result);
      this.report(tenantId, endpoint, ending);
      done(ending);
    });
  }

  /** All the headers of an attempt that starts `now`, as `[name, value, ...]`. */
  sign(
    tenantId: string,
    endpoint: Endpoint,
    delivery: PendingDelivery,
    body: Buffer,
    now: number,
  ): string[] {
    const target = this.#targetOf(endpoint);
    const message = {
      eventId: delivery.eventId,
      eventType: delivery.eventType,
      deliveryId: delivery.id,
      tenantId,
      endpointId: endpoint.row.id,
      timestamp: Math.floor(now / SECOND),
      keyVersion: endpoint.settings.keyVersion,
      body,
    };
    return target.headers.concat(signedHeaders(endpoint.profile, message, keysAt(target, now)));
  }

  /** What history keeps of an attempt, and what becomes of its delivery. */
  conclude(started: StartedAttempt, result: SendResult): Ending {
    const { clock, random } = this.parts;
    const { endpoint, delivery, startedAt, endedAt = clock.now() } = started;
    const isEarly = endpoint.row.circuit === "open" && delivery.dueAt > startedAt;
    const { status, at, disablesEndpoint }: NextStep = started.isLast
      ? { status: "failed", at: endedAt, disablesEndpoint: false }
      : nextStep(endpoint, delivery, result, endedAt, random, isEarly);
    const attempt = {
      statusCode: result.statusCode,
      outcome: result.outcome,
      startedAt,
      durationMs: Math.max(endedAt - startedAt, 0),
      errorMessage: result.errorMessage,
      responseBody: keptBytes(result, this.#targetOf(endpoint)),
    };
    return { delivery, attempt, status, at, disablesEndpoint, isEarly };
  }

  /** Counts and logs an attempt. */
  report(tenantId: string, endpoint: Endpoint, ending: Ending): void {
    this.parts.meters.countAttempt(ending);
    logAttempt(this.parts.log, tenantId, endpoint, ending);
  }

  #targetOf(endpoint: Endpoint): Target {
    let target = this.#targets.get(endpoint);
    if (!target) {
      target = prepareTarget(endpoint);
      this.#targets.set(endpoint, target);
    }
    return target;
  }
}

function prepareTarget(endpoint: Endpoint): Target {
  const { profile } = endpoint;
  const { secret, retiring, headers } = endpoint.unsealSecrets();
  const { contentType = "application/json", userAgent = `Waybill/${VERSION}` } = profile;
  // A platform's own profile may have gained a header since the endpoint set one of that name.
  const custom = headers.filter(([name]) => !managesHeader(profile, name));
  const keyOf = (text: string): SigningKey => prepareKey(signingKey(profile, text));
  const current = secret === null ? [] : [secret];
  return {
    destination: undefined,
    headers: ["content-type", contentType, "user-agent", userAgent, ...custom.flat()],
    currentKeys: current.map(keyOf),
    retiringKeys: retiring.map((old) => ({ key: keyOf(old.secret), until: old.until })),
    confidential: [...current, ...retiring.map((old) => old.secret), ...headers.map(([, v]) => v)],
  };
}

function keysAt({ currentKeys, retiringKeys }: Target, now: number): SigningKey[] {
  if (retiringKeys.length === 0) return currentKeys;
  return [...currentKeys, ...retiringKeys.filter(({ until }) => until > now).map(({ key }) => key)];
}

function keptBytes({ responseBody }: SendResult, { confidential }: Target): Buffer | null {
  return responseBody?.length ? Buffer.from(keptResponse(responseBody, confidential)) : null;
}

function logAttempt(log: Log, tenant: string, endpoint: Endpoint, ending: Ending): void {
  const { delivery, attempt, status } = ending;
  const level = status === "succeeded" ? "debug" : "warn";
  if (!log.isLevelEnabled(level)) return;
  const line = {
    tenant,
    endpoint: endpoint.row.id,
    event: delivery.eventId,
    delivery: delivery.id,
    attempt: delivery.attemptCount + 1,
    outcome: attempt.outcome,
    status_code: attempt.statusCode,
    status,
  };
  log[level](line, "attempt");
}
