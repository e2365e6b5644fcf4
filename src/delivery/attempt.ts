import { type Clock, SECOND } from "../base/clock.js";
import type { Log } from "../base/log.js";
import { VERSION } from "../base/version.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Destination, Egress, SendResult } from "../egress/egress.js";
import { signingKey } from "../profiles/secret.js";
import { prepareKey, type SigningKey, signedHeaders } from "../profiles/sign.js";
import type { AttemptResult } from "../store/results.js";
import type { Job } from "./lane.js";
import { keptResponse } from "./redact.js";
import { type NextStep, nextStep } from "./retry.js";

const COMMON_HEADERS = ["content-type", "application/json", "user-agent", `Waybill/${VERSION}`];

/** What sending to one version of an endpoint needs, worked out once. */
interface Target {
  destination: Destination;
  headers: string[];
  currentKeys: SigningKey[];
  retiringKeys: { key: SigningKey; until: number }[];
  confidential: string[];
}

export type Ending = AttemptResult & NextStep;

export interface AttemptParts {
  egress: Egress;
  clock: Clock;
  log: Log;
  random(): number;
}

/** The one send path: first attempts, retries, tests and redeliveries all go through it. */
export class Attempts {
  readonly #targets = new WeakMap<Endpoint, Target>();

  constructor(private readonly parts: AttemptParts) {}

  /** Calls `done` once, and never before it returns. */
  make(job: Job, tenantId: string, endpoint: Endpoint, done: (ending: Ending) => void): void {
    const { egress, clock, log, random } = this.parts;
    const { delivery, body } = job;
    const target = this.#targetOf(endpoint, tenantId);
    const startedAt = clock.now();
    const message = {
      eventId: delivery.eventId,
      eventType: delivery.eventType,
      deliveryId: delivery.id,
      timestamp: Math.floor(startedAt / SECOND),
      keyVersion: endpoint.settings.keyVersion,
      body,
    };
    const signed = signedHeaders(endpoint.profile, message, keysAt(target, startedAt));
    const request = {
      destination: target.destination,
      headers: target.headers.concat(signed),
      body,
      timeoutMs: endpoint.timeoutSeconds * SECOND,
    };
    egress.send(request, (result) => {
      const now = clock.now();
      const { status, at, disablesEndpoint } = nextStep(endpoint, delivery, result, now, random);
      const attempt = {
        statusCode: result.statusCode,
        outcome: result.outcome,
        startedAt,
        durationMs: Math.max(now - startedAt, 0),
        errorMessage: result.errorMessage,
        responseBody: keptBytes(result, target),
      };
      const ending = { delivery, attempt, status, at, disablesEndpoint };
      logAttempt(log, tenantId, endpoint, ending);
      done(ending);
    });
  }

  #targetOf(endpoint: Endpoint, tenantId: string): Target {
    let target = this.#targets.get(endpoint);
    if (!target) {
      target = prepareTarget(endpoint, tenantId, this.parts.egress);
      this.#targets.set(endpoint, target);
    }
    return target;
  }
}

function prepareTarget(endpoint: Endpoint, tenantId: string, egress: Egress): Target {
  const { profile, settings } = endpoint;
  const { secret, retiring, headers } = endpoint.unsealSecrets();
  const keyOf = (text: string): SigningKey => prepareKey(signingKey(profile, text));
  const current = secret === null ? [] : [secret];
  return {
    destination: egress.destination(settings.url, tenantId, profile.urlRules),
    headers: [...COMMON_HEADERS, ...headers.flat()],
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
