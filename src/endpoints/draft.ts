import { SECOND } from "../base/clock.js";
import { invalid, Refusal } from "../base/refusal.js";
import type { Endpoint, EndpointSecrets, EndpointSettings } from "../directory/endpoint.js";
import type { Profile } from "../profiles/profile.js";
import { generateSecret, InvalidSecret, signingKey } from "../profiles/secret.js";

const MAX_RETIRING_SECRETS = 20;

/** An endpoint's content while it is being made or changed. */
export interface Draft {
  readonly profile: Profile;
  settings: EndpointSettings;
  secrets: EndpointSecrets;
  disabledReason: string | null;
}

export function blankDraft(profile: Profile, url: string | null): Draft {
  return {
    profile,
    settings: {
      url,
      name: null,
      profile: profile.name,
      eventTypes: [...profile.defaultEventTypes],
      filters: {},
      retrySchedule: null,
      timeoutSeconds: null,
      maxInFlight: null,
      rateLimit: null,
      ordered: false,
      orderRound: 0,
      keyVersion: 0,
      secretSetAt: null,
    },
    secrets: { secret: null, retiring: [], headers: [] },
    disabledReason: null,
  };
}

export function draftOf(endpoint: Endpoint): Draft {
  return {
    profile: endpoint.profile,
    settings: { ...endpoint.settings },
    secrets: endpoint.unsealSecrets(),
    disabledReason: endpoint.row.disabledReason,
  };
}

/** Generates a secret if none is given. Null stands for unsigned delivery. */
export function checkedSecret(profile: Profile, given: string | null | undefined): string | null {
  if (given === undefined) return generateSecret(profile);
  if (given === null) {
    if (profile.allowsUnsigned) return null;
    const message = `The ${profile.name} profile always signs, so its endpoints need a secret. Rotate the secret to replace it.`;
    throw new Refusal(422, "secret_required", message).about("secret");
  }
  try {
    signingKey(profile, given);
  } catch (error) {
    if (!(error instanceof InvalidSecret)) throw error;
    throw new Refusal(422, "invalid_secret", `secret is not valid. ${error.message}`).about(
      "secret",
    );
  }
  return given.trim();
}

export function checkedOverlap(profile: Profile, seconds: number | undefined): number {
  if (profile.defaultOverlapSeconds !== null) return seconds ?? profile.defaultOverlapSeconds;
  if (!seconds) return 0;
  throw invalid(
    `overlap_seconds cannot be used with the ${profile.name} profile, whose requests carry one signature. Leave it out: the new secret applies at once.`,
  );
}

/** Replaces the secret. Those that were replaced earlier keep their own expiry, unless it is cleared. */
export function setSecret(
  draft: Draft,
  secret: string | null,
  now: number,
  overlapSeconds = 0,
): void {
  const { settings, secrets } = draft;
  const earlier = secret === null ? [] : secrets.retiring;
  const retiring = earlier.filter((old) => old.until > now && old.secret !== secret);
  if (overlapSeconds > 0 && secrets.secret !== null && secrets.secret !== secret) {
    retiring.unshift({ secret: secrets.secret, until: now + Math.round(overlapSeconds * SECOND) });
  }
  if (retiring.length > MAX_RETIRING_SECRETS) {
    const message = `${MAX_RETIRING_SECRETS} earlier secrets are still signing. Wait for one to expire, or pass overlap_seconds: 0.`;
    throw new Refusal(409, "too_many_secrets", message);
  }
  draft.secrets = { ...secrets, secret, retiring };
  settings.secretSetAt = secret === null ? null : now;
  if (secret !== null || settings.keyVersion === 0) settings.keyVersion++;
}
